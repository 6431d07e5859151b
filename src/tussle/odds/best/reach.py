"""Finds the nodes that legal play can get to, nearest first."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.best.nodes import Node, Step
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.exact.grid import main_pool
from tussle.odds.exact.limit import to_the_limit
from tussle.odds.exact.mass import Mass, as_grid, moved

Root: TypeAlias = tuple[Node, Mass]
FIRST_HORIZON = 64
"""In rounds. Where situations never repeat, those further off are at first left out."""
_A_GROWING_ROUND, _A_FURTHER_GRID = 8, 40
_SURE_TO_OVERRUN = 1.5


def _length_of_a_round(fight: Fight) -> int:
    """It is longer where a count may have no end: of rounds, in a pool without a top, or of stacked effects."""
    levels = (level for one in fight.fighters for level in one.pools.items())
    grown = {name for name, (now, start, full) in levels if full is None and now > start}
    if grown and main_pool(fight) in grown:
        return _A_FURTHER_GRID
    stacked = any(active.copy for one in fight.fighters for active in one.effects)
    return _A_GROWING_ROUND if grown or stacked or fight.counted_round > 0 or fight.tie_rounds else 1


def _distance(step: Step) -> int:
    """How far a step goes towards the horizon. A limit ends a fight by itself, so it needs none."""
    fight = step.target.fight
    if not step.rounds or (to_the_limit(fight) and not fight.tie_rounds):
        return 0
    return step.rounds * _length_of_a_round(fight)


def _onwards(node: Node, cells: Any, budget: Budget) -> Iterator[tuple[Step, Any]]:
    """The cells that each step can get to from these. It raises the fault of a rule that fails in one."""
    for end, _, chances in (one for option in node.options for one in option.exits):
        if isinstance(end, TussleError) and (chances * cells).any():
            raise end
    for step in node.steps():
        budget.spend_on_cells(3 * step.work)
        yield step, as_grid(moved(cells.astype(float), step.kernel, step.only)) > 0


def reach(
    roots: Iterable[Root], horizon: int, give_options: Callable[[Node], None], budget: Budget, *, by_cells: bool
) -> list[Node]:
    """Has the nodes within the horizon worked out, and gives those just beyond. Unless `by_cells`, all cells count."""
    reached: dict[Node, Any] = {}
    fresh: dict[Node, Any] = {}
    distances: dict[Node, int] = {}
    waiting: list[tuple[int, int, Node]] = []
    unknown, worked_out, spent_before = set[Node](), 0, budget.spent

    def arrive(node: Node, distance: int, cells: Any) -> None:
        if (new := cells & ~reached.get(node, np.False_)).any() and (by_cells or not node.solved):
            if node not in fresh:
                heapq.heappush(waiting, (distances.setdefault(node, distance), node.number, node))
            reached[node], fresh[node] = reached.get(node, False) | new, fresh.get(node, False) | new
            if not node.options and distances[node] <= horizon:
                unknown.add(node)

    for node, mass in roots:
        arrive(node, 0, as_grid(mass) > 0 if by_cells else np.True_)
    while waiting:
        distance, _, node = heapq.heappop(waiting)
        cells = fresh.pop(node)
        if node in unknown:
            give_options(node)
            unknown.remove(node)
            worked_out += 1
            if len(unknown) * (budget.spent - spent_before) / (worked_out + 20) > _SURE_TO_OVERRUN * budget.left:
                raise TooBigError("it takes too much work")
        for step, after in _onwards(node, cells, budget) if by_cells else ((step, cells) for step in node.steps()):
            arrive(step.target, distance + _distance(step), after)
    return [node for node in reached if not node.options]
