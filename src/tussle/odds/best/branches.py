"""Works out where each choice of a situation leads, as matrices over the grid of healths."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from math import prod
from typing import Any

import numpy as np

from tussle.engine import Fight
from tussle.errors import IllegalActionError, TussleError
from tussle.language import Value
from tussle.odds.best.choices import Choice, Chooser
from tussle.odds.best.forgetting import without_the_past
from tussle.odds.best.nodes import Key, Line
from tussle.odds.best.waiting import amounts_in, equal_places, first_vector
from tussle.odds.budget import check_cases
from tussle.odds.exact.cases import FIRST, ExactCases
from tussle.odds.exact.grid import Grid
from tussle.odds.exact.kernels import After, Kernel, Shape, chance_on_grid, kernels_of, merged
from tussle.odds.exact.limit import FAR_OFF, FarFromTheLimit, to_the_limit
from tussle.odds.result import End, end_of
from tussle.odds.vector.playing import settled_value
from tussle.odds.vector.splitter import Chances, IntArray, Splitter

_NOWHERE = np.zeros((1, 1))


@dataclass
class Branch:
    """What follows one choice. Its grids may need broadcasting."""

    legal: Chances = field(default_factory=lambda: _NOWHERE)
    kernels: dict[tuple[Key, int, int], list[Kernel]] = field(default_factory=lambda: defaultdict(list))
    """By target, rounds, and the id of a mask or 0."""
    exits: dict[tuple[End | TussleError, int], Chances] = field(default_factory=dict)

    def add_exit(self, end: End | TussleError, rounds: int, chances: Chances) -> None:
        self.exits[end, rounds] = self.exits.get((end, rounds), _NOWHERE) + chances


class Brancher:
    """Works out the branches of one duel's situations, each once."""

    def __init__(self, grid: Grid, splitter: Splitter[ExactCases], claims: bool) -> None:
        self.grid, self.splitter, self.chooser = grid, splitter, Chooser(splitter, claims)
        self._known: dict[Key, tuple[Branches, Callable[[Fight], Fight]]] = {}
        self._limits: dict[tuple[int, bool], FarFromTheLimit[Branches]] = {}

    def of(self, key: Key) -> tuple["Branches", Callable[[Fight], Fight]]:
        """Its branches, and a function that gives their positions the true distance from the limit."""
        if key not in self._known:
            if (kind := (key.ready, key.may_merge)) not in self._limits:
                self._limits[kind] = FarFromTheLimit(lambda fight: Branches(Key(fight, *kind), self))
            self._known[key] = self._limits[kind].work_out(key.fight)
        return self._known[key]


class Branches:
    """Every choice of one situation."""

    def __init__(self, key: Key, brancher: Brancher) -> None:
        grid, splitter, chooser = brancher.grid, brancher.splitter, brancher.chooser
        self._fight, self._grid, self._splitter, self._brancher = key.fight, grid, splitter, brancher
        self._amounts = amounts = amounts_in(key.fight)
        self._places, self._amount = list(grid.places), None
        if amounts:
            width = grid.shape[amounts.who]
            check_cases(len(amounts.tops) * width * max(grid.shape) // 4)
            self._places[amounts.who], self._amount = amounts.healths(width), amounts.vector(splitter, width)
        self.shape: Shape = self._places[0].size, self._places[1].size
        self.cells: IntArray | None = None
        """Where equal cells are merged: the place that stands for each amount at each health."""
        self.used = 0
        self.masks: dict[int, Chances] = {}
        self.shapes: dict[Key, Shape] = {}
        """Of the situations that it leads to."""
        self.by_line: dict[Line, Branch] = defaultdict(Branch)
        position, self._healths = grid.filled(
            key.fight, self._places, lambda one: self._amount if one is amounts else one
        )
        for choice in chooser.choices(position, key.ready):
            self._play(chooser, choice)
        self._note_dead_ends()
        self._tidy(key.may_merge)

    def _play(self, chooser: Chooser, choice: Choice) -> None:
        branch = self.by_line[choice.aims]
        branch.legal = branch.legal + chance_on_grid(choice.cases, self.shape)
        for cases, after in chooser.outcomes(choice):
            if isinstance(after, TussleError):
                branch.add_exit(after, 0, chance_on_grid(cases, self.shape))
                self.used = FAR_OFF  # How far it got is unknown, and a limit might have come first.
                continue
            rounds = after.round - self._fight.round
            self.used = max(self.used, to_the_limit(self._fight) - to_the_limit(after))
            if after.over:
                branch.add_exit(end_of(after), rounds, chance_on_grid(cases, self.shape))
                continue
            for key, part, places, shape in self._placed(cases, after, choice.ready):
                self.shapes[key] = shape
                for apart, mask in self._apart(part):
                    branch.kernels[key, rounds, mask] += kernels_of(
                        apart, places, self.shape, shape, self._splitter.budget
                    )

    def _apart(self, cases: ExactCases) -> Iterator[tuple[ExactCases, int]]:
        """Takes a comparison of the two healths out as a mask, since in matrices it needs one for each health."""
        if cases.both is None or prod(throws := cases.both.shape[:FIRST]) > min(self.shape):
            yield cases, 0
            return
        for faces in np.ndindex(throws):
            these = np.zeros((*throws, 1, 1))
            these[faces] = 1
            if (chances := cases.chances * these).any():
                mask = self._grid.shared(cases.both[faces] * np.ones(self.shape))
                self.masks[id(mask)] = mask
                yield ExactCases(chances), id(mask)

    def _placed(self, cases: ExactCases, after: Fight, ready: int) -> Iterator[tuple[Key, ExactCases, After, Shape]]:
        """The situations that a position stands for, each with its cases, their places in its grid, and its shape."""
        number, amounts = first_vector(after) or (None, None)

        def asked(value: Value) -> Any:
            return amounts if number is not None and value is number else settled_value(value)

        emptied = partial(self._grid.emptied, after, self._healths, asked)
        for part, (fight, moved) in self._splitter.results(cases, emptied, cost=0.2):
            shape = list(self._grid.shape)
            # Cases that cannot happen may point anywhere.
            places = [None if one is None else one % width for one, width in zip(moved, shape, strict=True)]
            # Near a limit, cells that were equal may differ. And a free move keeps an attack's cell, so both are whole.
            key = Key(without_the_past(fight), ready, bool(amounts and not self._amounts and not to_the_limit(fight)))
            still_waits = number is self._amount and amounts == self._amounts
            # An attack that was answered leaves a grid of plain healths, so even an untouched health changes places.
            if self._amounts and places[who := self._amounts.who] is None and not still_waits:
                places[who] = self._places[who]
            # One that waits repeats its defender's side of the grid, once for each amount.
            if amounts and number is not None:
                who, width, healths = amounts.who, shape[amounts.who], places[amounts.who]
                shape[who] *= len(amounts.tops)
                if healths is not None or not still_waits:
                    cells = amounts.places(number, self._places[who] if healths is None else healths, width)
                    if key.may_merge and (target := self._brancher.of(key)[0]).cells is not None:
                        cells, shape[who] = target.cells[cells], target.shape[who]
                    places[who] = cells
            yield key, part, (places[0], places[1]), (shape[0], shape[1])

    def _note_dead_ends(self) -> None:
        covered = sum((branch.legal for branch in self.by_line.values()), _NOWHERE)
        if not covered.all():
            cause = f"{self._fight.names[self._fight.acting[0]]} has no legal move."
            stuck = self.by_line[()] = Branch((covered == 0) * 1.0)
            stuck.add_exit(
                IllegalActionError(cause, "Give the rulebook an answer that is always possible."), 0, stuck.legal
            )

    def _tidy(self, may_merge: bool) -> None:
        branches = self.by_line.values()
        for branch in branches:
            branch.kernels = {edge: merged(found) for edge, found in branch.kernels.items()}
        if may_merge and self._amounts and not self.masks:
            self._merge_equal_cells(self._amounts.who)
        for branch in branches:
            branch.kernels = {edge: [*map(self._grid.shared_kernel, found)] for edge, found in branch.kernels.items()}
            branch.exits = {end: self._grid.shared(chances) for end, chances in branch.exits.items()}

    def _merge_equal_cells(self, who: int) -> None:
        branches = self.by_line.values()
        matrices = [kernel[who] for one in branches for found in one.kernels.values() for kernel in found]
        arrays = [matrix for matrix in matrices if isinstance(matrix, np.ndarray)]
        if len(arrays) < len(matrices):
            return
        arrays += (grid.T if who else grid for one in branches for grid in one.exits.values())
        kept, self.cells = equal_places(arrays, self.shape[who])
        self.shape = (self.shape[0], len(kept)) if who else (len(kept), self.shape[1])

        def fewer(grid: Chances) -> Chances:
            return grid.take(kept, axis=who) if grid.shape[who] > 1 else grid

        def fewer_rows(kernel: Kernel) -> Kernel:
            first, second = (
                one[kept] if side == who and one is not None else one for side, one in enumerate(kernel[:2])
            )
            return Kernel(first, second)

        for one in branches:
            one.legal, one.exits = fewer(one.legal), {end: fewer(grid) for end, grid in one.exits.items()}
            one.kernels = {edge: [*map(fewer_rows, found)] for edge, found in one.kernels.items()}
