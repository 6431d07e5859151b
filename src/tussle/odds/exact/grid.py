"""Takes the two healths out of a duel's positions, so that one situation stands for every pair of them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import Any, TypeAlias

import numpy as np

from tussle import limits
from tussle.engine import Fight
from tussle.language import Number, Value, exact
from tussle.odds.budget import TooBigError
from tussle.odds.exact.kernels import After, Kernel, Shape, drops_of
from tussle.odds.exact.mass import Factored
from tussle.odds.vector.number import Vector, settled
from tussle.odds.vector.playing import settled_value, with_numbers
from tussle.odds.vector.splitter import Chances, IntArray, Splitter

_WIDTH_OF_AN_OPEN_POOL = 32
Healths: TypeAlias = Sequence[Vector | None]


def main_pool(fight: Fight) -> str | None:
    """The pool that fights are about: the first bar, or else the first that is shown."""
    rulebook = fight.setup.rulebook
    return rulebook.first_bar or next((name for name, pool in rulebook.pools.items() if pool.show == "number"), None)


def _within(offset: Number, width: int) -> bool:
    if type(offset) is Vector:
        # Read without its sign, a number below 0 is a very large one.
        return offset.splitter.decide(lambda: offset.tops.view(np.uint64) < width)
    return 0 <= offset < width


class Grid:
    """A grid starts at 1, or at 0 for a pool without a top. A situation's pools say how many grids off that it is."""

    def __init__(self, fight: Fight, splitter: Splitter[Any]) -> None:
        self.pool, self.splitter = main_pool(fight), splitter
        fulls = [fighter.pools[self.pool].full if self.pool else 0 for fighter in fight.fighters]
        first, second = (_WIDTH_OF_AN_OPEN_POOL if full is None else max(2, ceil(full)) for full in fulls)
        if max(first, second) > limits.ODDS_POOL:
            raise TooBigError(f"a pool holds more than {limits.ODDS_POOL:,}")
        self.shape: Shape = first, second
        self.is_open = None in fulls
        self.places: tuple[IntArray, IntArray] = np.arange(first).reshape(-1, 1), np.arange(second).reshape(1, -1)
        self._arrays: dict[tuple[tuple[int, ...], bytes], Chances] = {}
        self._kernels: dict[tuple[int, int, float], Kernel] = {}

    def vector(self, who: int, now: Number, places: IntArray) -> Vector:
        size = abs(now.numerator) + self.shape[who] * now.denominator
        places = places if now.denominator == 1 else places * now.denominator
        return Vector(self.splitter, places + now.numerator, now.denominator, size)

    def filled(
        self, fight: Fight, places: Sequence[IntArray], asked: Callable[[Value], Value] = settled_value
    ) -> tuple[Fight, Healths]:
        """A situation with the healths at these places put in, and those healths."""
        healths = [
            self.vector(who, one.pools[self.pool].now, places[who]) if self.pool else None
            for who, one in enumerate(fight.fighters)
        ]

        def amount(who: int, name: str, now: Number) -> Number:
            return now if name != self.pool or (vector := healths[who]) is None else vector

        return with_numbers(fight, amount, asked), healths

    def placed(self, who: int, now: Number, unchanged: Vector | None) -> tuple[Number, IntArray | None]:
        """The amount at which a health's grid starts, and its places there. Those are None if it is `unchanged`."""
        if type(now) is Vector and now is unchanged:
            return exact(Fraction(now.tops.item(0), now.bottom)) if now.bottom > 1 else now.tops.item(0), None
        whole, width = floor(now), self.shape[who]
        first: Number = 0 if self.is_open else 1
        offset: Number = whole - first
        if not _within(offset, width):
            first += settled(offset // width) * width
            offset = whole - first
        places = offset.tops if type(offset) is Vector else np.array([[offset]])
        return first if whole is now else exact(first + settled(now - whole)), places

    def emptied(
        self, fight: Fight, unchanged: Healths, asked: Callable[[Value], Value] = settled_value
    ) -> tuple[Fight, After]:
        """A position's situation, and the places of its healths."""
        after: list[IntArray | None] = [None, None]

        def place(who: int, name: str, now: Number) -> Number:
            if name != self.pool:
                return settled(now)
            first, after[who] = self.placed(who, now, unchanged[who])
            return first

        return with_numbers(fight, place, asked), (after[0], after[1])

    def located(self, fight: Fight) -> tuple[Fight, tuple[int, int]]:
        """The situation of a position that has no vectors, and its cell."""
        emptied, after = self.emptied(fight, (None, None))
        first, second = (0 if place is None else place.item() for place in after)
        return emptied, (first, second)

    def mass_at(self, cell: tuple[int, int], chance: float) -> Factored:
        first, second = np.zeros(self.shape[0]), np.zeros(self.shape[1])
        first[cell[0]], second[cell[1]] = chance, 1
        return first, second

    def shared(self, array: Chances) -> Chances:
        """The one stored copy of this matrix, which many situations have in common."""
        drops = drops_of(array)
        key = array.shape, (array if drops is None else drops).tobytes()
        if (found := self._arrays.get(key)) is None:
            self.splitter.budget.spend_on_memory(len(key[1]) // array.itemsize)
            found = self._arrays[key] = np.frombuffer(key[1]).reshape(array.shape) if drops is None else array
        return found

    def shared_kernel(self, kernel: Kernel) -> Kernel:
        first, second = (None if matrix is None else self.shared(matrix) for matrix in kernel[:2])
        return self._kernels.setdefault((id(first), id(second), kernel.scale), Kernel(first, second, kernel.scale))
