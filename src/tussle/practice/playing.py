"""Who moves next in a practice. The player has the first fighter's side, and Tussle does everything else."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

from tussle.engine import Action, AnyAction, Fight, made_up_marks
from tussle.match import DrawnDice, Match, with_own_picks
from tussle.odds.opponent import Level, Opponent
from tussle.odds.play import Play, action_of, legal_aims
from tussle.render.posts import author_of
from tussle.rulebook import PASS
from tussle.text import find

MOST_STEPS = 400
LEVELS: dict[Level, str] = {
    "easy": "Makes plenty of mistakes. Good for learning the moves.",
    "fair": "Plays well, but slips now and then.",
    "best": "Plays the strongest move that Tussle can find.",
}
"""From the easiest up."""


def level_named(typed: str) -> Level:
    return cast(Level, find(typed, list(LEVELS), "level"))


def harder_than(level: str) -> Level | None:
    return next((harder for easier, harder in pairwise(LEVELS) if easier == level), None)


def twin_of(sheet: Mapping[str, object]) -> dict[str, object]:
    own = {key: value for key, value in sheet.items() if key != "side"}
    return own | {"name": f"{str(sheet.get('name'))[:90]}'s twin"}


def is_hers(fight: Fight, who: int) -> bool:
    """Whether the player chooses this fighter's moves. An opening post has none to choose from."""
    return fight.fighters[who].team == fight.fighters[0].team and not (fight.has_no_player(who) or fight.opening)


def _goes_on(match: Match) -> bool:
    return not match.fight.over and match.step < MOST_STEPS


def her_turn(match: Match) -> int | None:
    """The fighter of hers that is to move."""
    return next((who for who in match.fight.awaited if is_hers(match.fight, who)), None) if _goes_on(match) else None


def is_due(match: Match) -> bool:
    """Whether Tussle is to move."""
    return _goes_on(match) and her_turn(match) is None


def latest(match: Match) -> int:
    """The step of her last move that was played out. It and all that follows are news to her."""
    hers = {name for who, name in enumerate(match.fight.names) if is_hers(match.fight, who)}
    return max((entry.step for entry in match.entries if author_of(entry) in hers), default=0)


def usual_actions(fight: Fight, who: int) -> dict[str, Action]:
    """Each legal move with the usual bonuses, which the opponent would tick too."""
    actions = (action_of(fight, aim, Play(claims=True)) for aim in reversed([*legal_aims(fight, who)]))
    return {action.move: action for action in actions}


@dataclass(frozen=True)
class Partner:
    """Plays the other side, and stands in for a judge."""

    opponent: Opponent
    level: Level
    seed: str

    def move(self, match: Match) -> AnyAction:
        """Makes the one move that is due. Of the secret picks that wait, it is shown only its own."""
        fight, rng = match.fight, DrawnDice(self.seed).hidden(match.step)
        if fight.awaits_marks:
            match.step_in(marks := made_up_marks(fight, rng))
            return marks
        name = fight.names[who := fight.awaited[0]]
        if fight.opening:
            action = Action(name, PASS)
        else:
            own = (pick for pick in match.picks if pick.action.by == name and not pick.dropped)
            action = self.opponent.action(with_own_picks(fight, own), who, self.level, rng)
        match.submit(action, {"tactic": True})
        return action
