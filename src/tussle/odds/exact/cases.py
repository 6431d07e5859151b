"""All cases of an action in a duel. An array has an axis for each throw, and then one for each fighter's health."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from tussle import limits
from tussle.language import Handful
from tussle.odds.budget import Budget, TooBigError, check_cases
from tussle.odds.vector.splitter import BoolArray, Chances, IntArray, Splitter
from tussle.odds.vector.throws import chances_of

FIRST, SECOND = -2, -1
"""The axes of the two healths."""
SURE = np.ones((1, 1))
_MOST_AXES = 30
_WORTH_LUMPING = 8_000


class LumpedError(TooBigError):
    """A rule has come back to throws that were lumped together."""


def distinct(numbers: IntArray) -> list[int]:
    # Without the counts, NumPy would first load its masked arrays, which takes longer than most odds.
    return list(np.unique(numbers, return_counts=True)[0].tolist())


def _any(holds: BoolArray, *axes: int) -> BoolArray:
    found: BoolArray = np.logical_or.reduce(holds, axis=axes, keepdims=True)
    return found


def _both(earlier: BoolArray | None, holds: BoolArray) -> BoolArray:
    if earlier is None:
        return holds
    if earlier.size * holds.size > limits.ODDS_CASES:
        check_cases(np.broadcast(earlier, holds).size)
    return earlier & holds


class ExactCases(NamedTuple):
    """Every face at every pair of healths. Each health has its own mask until a rule compares them, to save work."""

    chances: Chances = SURE
    """Of each combination of throws, and 0 where no health is left that fits it."""
    first: BoolArray | None = None
    second: BoolArray | None = None
    both: BoolArray | None = None

    def where(self, holds: BoolArray) -> Self | None:
        on_first, on_second = holds.shape[FIRST] > 1, holds.shape[SECOND] > 1
        first, second, both = self.first, self.second, self.both
        if (on_first and on_second) or (both is not None and (on_first or on_second)):
            both = _both(both, _both(first, _both(second, holds)))
            first, second, holds = None, None, _any(both, FIRST, SECOND)
        elif on_first:
            first = _both(first, holds)
            holds = _any(first, FIRST)
        elif on_second:
            second = _both(second, holds)
            holds = _any(second, SECOND)
        chances = self.chances * holds
        if chances.size > self.chances.size:
            raise LumpedError
        return type(self)(chances, first, second, both) if np.count_nonzero(chances) else None

    def values(self, numbers: IntArray) -> Iterable[int]:
        low, high = int(numbers.min()), int(numbers.max())
        return range(low, high + 1) if high - low < 4 else distinct(numbers)

    def roll(self, throw: Handful, budget: Budget) -> tuple[Self, IntArray]:
        lowest, chances = chances_of(throw, budget)
        (possible,) = chances.nonzero()
        chances = chances[possible]
        if chances.size * self.chances.size > limits.ODDS_CASES or self.chances.ndim >= _MOST_AXES:
            raise TooBigError("one action has too many cases")
        chances = np.multiply.outer(chances, self.chances)
        budget.spend_on_cells(4 * chances.size)
        totals = (lowest + possible).reshape((-1,) + (1,) * self.chances.ndim)
        return type(self)(chances, self.first, self.second, self.both), totals

    def lumped(self, numbers: IntArray) -> tuple[Self, IntArray]:
        """Replaces all throws so far with one, whose totals are these numbers."""
        low, high = int(numbers.min()), int(numbers.max())
        if 2 * (high - low) > numbers.size or high == low:
            return self, numbers
        spread, chances = np.broadcast_arrays(numbers - low, self.chances)
        if chances.size > self.chances.size or chances.ndim >= _MOST_AXES:
            raise LumpedError
        shape = (-1,) + (1,) * chances.ndim
        lumps = np.asarray(np.bincount(spread.ravel(), chances.ravel()), float)
        return self._replace(chances=lumps.reshape(shape)), np.arange(low, high + 1).reshape(shape)

    def without(self, repeated: BoolArray, throws: int) -> Self:
        axes = tuple(range(throws))
        before, kept = self.chances.sum(axis=axes, keepdims=True), self.chances * ~repeated
        after = kept.sum(axis=axes, keepdims=True)
        # Scaling up is right only if no rule has told the new throws apart, and nothing ties for ever.
        whole = np.array_equal(self.chances > 0, np.broadcast_to(before > 0, self.chances.shape))
        masks = (mask for mask in self[1:] if mask is not None and mask.ndim > self.chances.ndim - throws)
        if kept.shape != self.chances.shape or not whole or list(masks) or np.any((after == 0) & (before > 0)):
            return self
        return self._replace(chances=kept * np.divide(before, after, out=np.zeros_like(after), where=after > 0))


class LumpingSplitter(Splitter[ExactCases]):
    """Where many throws come to few amounts, only those amounts are taken from each health."""

    lumps = False
    """Whoever turns it on must be ready to start again without, after a `TooBigError`."""

    def beside(self, numbers: IntArray, others: IntArray) -> IntArray:
        on_healths = others.ndim == 2 and numbers.shape[FIRST:] == (1, 1)
        if self.lumps and on_healths and numbers.size * others.size > _WORTH_LUMPING:
            return self._answer(lambda: [self.cases.lumped(numbers)])
        return numbers
