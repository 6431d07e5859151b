"""Watches which facts about a build the engine reads. Builds that agree on those would have played out alike."""

import math
import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, cast

import numpy as np

from tussle.language import Number, Unsettled, Value, extreme
from tussle.odds.vector.number import Vector
from tussle.odds.vector.splitter import IntArray
from tussle.rulebook import Sheet

Fact: TypeAlias = str | tuple[str, str]
"""A sheet field, or a pool with the part of its first level."""
SEATS = "The challenger", "The defender"


class Facts:
    """What is fixed about each build from the start of a fight."""

    def __init__(self, builds: Sequence[Mapping[Fact, Value]]) -> None:
        self.builds = builds
        self._kinds: dict[frozenset[Fact], tuple[IntArray, IntArray]] = {}

    def kinds(self, read: Collection[Fact]) -> tuple[IntArray, IntArray]:
        """Sorts the builds into kinds that agree on these facts. Gives the first of each kind, and everyone's kind."""
        if (facts := frozenset(read)) not in self._kinds:
            seen: dict[tuple[Value, ...], int] = {}
            firsts = [seen.setdefault(tuple(one[fact] for fact in facts), at) for at, one in enumerate(self.builds)]
            self._kinds[facts] = np.unique(firsts, return_inverse=True)
        return self._kinds[facts]


class Watch(Mapping[Any, Value]):
    """One build's facts during one run of the engine."""

    __hash__, __eq__ = object.__hash__, object.__eq__  # Comparing positions must not count as reading.

    def __init__(self, facts: Mapping[Fact, Value]) -> None:
        self._facts = facts
        self.read: set[Fact] = set()
        self.below: dict[Fact, Number] = {}
        """For a fact, a number that is known to be no higher."""

    def __getitem__(self, fact: Fact) -> Value:
        value = self._facts[fact]
        self.read.add(fact)
        return value

    def __iter__(self) -> Iterator[str]:
        return (fact for fact in self._facts if isinstance(fact, str))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def sheet(self, seat: int) -> Sheet:
        return Sheet(SEATS[seat], cast(Any, self))


def _reading(work: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *others: work(self.settled(), *others)


def _both_ways(work: Callable[[Any, Any], Any]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _reading(work), _reading(lambda own, other: work(other, own))


class Unread(Unsettled):
    """A number among the facts. The engine copies a pool's numbers about, so it counts as read only when used."""

    __slots__ = ("_fact", "_watch")
    _fact: Fact
    _watch: Watch

    def __new__(cls, watch: Watch, fact: Fact) -> "Unread":
        self = object.__new__(cls)
        self._watch, self._fact = watch, fact
        return self

    def settled(self) -> Number:
        return cast(Number, self._watch[self._fact])

    def extreme(self, other: Number, highest: bool) -> Number:
        if not highest and (below := self._watch.below.get(self._fact)) is not None:
            room = below - other
            if (room.tops.min() if type(room) is Vector else room) >= 0:
                return other  # So a loss is the same for all, whatever their full health.
        return extreme(self.settled(), other, highest=highest)

    numerator = _numerator = property(lambda self: self.settled().numerator)
    denominator = _denominator = property(lambda self: self.settled().denominator)
    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(lambda top, bottom: top * Fraction(1) / bottom)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __lt__, __le__, __gt__, __ge__ = map(_reading, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __bool__, __index__ = _reading(operator.eq), _reading(bool), _reading(operator.index)
    __neg__, __abs__ = _reading(operator.neg), _reading(abs)
    __floor__, __ceil__ = _reading(math.floor), _reading(math.ceil)
    __hash__ = _reading(hash)  # type: ignore[assignment]
