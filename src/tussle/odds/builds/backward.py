"""Solves many duels of one outline at once, from their ends backwards, for every pair of healths."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from tussle.odds.budget import TooBigError
from tussle.odds.exact.kernels import Kernel
from tussle.odds.exact.long_run import MOST_MOVES, can_end, factored
from tussle.odds.vector.splitter import Chances, IntArray

LEAD, ENDS, FAILS = range(3)
"""What is solved for: the challenger's chance less the defender's, that of an ending, and that of a failing rule."""
_LEFT_OVER, _TOLERANCE = 1e-12, 1e-10
_SWEEPS_AT_A_TIME, _MOST_SWEEPS = 10, 200
_MOST_DOUBLINGS = 16
"""Each doubles the rounding error too."""
_SWEEPS_FOR_DOUBLING = 15
_CELLS_AT_A_TIME, _CELLS_IN_A_UNIT = 1_000_000, 200_000
_Values: TypeAlias = dict[int, Chances]
"""By situation. The axes are the duel, what is solved for, and the two healths."""


class Step(NamedTuple):
    """What one action does at each pair of healths."""

    exits: Chances
    kernels: Sequence[Kernel]


class Node(NamedTuple):
    """A situation of a duel."""

    column: int
    """Which of the duel's steps is taken here."""
    targets: Sequence[int]
    """For each of the step's kernels."""


Plan: TypeAlias = Sequence[Mapping[int, Node]]
"""The situations by number, in groups that can come back to each other. The last group starts with the opening, 0."""


def _inside(group: Mapping[int, Node]) -> list[int]:
    return [target for node in group.values() for target in node.targets if target in group]


def cost(group: Mapping[int, Node], width: int) -> tuple[float, bool]:
    """Roughly the work of solving these situations for one duel, and whether they are a cycle."""
    inside = len(_inside(group))
    times = 1 if not inside else _SWEEPS_FOR_DOUBLING if inside == len(group) else min(_MOST_SWEEPS, 20 + 2 * width)
    products = times * sum(len(node.targets) + 1 for node in group.values())
    return products * width**2 * (1 + width / 50) / _CELLS_IN_A_UNIT, bool(inside)


def _moved(values: Chances, first: Chances | None, second: Chances | None) -> Chances:
    if first is not None:
        values = first * values if first.shape[-1] == 1 else first @ values
    return values if second is None else values @ second


class _Stack(NamedTuple):
    """One step of each duel. A kernel's matrices are ready to multiply values from either side."""

    exits: Chances
    kernels: list[tuple[Chances | None, Chances | None]]

    def of(self, duels: Any) -> "_Stack":
        parts = [tuple(None if matrix is None else matrix[duels] for matrix in one) for one in self.kernels]
        return _Stack(self.exits[duels], [(first, second) for first, second in parts])

    def before(self, node: Node, values: _Values) -> Chances:
        """The values before the step, from those after it."""
        found = self.exits
        for target, kernel in zip(node.targets, self.kernels, strict=True):
            found = found + _moved(values[target], *kernel)
        return found


def _stacked(steps: Sequence[Step], taken: IntArray, layers: int, shape: Sequence[int]) -> _Stack:
    numbers, duels = np.unique(taken, return_inverse=True)
    own, rows, columns = [steps[number] for number in numbers], slice(shape[0]), slice(shape[1])
    exits = np.zeros((len(own), layers, *shape))
    for stacked, step in zip(exits, own, strict=True):
        stacked[: len(step.exits)] = step.exits[:, rows, columns]
    kernels: list[Any] = []
    for alike in zip(*(step.kernels for step in own), strict=True):
        firsts = [[one.first[rows, rows]] for one in alike if one.first is not None]
        seconds = [[one.second[columns, columns].T] for one in alike if one.second is not None]
        scales = [] if firsts or seconds else [[[[one.scale]]] for one in alike]
        kernels.append([np.array(matrices) if matrices else None for matrices in (firsts or scales, seconds)])
    return _Stack(exits, kernels).of(duels)


def _width(steps: Sequence[Step], seat: int, starts: IntArray) -> int:
    """How much of a health's grid is needed: no more than it starts at, unless it can rise above that."""
    top, matrices = int(starts.max()) + 1, (kernel[seat] for step in steps for kernel in step.kernels)
    rises = any(matrix[:top, top:].any() for matrix in matrices if isinstance(matrix, np.ndarray))
    return int(steps[0].exits.shape[1 + seat]) if rises else top


def _solved_at_once(group: Mapping[int, Node], stacks: Mapping[int, _Stack], values: _Values) -> _Values:
    """Solves one duel's cycle as a sparse system, however long the fight is and whether or not it ends."""
    blank, places = np.zeros_like(values[next(iter(group))]), {number: at for at, number in enumerate(group)}
    layers, *shape = blank.shape[1:]
    cells, inside = blank[0, 0].size, dict.fromkeys(group, blank)
    known, leaves = (
        np.concatenate([stacks[node.column].before(node, after).reshape(layers, -1).T for node in group.values()])
        for after in (values | inside, dict.fromkeys(values, blank + 1) | inside)
    )
    parts: list[tuple[Any, ...]] = []
    for number, node in group.items():
        for target, (first, second) in zip(node.targets, stacks[node.column].kernels, strict=True):
            if target in group:
                one = np.eye(shape[0]) if first is None else first[0, 0]
                one = one if one.size > 1 else one * np.eye(shape[0])
                other = np.eye(shape[1]) if second is None else second[0, 0].T
                (rows, columns), (inner_rows, inner_columns) = one.nonzero(), other.nonzero()
                if len(rows) * len(inner_rows) + sum(len(part[0]) for part in parts) > MOST_MOVES:
                    raise TooBigError("it is too long, and has too many states")
                chances = np.outer(one[rows, columns], other[inner_rows, inner_columns])
                sources = np.add.outer(places[number] * cells + rows * shape[1], inner_rows)
                targets = np.add.outer(places[target] * cells + columns * shape[1], inner_columns)
                parts.append((chances.ravel(), sources.ravel(), targets.ravel()))
    chances, sources, targets = map(np.concatenate, zip(*parts, strict=True))
    moves, found = sparse.csr_array((chances, (sources, targets)), shape=(len(known),) * 2), np.zeros_like(known)
    if (live := can_end(moves, leaves[:, ENDS])).any():
        leaving = leaves[:, ENDS] + moves @ (~live * 1.0)
        factors, order = factored(moves if live.all() else moves[live][:, live], leaving[live])
        states = np.flatnonzero(live)[order]
        solved = factors.solve(np.column_stack((known, leaving))[states])
        if not np.abs(solved[:, -1] - 1).max() < _TOLERANCE:
            raise TooBigError("it ends too seldom to work out")
        found[states] = solved[:, :-1]
    return dict(zip(group, found.reshape(len(group), *shape, layers).transpose(0, 3, 1, 2), strict=True))


def _all_end(values: Chances) -> Any:
    return values[:, ENDS].min(axis=(1, 2)) > 1 - _LEFT_OVER


def _double(group: Mapping[int, Node], stacks: Mapping[int, _Stack], values: _Values) -> None:
    """Solves a cycle that has just one way round. Each step takes twice as many laps as the one before."""
    loop, shape = [next(iter(group))], values[next(iter(group))].shape
    for _ in range(len(group) - 1):
        loop += (target for target in group[loop[-1]].targets if target in group)
    first, second = np.eye(shape[2]), np.eye(shape[3])
    for number in reversed(loop):
        node = group[number]
        values[number] = stacks[node.column].before(node, values)
        own = next(one for to, one in zip(node.targets, stacks[node.column].kernels, strict=True) if to in group)
        first, second = _moved(first, own[0], None), _moved(second, None, own[1])
    for _ in range(_MOST_DOUBLINGS):
        values[loop[0]] = values[loop[0]] + first @ values[loop[0]] @ second
        if _all_end(values[loop[0]]).all():
            break
        # Numbers that are next to nothing would make processors slow.
        first, second = (np.where(twice > 1e-100, twice, 0) for twice in (first @ first, second @ second))
    for number in loop[:0:-1]:
        values[number] = stacks[group[number].column].before(group[number], values)


def _sweep(group: Mapping[int, Node], stacks: Mapping[int, _Stack], values: _Values) -> None:
    for _ in range(_SWEEPS_AT_A_TIME):
        for number, node in reversed(list(group.items())):
            values[number] = stacks[node.column].before(node, values)


def _solved_cycle(group: Mapping[int, Node], stacks: Mapping[int, _Stack], after: _Values) -> _Values:
    """Goes round the cycle until next to no chance is left in it. The duels in which some stays are solved singly."""
    solved = {number: np.zeros_like(stacks[node.column].exits) for number, node in group.items()}
    values, left = after | solved, np.arange(len(solved[next(iter(group))]))
    for go_round in [_double] if len(_inside(group)) == len(group) else [_sweep] * (_MOST_SWEEPS // _SWEEPS_AT_A_TIME):
        go_round(group, stacks, values)
        done = np.all([_all_end(values[number]) for number in group], axis=0)
        if done.any():
            for number in group:
                solved[number][left[done]] = values[number][done]
            left, values = left[~done], {number: one[~done] for number, one in values.items()}
            stacks = {column: stack.of(~done) for column, stack in stacks.items()}
        if not len(left):
            break
    for at, duel in enumerate(left):
        own = {column: stack.of([at]) for column, stack in stacks.items()}
        for number, found in _solved_at_once(group, own, {key: one[[at]] for key, one in values.items()}).items():
            solved[number][duel] = found
    return solved


def differs(duels: IntArray) -> Any:
    """For each duel and column, whether its steps up to that column differ from those of the duel before it."""
    return np.logical_or.accumulate(np.diff(duels, axis=0, prepend=-1) != 0, axis=1)


def _openings(plan: Plan, steps: Sequence[Step], duels: IntArray, starts: IntArray) -> Chances:
    taken = [steps[number] for number in np.unique(duels)]
    layers, shape = max(len(step.exits) for step in taken), [_width(taken, seat, starts[seat]) for seat in (0, 1)]
    stacks, new = [_stacked(steps, column, layers, shape) for column in duels.T], differs(duels)
    last_needed = {target: at for at, group in enumerate(plan) for node in group.values() for target in node.targets}
    values: _Values = {}
    columns = 0
    for at, group in enumerate(plan):
        columns = max(columns, *(node.column for node in group.values()))
        if _inside(group):
            # Duels that differ only in what comes before, such as in who moves first, are solved as one.
            firsts = new[:, columns]
            own = {node.column: stacks[node.column].of(firsts) for node in group.values()}
            after = {to: values[to][firsts] for node in group.values() for to in node.targets if to not in group}
            values |= {number: one[firsts.cumsum() - 1] for number, one in _solved_cycle(group, own, after).items()}
        else:
            values |= {number: stacks[node.column].before(node, values) for number, node in group.items()}
        values = {number: one for number, one in values.items() if not number or last_needed[number] > at}
    return values[0]


def solve(plan: Plan, steps: Sequence[Step], duels: IntArray, asked: IntArray) -> Chances:
    """A row of values for each column of `asked`, which holds a duel and its two healths. Both are in order."""
    found = np.zeros((asked.shape[1], FAILS + 1))
    held = duels.shape[1] + max(map(len, plan))
    size = max(1, _CELLS_AT_A_TIME // (held * steps[0].exits[0].size))
    for start in range(0, len(duels), size):
        part = slice(*np.searchsorted(asked[0], (start, start + size)))
        values = _openings(plan, steps, duels[start : start + size], asked[1:, part])
        found[part, : values.shape[1]] = values[asked[0, part] - start, :, asked[1, part], asked[2, part]]
    return found
