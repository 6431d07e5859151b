"""Arithmetic on a grid's shared kernels and arrays. A duel has few of them, so each result is worked out once."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from tussle.odds.exact.grid import Grid
from tussle.odds.exact.kernels import Kernel, merged
from tussle.odds.exact.mass import expected
from tussle.odds.vector.splitter import Chances

_Result = TypeVar("_Result")


class Products:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._known: dict[tuple[object, ...], Any] = {}
        self.stay = grid.shared_kernel(Kernel())

    def _once(self, work: Callable[..., _Result], *shared: object) -> _Result:
        if (key := (work.__name__, *map(id, shared))) not in self._known:
            width = max(self._grid.shape)
            self._grid.splitter.budget.spend_on_cells(len(shared) * (2_000 + (1 + width / 50) * width**2))
            self._known[key] = work(*shared)
        result: _Result = self._known[key]
        return result

    def _chained(self, one: Kernel, other: Kernel) -> Kernel | None:
        pairs = zip(one[:2], other[:2], strict=True)
        first, second = (b if a is None else a if b is None else a.dot(b) for a, b in pairs)
        scale = one.scale * other.scale
        if not all(matrix is None or matrix.any() for matrix in (first, second)):
            return None
        if first is not None:
            return self._grid.shared_kernel(Kernel(first * scale, second))
        return self._grid.shared_kernel(Kernel(scale=scale) if second is None else Kernel(None, second * scale))

    def chained(self, one: Kernel, other: Kernel) -> Kernel | None:
        """One kernel after the other, unless no health can take both."""
        return one if other is self.stay else other if one is self.stay else self._once(self._chained, one, other)

    def _merged(self, *kernels: Kernel) -> list[Kernel]:
        return [*map(self._grid.shared_kernel, merged(list(kernels)))]

    def merged(self, kernels: list[Kernel]) -> list[Kernel]:
        return self._once(self._merged, *kernels) if len(kernels) > 1 else kernels

    def _before(self, chances: Chances, kernel: Kernel) -> Chances:
        return self._grid.shared(expected(np.broadcast_to(chances, self._grid.shape), kernel))

    def before(self, chances: Chances, kernel: Kernel) -> Chances:
        """How likely something is before a kernel, if it is so likely after it."""
        return chances if kernel is self.stay else self._once(self._before, chances, kernel)

    def _total(self, *arrays: Chances) -> Chances:
        return self._grid.shared(sum(arrays[1:], arrays[0]))

    def total(self, arrays: list[Chances]) -> Chances:
        return self._once(self._total, *arrays) if len(arrays) > 1 else arrays[0]
