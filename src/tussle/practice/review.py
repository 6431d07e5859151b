"""How well a player did in a practice. A move is rated before its dice fall, so luck counts neither way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

from tussle.engine import Action, Aim, Fight, timing_of
from tussle.match import Match
from tussle.odds.opponent import Opponent
from tussle.odds.play import has_bonuses, legal_aims, usual_claims
from tussle.practice.playing import MOST_STEPS, is_hers

_ROUNDING, _NOISE = 1e-7, 0.02


class Decision(NamedTuple):
    fight: Fight
    who: int
    action: Action


class Rated(NamedTuple):
    """One of her moves. It is plain data, since the site stores it."""

    turn: int
    played: str
    best: str
    with_played: float
    with_best: float
    exact: bool
    skipped_bonus: bool = False
    """She left a usual bonus unticked, which the figures take no account of."""

    @property
    def cost(self) -> float:
        return self.with_best - self.with_played

    @property
    def is_mistake(self) -> bool:
        return self.cost > (_ROUNDING if self.exact else _NOISE)


class Turn(NamedTuple):
    number: int
    chance: float
    """As the turn began."""
    moves: list[Rated]


def decisions(match: Match) -> Iterator[Decision]:
    """Her moves that had an alternative, and the first of each turn. Giving up is none."""
    last_round = None
    for fight, action in match.history(match.entries).positions():
        if not isinstance(action, Action) or timing_of(fight.setup.rulebook, action) == "any time":
            continue
        if is_hers(fight, who := fight.names.index(action.by)):
            if fight.round != last_round or len([*islice(legal_aims(fight, who), 2)]) > 1:
                yield Decision(fight, who, action)
            last_round = fight.round


def _in_words(fight: Fight, aim: Aim, aims: Sequence[Aim]) -> str:
    """Names the target only where there was a choice of it."""
    several = sum(other.move == aim.move for other in aims) > 1
    target = aim.action(fight).target if several else None
    return fight.setup.rulebook.button_label(aim.move) + (f" on {target}" if target else "")


def rate(decision: Decision, opponent: Opponent) -> Rated:
    fight, who, action = decision
    weighing = opponent.weigh(fight, who)
    aims = [one.aim for one in weighing.moves]
    best = max(weighing.moves, key=lambda one: (one.share, one.score))
    same = (one for one in weighing.moves if one.aim.move == action.move)
    played = max(same, key=lambda one: one.aim.action(fight).target == action.target, default=best)
    cost = max(0, best.score - played.score)
    if not weighing.exact and cost:
        cost = opponent.lead(fight, best.aim, played.aim)
    skipped = not usual_claims(fight, played.aim).keys() <= action.claims.keys()
    names = _in_words(fight, played.aim, aims), _in_words(fight, best.aim, aims)
    return Rated(fight.round, *names, max(0, best.score - cost), best.score, weighing.exact, skipped)


@dataclass(frozen=True)
class Review:
    rated: Sequence[Rated]
    title: str
    result: float | None
    """1 for a win, 0 for a loss, a half if nobody won, and None if it was not played out."""
    bonuses: bool | None
    """Whether the usual ones are assumed. None in a game that has none."""
    marked: bool
    secret: bool

    @property
    def exact(self) -> bool:
        return all(one.exact for one in self.rated)

    @property
    def turns(self) -> list[Turn]:
        grouped = (list(moves) for _, moves in groupby(self.rated, lambda one: one.turn))
        return [Turn(moves[0].turn, moves[0].with_best, moves) for moves in grouped]

    @property
    def skipped_bonuses(self) -> int:
        return sum(one.skipped_bonus for one in self.rated) if self.bonuses else 0

    @property
    def mistakes(self) -> list[Rated]:
        """The costliest first."""
        return sorted((one for one in self.rated if one.is_mistake), key=lambda one: -one.cost)


def review_of(match: Match, rated: Sequence[Rated], bonuses: bool) -> Review:
    fight, rulebook = match.fight, match.fight.setup.rulebook
    result: float | None
    if not fight.over:
        title, result = "That is as long as a practice goes" if match.step >= MOST_STEPS else "You forfeited", None
    elif not fight.winners:
        title, result = "Nobody won", 0.5
    else:
        title, result = ("You won!", 1) if fight.names[0] in fight.winners else ("You lost", 0)
    assumed = bonuses if has_bonuses(rulebook) else None
    return Review(rated, title, result, assumed, bool(rulebook.marks), bool(rulebook.picks))
