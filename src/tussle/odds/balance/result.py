"""What a balance study finds, as numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Literal, NamedTuple

from tussle.language import Value
from tussle.odds.balance.question import Question
from tussle.odds.balance.ratings import Rating
from tussle.odds.balance.tweaks import Tweak
from tussle.rulebook import Rulebook, Sheet

Source = Literal["roster", "starting builds", "made up"]
Problem = Literal["always", "never", "dominant", "first move", "stalemates", "idle stat"]
EVEN = 0.02
"""A score within this of 50% counts as even."""
_UNFAIR_START = 0.1
"""Moving first is a fault if its score is further than this from 50%."""
STALEMATE = 0.01
IDLE = 0.002
"""A stat is worth nothing if a point adds less than this for every fighter."""
_TWINS_TO_BE_SURE = 3


class Duel(NamedTuple):
    """The odds of one duel, as its challenger sees them."""

    wins: float
    loses: float
    draws: float
    endless: float
    rounds: float | None
    samples: int
    """0 where it is exact."""
    cut_short: float
    """The part of `endless` that a sample gave up without proof."""

    @property
    def score(self) -> float:
        """The chance to win, where a fight that nobody wins counts as half."""
        return self.wins + (self.draws + self.endless) / 2


class Worth(NamedTuple):
    """What one more point adds to the score in an even fight: the mean over fighters, and its ends."""

    mean: float
    least: float
    most: float
    second: float
    """The mean of what a second point adds."""
    sampled: bool


class Fix(NamedTuple):
    """A change, with the figure that shows the fault before it and after it."""

    tweak: Tweak
    before: float
    after: float
    enough: bool
    """Otherwise it only helps."""
    estimated: bool
    picked: tuple[float, float]
    """How often a move that is always the answer is picked, before and after."""


class Fault(NamedTuple):
    problem: Problem
    subject: str
    """The move, build or stat."""
    fix: Fix | None = None
    tried: int = 0
    """How many changes were tried."""
    finished: bool = False
    """Whether the work allowed was enough to try every number."""


@dataclass(frozen=True)
class Study:
    options: Mapping[str, Value]
    sheets: tuple[Sheet, ...]
    duels: Mapping[tuple[int, int], Duel]
    """By challenger and defender."""
    worth: Mapping[str, Worth]
    first_mover: float | None
    """The score of whoever moves first in an even fight."""
    twins: int
    """How many of the fighters met their twins for those two."""
    moves: Mapping[str, Rating] = field(default_factory=dict)
    made_up: tuple[Sheet, ...] = ()
    """The sheets that were made up to rate moves."""
    faults: tuple[Fault, ...] = ()

    def score(self, one: int, other: int) -> float:
        """The score of one against the other, where each challenges once."""
        return (self.duels[one, other].score + 1 - self.duels[other, one].score) / 2

    def edge(self, one: int, other: int) -> float:
        """How far from 50% their score must be to count. An estimate can be off by a few points."""
        return 3 * EVEN if self.duels[one, other].samples else EVEN

    def others(self, one: int) -> list[int]:
        return [other for other in range(len(self.sheets)) if other != one]

    @cached_property
    def scores(self) -> list[float]:
        return [fmean(self.score(one, other) for other in self.others(one)) for one in range(len(self.sheets))]

    @cached_property
    def ranking(self) -> list[int]:
        return sorted(range(len(self.sheets)), key=lambda one: -round(self.scores[one], 9))

    @property
    def threats(self) -> list[int]:
        """Those over whom the leader has no edge, the worst for it first. With none, it dominates."""
        best = self.ranking[0]
        held = (other for other in self.others(best) if self.score(best, other) < 0.5 + self.edge(best, other))
        return sorted(held, key=lambda other: self.score(best, other))

    @property
    def unfair_start(self) -> bool:
        doubt = 2 * EVEN if any(duel.samples for duel in self.duels.values()) else 0
        return self.first_mover is not None and abs(self.first_mover - 0.5) > _UNFAIR_START + doubt

    @property
    def stalemates(self) -> list[tuple[int, int]]:
        stuck = [pair for pair, duel in self.duels.items() if duel.endless > STALEMATE]
        return sorted(stuck, key=lambda pair: -round(self.duels[pair].endless, 9))

    @property
    def idle_stats(self) -> list[str]:
        sure = {stat: one for stat, one in self.worth.items() if not one.sampled}
        if self.twins < min(_TWINS_TO_BE_SURE, len(self.sheets)):
            return []
        return [stat for stat, one in sure.items() if max(-one.least, one.most, one.second) < IDLE]

    @property
    def challenger(self) -> float:
        return fmean(duel.score for duel in self.duels.values())

    @property
    def rounds(self) -> list[float]:
        return [duel.rounds for duel in self.duels.values() if duel.rounds is not None]


@dataclass(frozen=True)
class Balance:
    question: Question
    source: Source
    left_out: int
    before: Study
    after: Study | None = None

    @property
    def rulebook(self) -> Rulebook:
        return self.question.rulebook
