"""Turns the cases of an action into matrices that move chance over the grid of two healths."""

from math import prod
from operator import gt
from typing import Any, NamedTuple

import numpy as np

from tussle.odds.budget import Budget, check_cases
from tussle.odds.exact.cases import FIRST, SECOND, SURE, ExactCases, LumpedError, distinct
from tussle.odds.vector.splitter import BoolArray, Chances, IntArray

_WIDE = 150
"""From this width on, it pays to store a matrix as one line."""
Shape = tuple[int, int]
After = tuple[IntArray | None, IntArray | None]
"""The place where each health ends up, or None for one that is untouched."""


class Kernel(NamedTuple):
    """Moves a grid to `first.T @ grid @ second`, where None changes nothing. Only one with neither has a scale."""

    first: Chances | None = None
    second: Chances | None = None
    scale: float = 1


def _summed_to(chances: Chances, shape: tuple[int, ...]) -> Chances:
    """Adds up the throws that an array of this shape does not depend on."""
    padded = (1,) * (chances.ndim - len(shape)) + shape
    if any(map(gt, padded[:FIRST], chances.shape)):
        raise LumpedError
    axes = tuple([axis for axis, size in enumerate(chances.shape) if size > padded[axis]])
    return np.add.reduce(chances, axis=axes, keepdims=True) if axes else chances


def _places(width: int, axis: int) -> IntArray:
    return np.arange(width).reshape((-1, 1) if axis == FIRST else (1, -1))


def _lowering(drops: Chances) -> Chances:
    """The matrix that lowers every place by n with the chance `drops[n]`. Its rows are views of one line."""
    line, width, step = np.concatenate((np.zeros(len(drops) - 1), drops)), len(drops), drops.itemsize
    return np.ndarray((width, width), float, line, (width - 1) * step, (step, -step))


def drops_of(matrix: Chances) -> Chances | None:
    """The chance of each drop, if the matrix is stored as just those."""
    return matrix[:, 0] if matrix.strides == (matrix.itemsize, -matrix.itemsize) else None


def _matrix(chances: Chances, holds: BoolArray | None, after: IntArray | None, size: Shape, axis: int) -> Chances:
    places, (height, width) = _places(size[0], axis), size
    goes, kept = places if after is None else after, True if holds is None else holds
    shape = np.broadcast(places, goes, kept).shape
    summed = _summed_to(chances, shape)
    if height == width == goes.shape[axis] >= _WIDE:
        reached = np.where(kept, goes, -1)
        lowered = places - (drops := width - 1 - reached.take([-1], axis))
        if drops.min() >= 0 and np.array_equal(reached, np.maximum(lowered, -1, out=lowered)):
            return _lowering(np.asarray(np.bincount(drops.ravel(), summed.ravel(), width + 1), float)[:width])
    cells = np.add(places * width, goes, out=np.empty(shape, np.int64))
    # Cases that cannot happen may point anywhere, and weigh nothing. Read without its sign, below 0 is far above.
    np.minimum(unsigned := cells.view(np.uint64), height * width - 1, out=unsigned)
    weights = np.multiply(summed, kept, out=np.empty((1,) * (summed.ndim - cells.ndim) + shape))
    return np.asarray(np.bincount(cells.ravel(), weights.ravel(), height * width), float).reshape(size)


def _rows(cases: ExactCases, after: After, shape: Shape, budget: Budget) -> list[Any]:
    """Each combination of throws that can happen: its chance, and for each fighter where each health goes, or -1."""
    arrays = [array for array in (*cases[1:], *after) if array is not None]
    throws = (*np.broadcast_shapes(*(array.shape for array in arrays))[:FIRST], 1, 1)
    chances = _summed_to(cases.chances, throws)
    possible = chances[..., 0, 0] > 0
    found: list[Any] = [chances[..., 0, 0][possible]]
    for axis, holds, moved, width in zip((FIRST, SECOND), (cases.first, cases.second), after, shape, strict=True):
        goes = _places(width, axis)
        if moved is not None:  # A health that is set to a number goes there from every place.
            goes = np.broadcast_arrays(moved, goes)[0]
        for mask in (holds, cases.both if axis == SECOND else None):
            goes = goes if mask is None else np.where(mask, goes, -1)
        check_cases(cells := len(found[0]) * prod(goes.shape[FIRST:]))
        budget.spend_on_cells(10 * cells)
        found.append(np.broadcast_to(goes, possible.shape + goes.shape[FIRST:])[possible])
    return found


def _entangled(cases: ExactCases, after: After, shape: Shape, target: Shape, budget: Budget) -> list[Kernel]:
    """One kernel for each way in which the first health can move."""
    chances, firsts, seconds = _rows(cases, after, shape, budget)
    moves: dict[bytes, Chances] = {}

    def add(chance: float, first: IntArray, second: IntArray) -> None:
        if (rows := np.flatnonzero(second >= 0)).size and first.max() >= 0:
            budget.spend(0.1)
            if (key := first.tobytes()) not in moves:
                budget.spend_on_memory(shape[0] * target[0] + shape[1] * target[1])
                moves[key] = np.zeros((shape[1], target[1]))
            moves[key][rows, second[rows]] += chance

    for chance, first, second in zip(chances, firsts, seconds, strict=True):
        if first.shape[SECOND] == 1 and second.shape[FIRST] == 1:
            add(chance, first[:, 0], second[0])
            continue
        # A rule has read both healths, so each of the first is a case of its own.
        for place, (goes, other) in enumerate(zip(*np.broadcast_arrays(first, second), strict=True)):
            for to in distinct(goes[other >= 0]):
                add(chance, np.where(np.arange(shape[0]) == place, to, -1), np.where(goes == to, other, -1))
    choices = np.arange(target[0])
    return [Kernel((np.frombuffer(key, np.int64)[:, None] == choices) * 1.0, second) for key, second in moves.items()]


def _is_thrown(array: IntArray | BoolArray | None) -> bool:
    return array is not None and array.ndim > 2


def kernels_of(cases: ExactCases, after: After, shape: Shape, target: Shape, budget: Budget) -> list[Kernel]:
    """The kernels that take these cases from a grid of one shape to a grid of the target's."""
    (first, second), masks = after, (cases.first, cases.second)
    moves = [after[side] is not None or masks[side] is not None for side in (0, 1)]
    if cases.both is None and not any(moves):
        return [Kernel(scale=float(cases.chances.sum()))]
    crossed = (first is not None and first.shape[SECOND] > 1) or (second is not None and second.shape[FIRST] > 1)
    thrown = [_is_thrown(after[side]) or _is_thrown(masks[side]) for side in (0, 1)]
    if cases.both is not None or crossed or all(thrown):
        return _entangled(cases, after, shape, target, budget)
    # One matrix has all the chances, as the other health goes the same way whatever is thrown.
    carrier, matrices = int(thrown[1] or not moves[0]), list[Chances | None]([None, None])
    for side, axis in enumerate((FIRST, SECOND)):
        if moves[side]:
            budget.spend_on_cells(4 * shape[side] * target[side])
            chances = cases.chances if side == carrier else SURE
            matrices[side] = _matrix(chances, masks[side], after[side], (shape[side], target[side]), axis)
    return [Kernel(matrices[0], matrices[1])]


def _added(matrices: list[Chances], stay: float) -> Chances:
    drops = [line for line in map(drops_of, matrices) if line is not None]
    if len(drops) == len(matrices):
        line = sum(drops[1:], drops[0].copy())
        line[0] += stay
        return _lowering(line)
    matrix = sum(matrices[1:], matrices[0].copy())
    matrix.flat[:: len(matrix) + 1] += stay
    return matrix


def merged(kernels: list[Kernel]) -> list[Kernel]:
    """The same moves in as few kernels as adding them up allows."""
    if len(kernels) < 2:
        return kernels
    scale = sum(kernel.scale for kernel in kernels if kernel.first is None and kernel.second is None)
    firsts = [kernel.first for kernel in kernels if kernel.first is not None and kernel.second is None]
    seconds = [kernel.second for kernel in kernels if kernel.second is not None and kernel.first is None]
    found = [kernel for kernel in kernels if kernel.first is not None and kernel.second is not None]
    for side, matrices in (("first", firsts), ("second", seconds)):
        if matrices:
            matrix = _added(matrices, scale)
            found.append(Kernel(matrix, None) if side == "first" else Kernel(None, matrix))
            scale = 0
    return [*found, Kernel(scale=scale)] if scale else found


def chance_on_grid(cases: ExactCases, shape: Shape) -> Chances:
    """How likely these cases are at each pair of healths. It may need broadcasting to the whole grid."""
    masks = [mask for mask in cases[1:] if mask is not None]
    if len(masks) < 2:
        weights = _summed_to(cases.chances, masks[0].shape) * masks[0] if masks else cases.chances
        return np.asarray(weights.sum(axis=tuple(range(weights.ndim - 2))))
    assert cases.first is not None
    assert cases.second is not None
    chances = _summed_to(
        cases.chances, (*np.broadcast_shapes(cases.first.shape[:FIRST], cases.second.shape[:FIRST]), 1, 1)
    )
    first = (chances * cases.first).reshape(-1, shape[0])
    second = np.broadcast_to(cases.second, (*chances.shape[:FIRST], 1, shape[1])).reshape(-1, shape[1])
    return first.T @ second
