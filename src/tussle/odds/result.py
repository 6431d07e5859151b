"""The odds of a fight, however they were found."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from math import sqrt
from typing import Literal, TypeAlias

from tussle.engine import Action, Fight
from tussle.language import Number
from tussle.odds.play import TACTICS, Play
from tussle.odds.start import Start

End: TypeAlias = tuple[str, ...] | Literal["draw", "staff"]
"""The winners, or why there are none."""
Sides: TypeAlias = tuple[tuple[str, ...], ...]
Method = Literal["exact", "sampled"]
_Z_95 = 1.959963984540054
_ROUNDING = 1e-10


def end_of(fight: Fight) -> End:
    return fight.winners or ("staff" if fight.ending and fight.ending.how == "left to staff" else "draw")


def interval(share: float, samples: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest near 0 and 1."""
    pull = _Z_95**2 / samples
    middle, reach = share + pull / 2, sqrt(pull * max(0, share * (1 - share)) + pull**2 / 4)
    return 0.0 if share <= 0 else (middle - reach) / (1 + pull), 1.0 if share >= 1 else (middle + reach) / (1 + pull)


@dataclass
class Tally:
    """The chance of each ending that has been reached so far."""

    ends: defaultdict[End, float] = field(default_factory=lambda: defaultdict(float))
    by_round: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    finished: float = 0
    round_sum: float = 0
    endless: float = 0
    cut_short: float = 0
    """Sampled fights that were given up, without proof that they cannot end."""

    @property
    def whole(self) -> float:
        return self.finished + self.endless + self.cut_short

    def add(self, end: End, round_: int, chance: float) -> None:
        self.ends[end] += chance
        self.by_round[round_] += chance
        self.finished += chance
        self.round_sum += round_ * chance


@dataclass(frozen=True)
class Length:
    """The round in which the fight ends, if it does."""

    mean: float
    by_round: Mapping[int, float]
    """It leaves out the far end of a very long fight."""

    def reached(self, share: float) -> int | None:
        """The round by which this share of fights is over."""
        sums = zip(self.by_round, accumulate(self.by_round.values()), strict=True)
        return next((number for number, so_far in sums if so_far >= share - _ROUNDING), None)


@dataclass(frozen=True)
class Odds:
    sides: Sides
    wins: Mapping[str, float]
    draw: float
    endless: float
    length: Length | None
    method: Method
    left_to_staff: float = 0
    """A part of `draw`."""
    cut_short: float = 0
    """A part of `endless`."""
    states: int = 0
    samples: int = 0
    seed: str = ""
    why_sampled: str = ""
    play: Play = TACTICS

    def score(self, name: str) -> float:
        """Its chance to win, plus half the chance that nobody does."""
        return self.wins[name] + (self.draw + self.endless) / 2

    def interval(self, chance: float) -> tuple[float, float]:
        return interval(chance, self.samples) if self.samples else (chance, chance)


def odds_of(tally: Tally, start: Start, method: Method) -> Odds:
    whole, sides = tally.whole, start.sides
    winning = [(end, chance) for end, chance in tally.ends.items() if isinstance(end, tuple)]
    wins = {
        name: min(1.0, sum(chance for end, chance in winning if name in end) / whole) for side in sides for name in side
    }
    length = None
    if tally.finished > 0:
        by_round = {number: chance / tally.finished for number, chance in sorted(tally.by_round.items()) if chance > 0}
        length = Length(tally.round_sum / tally.finished, by_round)
    staff, never = tally.ends.get("staff", 0) / whole, (tally.endless + tally.cut_short) / whole
    draw = tally.ends.get("draw", 0) / whole + staff
    return Odds(sides, wins, draw, never, length, method, staff, tally.cut_short / whole, play=start.play)


@dataclass(frozen=True)
class MoveOutcome:
    """What a move does at once, with the answer to it."""

    lands: float | None
    """The chance that it does anything to the other fighter, or asks for an answer. None if it is aimed at no other."""
    losses: Mapping[Number, float]
    """The chance of each loss of the target's main pool, or of the mover's own. A gain is below 0."""
    answers: bool
    sampled: bool

    @property
    def hurts(self) -> float:
        return sum(chance for loss, chance in self.losses.items() if loss > 0)

    @property
    def mean(self) -> float:
        return sum(float(loss) * chance for loss, chance in self.losses.items())


@dataclass(frozen=True)
class Advice:
    action: Action
    blow: MoveOutcome
    odds: Odds
    label: str
    """What players read for the move."""

    @property
    def wins(self) -> float:
        return self.odds.wins[self.action.by]

    @property
    def score(self) -> float:
        return self.odds.score(self.action.by)


@dataclass(frozen=True)
class PickAdvice:
    """A move in a game of secret picks, where the best play is to mix them."""

    action: Action
    label: str
    score: float
    share: float
    """How often to make it."""
    exact: bool
    play: Play


@dataclass(frozen=True)
class RollOdds:
    formula: str
    chances: Mapping[Number, float]
    """From the lowest total up."""
    samples: int = 0
    seed: str = ""
    explodes: bool = False
    """Its dice explode, so the rarest totals are left out."""

    @property
    def mean(self) -> float:
        return sum(float(total) * chance for total, chance in self.chances.items())
