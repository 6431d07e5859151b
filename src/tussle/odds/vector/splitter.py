"""Runs the engine once for many cases. Where a rule treats them differently, the run is repeated for each part."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from tussle.errors import TussleError
from tussle.language import DiceSource, Handful
from tussle.odds.budget import Budget

IntArray: TypeAlias = NDArray[np.int64]
BoolArray: TypeAlias = NDArray[np.bool_]
Chances: TypeAlias = NDArray[np.float64]


class Cases(Protocol):
    """The cases that a run stands for. It never changes."""

    def where(self, holds: BoolArray) -> Self | None:
        """Those in which this holds, if there are any."""

    def values(self, numbers: IntArray) -> Iterable[int]:
        """At least those of the numbers that occur."""

    def roll(self, throw: Handful, budget: Budget) -> tuple[Self, IntArray]:
        """The cases after a throw, and its total in each."""

    def without(self, repeated: BoolArray, throws: int) -> Self:
        """The cases, if the last throws are made again for as long as this holds."""


_Cases = TypeVar("_Cases", bound=Cases)
_Result = TypeVar("_Result")
_FEW = 5_000


def unless_failed(branches: Iterable[tuple[_Cases, _Result | TussleError]]) -> Iterator[tuple[_Cases, _Result]]:
    for cases, result in branches:
        if isinstance(result, TussleError):
            raise result
        yield cases, result


class Splitter(Generic[_Cases]):
    """Answers the engine's questions about vectors, and splits the cases wherever their answers differ."""

    cases: _Cases

    def __init__(self, budget: Budget, dice: DiceSource | None = None) -> None:
        self.budget = budget
        self.dice = dice
        """Given where there is only ever one case, which plain numbers play faster."""
        self._answers: list[Any] = []
        """What the engine has been told in this run. A repeat is told the same, up to where it parts."""
        self.asked = 0
        self.memo: list[Any] = []
        """The results of its formulas, so that a repeat need not work them out again."""
        self.recalled = 0
        self._others: list[tuple[list[Any], list[Any], _Cases]] = []

    def branches(
        self, cases: _Cases, work: Callable[[], _Result], cost: float = 0.4
    ) -> list[tuple[_Cases, _Result | TussleError]]:
        """Every way in which the work can go, each with its cases."""
        found: list[tuple[_Cases, _Result | TussleError]] = []
        self._others = [([], [], cases)]
        while self._others:
            (self._answers, self.memo, self.cases), self.asked, self.recalled = self._others.pop(), 0, 0
            self.budget.spend(cost)
            try:
                result: _Result | TussleError = work()
            except TussleError as error:
                result = error
            found.append((self.cases, result))
        return found

    def results(self, cases: _Cases, work: Callable[[], _Result], cost: float) -> Iterator[tuple[_Cases, _Result]]:
        """As `branches`, but a rule that fails in any case is raised."""
        return unless_failed(self.branches(cases, work, cost))

    def _answer(self, ways: Callable[[], list[tuple[_Cases, _Result]]]) -> _Result:
        if self.asked == len(self._answers):
            (self.cases, first), *others = ways()
            if others:
                self._others += (([*self._answers, answer], [*self.memo], cases) for cases, answer in others)
            self._answers.append(first)
        self.asked += 1
        answer: _Result = self._answers[self.asked - 1]
        return answer

    def _parted(self, test: Callable[[], BoolArray]) -> list[tuple[_Cases, bool]]:
        holds = test()
        if holds.size > _FEW:
            self.budget.spend_on_cells(6 * holds.size)
        count = np.count_nonzero(holds)
        if count in (0, holds.size):
            return [(self.cases, bool(count))]
        # The rarer answer is the likelier to have no cases left, and then the other needs no looking at.
        rare = bool(2 * count < holds.size)
        if (few := self.cases.where(holds if rare else ~holds)) is None:
            return [(self.cases, not rare)]
        if (many := self.cases.where(~holds if rare else holds)) is None:
            return [(self.cases, rare)]
        return [(many, not rare), (few, rare)]

    def decide(self, test: Callable[[], BoolArray]) -> bool:
        return self._answer(partial(self._parted, test))

    def _by_value(self, numbers: IntArray) -> list[tuple[_Cases, int]]:
        found = []
        for value in self.cases.values(numbers):
            self.budget.spend(0.05)
            self.budget.spend_on_cells(2 * numbers.size)
            if (cases := self.cases.where(numbers == value)) is not None:
                found.append((cases, value))
        return found

    def settle(self, numbers: IntArray) -> int:
        return self._answer(partial(self._by_value, numbers))

    def roll(self, throw: Handful) -> IntArray:
        return self._answer(lambda: [self.cases.roll(throw, self.budget)])

    def beside(self, numbers: IntArray, others: IntArray) -> IntArray:
        """The numbers, in the shape in which it is cheapest to add them to the others."""
        return numbers

    def rule_out(self, repeated: BoolArray, throws: int) -> None:
        self._answer(lambda: [(self.cases.without(repeated, throws), None)])
