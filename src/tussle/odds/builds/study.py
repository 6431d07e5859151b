"""Studies every starting build against every other, with the rulebook's usual moves.

1. `listing` lists the builds.
2. `steps` has the engine play each action once for all builds that agree on the `facts` that it reads.
3. `together` finds the pairs whose steps are all equal, and `backward` solves each such duel for all healths.
4. Where that cannot be done, `singly` follows each different duel forwards, as ordinary odds do.
"""

from collections.abc import Sequence

import numpy as np

from tussle.campaign import Game
from tussle.errors import LimitError
from tussle.odds.balance.pool import runner
from tussle.odds.balance.question import Question, games_of
from tussle.odds.budget import TooBigError
from tussle.odds.builds.listing import Build, all_builds
from tussle.odds.builds.means import Means
from tussle.odds.builds.pairings import Pairings, summed_up
from tussle.odds.builds.result import AllBuilds
from tussle.odds.builds.singly import Rules, duel, solved_singly
from tussle.odds.builds.together import solved_together
from tussle.rulebook import as_written, read_sheet


def pairings_of(question: Question, game: Game, builds: Sequence[Build], means: Means) -> Pairings:
    rulebook, terms = game.rulebook, (question.rounds, question.turns, question.play.claims)
    options = {name: as_written(one) for name, one in game.options.items()}
    if rulebook.summons:
        raise TooBigError("fighters can be summoned into it")
    rules = Rules(rulebook.document.text, rulebook.document.name, options, *terms)
    sheets = [read_sheet(rulebook, game.options, build.sheet | {"name": "New"}) for build in builds]
    try:
        pairings = solved_together(rules.start(builds[:2]), sheets, means)
    except TooBigError:
        pairings = None
    pairings = pairings or solved_singly(rules, builds, sheets, means)
    if pairings.fails.any():  # Playing that duel on its own names the rule.
        pair = np.unravel_index(pairings.fails.argmax(), pairings.fails.shape)
        with runner(1, lambda: None) as run:
            run([duel(rules, [builds[(pairings.kinds == kind).argmax()] for kind in pair])])
    return pairings


def study_all_builds(question: Question, means: Means) -> AllBuilds:
    listed = [(game, all_builds(game, means.progress)) for game in games_of(question)]
    try:
        studies = [summed_up(game.options, own, pairings_of(question, game, own, means)) for game, own in listed]
    except TooBigError as error:
        cause = f"A duel between these builds has no exact odds, since {error}."
        raise LimitError(cause, "Study a few builds or a roster, whose duels can be sampled.") from None
    return AllBuilds(question, *studies)
