"""Of the lines that lose nothing, has the fighters play those that end the fight soonest.

A cell's haste is its chance to end, where an ending counts for less with each move that comes before it.
"""

from functools import partial

import numpy as np

from tussle.odds.best.nodes import SIGNS, Node, Option, against, seen_by
from tussle.odds.best.solving.group import Group
from tussle.odds.best.solving.stalling import break_stalls
from tussle.odds.budget import Budget
from tussle.odds.vector.splitter import BoolArray, Chances

_FOR_A_MOVE = 0.9
_SOONER = 1 + 1e-9
_STILL_GROWING = 1.05
_NEAR = 1e-9


def _haste_of(budget: Budget, option: Option) -> Chances:
    budget.spend_on_cells(sum(step.work for step in option.steps))
    onwards = (step.mean(step.target.haste) for step in option.steps)
    return sum((*onwards, *(one.chances for one in option.exits)), np.zeros((1, 1)))


def _hurry(node: Node, safe: dict[int, BoolArray], budget: Budget) -> bool:
    """Looks one move further ahead. True if that shows some cell to end much sooner."""
    table = node.table(partial(_haste_of, budget))
    budget.spend_on_cells(20_000 + 5 * table.size)
    for who, lines in safe.items():
        hastes = against(np.abs(seen_by(who, table)), node.mixes[1 - who])
        possible = hastes * lines
        sooner = possible.max(axis=0) > (hastes * node.mixes[who]).sum(axis=0) * _SOONER
        node.set_mix(who, sooner, np.arange(len(hastes)).reshape(-1, 1, 1) == possible.argmax(axis=0))
    before, node.haste = node.haste, _FOR_A_MOVE * (against(table, node.mixes[1]) * node.mixes[0]).sum(axis=0)
    return bool((node.haste > before * _STILL_GROWING).any())


def _may_hurry(node: Node, who: int) -> BoolArray:
    """Not where it is sure to lose, as it would rush to its own end. Nor where a lead may rest on a secret mix."""
    value = SIGNS[who] * node.value
    return (np.abs(value) < _NEAR) | (value > 1 - _NEAR) if node.is_secret else value > _NEAR - 1


def hasten(group: Group) -> None:
    """Changes the play in a solved group, and none of its values."""
    safe: dict[Node, dict[int, BoolArray]] = {}
    for node in group.nodes:
        node.haste = np.zeros(node.shape)
        choosing = (who for who, lines in enumerate(node.lines) if len(lines) > 1)
        safe[node] = {who: group.safe_lines(node, who) & _may_hurry(node, who) for who in choosing}
    while [node for node in group.nodes if _hurry(node, safe[node], group.budget)] and group.has_cycles:
        pass
    if group.has_cycles:
        break_stalls(group)  # A leader must not count on the other's haste.
