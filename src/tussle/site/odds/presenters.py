"""The other things that odds could assume, for a reader to switch to."""

from collections.abc import Iterator
from dataclasses import replace

from tussle.odds.play import Play, has_bonuses
from tussle.site.models import Job
from tussle.site.odds.services.odds import ADVICE, play_of
from tussle.site.odds.services.questions import rules_of


def switches(job: Job) -> Iterator[tuple[str, Play]]:
    """Each with its button's label."""
    play, rulebook = play_of(job), rules_of(job).rulebook
    if not (job.kind == ADVICE.name and rulebook.picks):
        yield "With their fixed tactics" if play.best else "With best play", replace(play, best=not play.best)
    if has_bonuses(rulebook):
        yield "With no bonuses" if play.claims else "With the usual bonuses", replace(play, claims=not play.claims)
