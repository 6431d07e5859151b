"""Settles what a sweep leaves, where a fight is very long or cannot end, by a sparse solve."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from tussle.errors import TussleError
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.exact.graph import Edge, Graph, Situation
from tussle.odds.exact.kernels import Shape
from tussle.odds.exact.mass import Mass, as_grid, moved
from tussle.odds.result import End, Tally
from tussle.odds.vector.splitter import BoolArray, Chances

MOST_MOVES = 6_000_000
_LARGEST_CYCLE = 20_000
"""States that can all come back to each other. Solving for more fills the memory."""
_SMALL_CYCLE = 300
_TOLERANCE = 1e-10
_Waiting = list[tuple[int, Situation, Mass]]


class _System(NamedTuple):
    moves: Any
    move_rounds: Any
    """Each move's chance times the rounds that it starts."""
    exits: dict[End, Chances]
    exit_rounds: Chances


def reachable(graph: Graph, waiting: _Waiting) -> dict[Situation, BoolArray]:
    reached: dict[Situation, BoolArray] = {}
    fresh: dict[Situation, BoolArray] = {}

    def reach(situation: Situation, mass: Mass) -> None:
        known = reached.get(situation, np.False_)
        if (new := (as_grid(mass) > 0) & ~known).any():
            reached[situation], fresh[situation] = known | new, fresh.get(situation, np.False_) | new

    for _, situation, mass in waiting:
        reach(situation, mass)
    while fresh:
        situation = next(iter(fresh))
        grid = fresh.pop(situation).astype(float)
        if not situation.explored:
            graph.explore(situation)
        for target, _, kernel, share in situation.edges:
            graph.budget.spend_on_cells(5_000 + grid.size * (3 + max(graph.shape) / 50))
            reach(target, moved(grid, kernel, share))
    return reached


def as_sparse(edge: Edge, shape: Shape, budget: Budget, room: int) -> Any:
    """An edge as one matrix, from the cells of a grid of this shape to those of its target."""
    first, second = (
        sparse.eye_array(width) if matrix is None else sparse.csr_array(matrix)
        for matrix, width in zip(edge.kernel[:2], shape, strict=True)
    )
    if first.nnz * second.nnz > room:
        raise TooBigError("it is too long, and has too many states")
    budget.spend(2)
    budget.spend_on_cells(30 * first.nnz * second.nnz)
    moves = sparse.kron(first, second, format="coo") * edge.kernel.scale
    if edge.share is not None:
        moves.data *= edge.share.ravel()[moves.row]
    return moves


def _system(graph: Graph, reached: dict[Situation, BoolArray], numbers: dict[Situation, Any], count: int) -> _System:
    parts: list[tuple[Any, ...]] = [(np.zeros(0), np.zeros(0), np.zeros(0, int), np.zeros(0, int))]
    exits: dict[End, Chances] = {}
    exit_rounds, room = np.zeros(count), MOST_MOVES
    for situation, cells in reached.items():
        own = numbers[situation]
        for end, rounds, likely in situation.exits:
            chances = np.broadcast_to(likely, cells.shape)
            if not isinstance(end, TussleError):
                exits.setdefault(end, np.zeros(count))[own[own >= 0]] += chances[cells]
                exit_rounds[own[own >= 0]] += rounds * chances[cells]
            elif chances[cells].any():
                raise end
        for edge in situation.edges:
            if edge.target in reached:
                moves = as_sparse(edge, situation.shape, graph.budget, room)
                rows, columns = own[moves.row], numbers[edge.target][moves.col]
                kept = (rows >= 0) & (moves.data > 0)
                parts.append((moves.data[kept], moves.data[kept] * edge.rounds, rows[kept], columns[kept]))
                room -= len(parts[-1][0])
    chances, timed, rows, columns = (np.concatenate(column) for column in zip(*parts, strict=True))
    moves, move_rounds = (sparse.csr_array((data, (rows, columns)), shape=(count, count)) for data in (chances, timed))
    return _System(moves, move_rounds, exits, exit_rounds)


def can_end(moves: Any, leaving: Chances) -> BoolArray:
    if not leaving.any():
        return leaving > 0
    distances = csgraph.dijkstra(moves.T, indices=np.flatnonzero(leaving), unweighted=True, min_only=True)
    return np.asarray(np.isfinite(distances))


def factored(moves: Any, leaving: Chances) -> tuple[Any, Any]:
    """The factors of 1 - moves, and the order of states that they are in."""
    labels = csgraph.connected_components(moves, connection="strong")[1]
    if (largest := np.bincount(labels).max()) > _LARGEST_CYCLE:
        raise TooBigError("it is too long, and has too many states")
    # The labels follow the way that fights go, so in their order the matrix is almost a triangle.
    order = np.argsort(labels, kind="stable")
    others = moves[order][:, order]
    others = others - sparse.diags_array(others.diagonal())
    # Adding up what leaves a state loses no digits, as taking what stays from 1 would.
    matrix = (sparse.diags_array(others.sum(axis=1) + leaving[order]) - others).tocsc()
    try:
        return splu(matrix, permc_spec="NATURAL" if largest < _SMALL_CYCLE else "COLAMD", diag_pivot_thresh=0), order
    except RuntimeError:
        raise TooBigError("it ends too seldom to work out") from None


def _numbered(reached: dict[Situation, BoolArray]) -> tuple[dict[Situation, Any], int]:
    numbers, count = {}, 0
    for situation, cells in reached.items():
        numbers[situation] = np.where(cells.ravel(), count + np.cumsum(cells) - 1, -1)
        count += int(cells.sum())
    return numbers, count


def solve_the_rest(graph: Graph, unfinished: Iterable[tuple[int, Situation, Mass]]) -> Tally:
    waiting = list(unfinished)
    reached, tally = reachable(graph, waiting), Tally()
    numbers, count = _numbered(reached)
    mass, mass_rounds = np.zeros(count), np.zeros(count)
    for number, situation, lying in waiting:
        if situation in reached:
            own, chances = numbers[situation], as_grid(lying)[reached[situation]]
            mass[own[own >= 0]] += chances
            mass_rounds[own[own >= 0]] += number * chances
    system = _system(graph, reached, numbers, count)
    ending = sum(system.exits.values(), np.zeros(count))
    live = can_end(system.moves, ending)
    tally.endless = float(mass[~live].sum())
    if not live.any():
        return tally
    stuck = system.moves @ (~live * 1.0)
    factors, order = factored(system.moves[live][:, live], (ending + stuck)[live])
    places = np.flatnonzero(live)[order]
    visits, finishes = np.zeros(count), np.zeros(count)
    visits[places], finishes[places] = factors.solve(mass[places], trans="T"), factors.solve(ending[places])
    tally.ends.update({end: float(visits @ chances) for end, chances in system.exits.items()})
    tally.finished, tally.endless = sum(tally.ends.values()), tally.endless + float(visits @ stuck)
    tally.round_sum = float(mass_rounds @ finishes + visits @ (system.move_rounds @ finishes + system.exit_rounds))
    if not abs(tally.finished + tally.endless - mass.sum()) < _TOLERANCE:
        raise TooBigError("it ends too seldom to work out")
    return tally
