"""Gathers the outcomes of an action into kernels and endings."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from math import prod
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.exact.cases import ExactCases
from tussle.odds.exact.grid import Grid
from tussle.odds.exact.kernels import After, Kernel, chance_on_grid, kernels_of, merged
from tussle.odds.exact.limit import FAR_OFF, to_the_limit
from tussle.odds.result import End, end_of
from tussle.odds.vector.playing import Outcome
from tussle.odds.vector.splitter import Chances

_LARGE_GRID = 20_000
_Target = TypeVar("_Target", bound=Hashable)


class Exit(NamedTuple):
    end: End | TussleError
    rounds: int
    chances: Chances
    """At each pair of healths. It may need broadcasting."""


class Transitions(NamedTuple, Generic[_Target]):
    edges: list[tuple[_Target, int, Kernel]]
    """Each with the rounds that it starts."""
    exits: list[Exit]
    used: int


class Gathering(Generic[_Target]):
    def __init__(self, grid: Grid, before: Fight) -> None:
        self._grid, self._before, self._used = grid, before, 0
        self._edges: dict[tuple[_Target, int], list[Kernel]] = defaultdict(list)
        self._exits: dict[tuple[End | TussleError, int], list[Chances]] = defaultdict(list)

    def add(self, cases: ExactCases, after: Outcome, emptied: Callable[[Fight], tuple[_Target, After]]) -> None:
        """Adds one outcome. `emptied` takes the healths out of its position."""
        grid, shape = self._grid, self._grid.shape
        if isinstance(after, TussleError):
            self._exits[after, 0].append(chance_on_grid(cases, shape))
            self._used = FAR_OFF  # How far it got is unknown, and a limit might have come first.
            return
        rounds = after.round - self._before.round
        self._used = max(self._used, to_the_limit(self._before) - to_the_limit(after))
        if after.over:
            self._exits[end_of(after), rounds].append(chance_on_grid(cases, shape))
            return
        for part, (target, places) in grid.splitter.results(cases, partial(emptied, after), cost=0.2):
            self._edges[target, rounds] += kernels_of(part, places, shape, shape, grid.splitter.budget)

    def transitions(self) -> Transitions[_Target]:
        grid = self._grid
        edges = [(*edge, grid.shared_kernel(kernel)) for edge, found in self._edges.items() for kernel in merged(found)]
        # A small grid is quicker to use whole, and a large one is not worth filling.
        shape = grid.shape if prod(grid.shape) < _LARGE_GRID else (1, 1)
        exits = [Exit(*key, grid.shared(sum(found, np.zeros(shape)))) for key, found in self._exits.items()]
        return Transitions(edges, exits, self._used)
