"""Best play where values are slow to settle, or one side can stall: solve for the present play, improve it, repeat."""

from itertools import accumulate
from typing import Any

import numpy as np
from scipy import sparse

from tussle.odds.best.nodes import TIE, Node, Option, against, seen_by
from tussle.odds.best.solving.group import Group
from tussle.odds.best.solving.matrix import best_mixes, best_of
from tussle.odds.best.solving.stalling import break_stalls
from tussle.odds.budget import TooBigError
from tussle.odds.exact.long_run import MOST_MOVES, as_sparse, can_end, factored
from tussle.odds.vector.splitter import Chances

_MOST_IMPROVEMENTS = 200


def _chance_of_leaving(group: Group, option: Option) -> Chances:
    inside = {step.target for step in group.inside[option]}
    outside = (step.mean(np.ones(step.target.shape)) for step in option.steps if step.target not in inside)
    return sum((*outside, *(one.chances for one in option.exits)), np.zeros((1, 1)))


def _evaluate(group: Group) -> None:
    """Gives each cell its value under the present play. One that can never be left is worth nothing."""
    *firsts, count = accumulate((node.value.size for node in group.nodes), initial=0)
    starts = dict(zip(group.nodes, firsts, strict=True))
    known, leaving, room = np.zeros(count), np.zeros(count), MOST_MOVES
    parts: list[tuple[Any, ...]] = [(np.zeros(0), np.zeros(0, int), np.zeros(0, int))]
    for node, start in starts.items():
        for option in node.options:
            if not (share := node.share(option) * np.ones(node.shape)).any():
                continue
            known[start : start + share.size] += (share * group.known[option]).ravel()
            leaving[start : start + share.size] += (share * _chance_of_leaving(group, option)).ravel()
            for step in group.inside[option]:
                moves = as_sparse(step.edge(share), node.shape, group.budget, room)
                kept = moves.data > 0
                parts.append((moves.data[kept], start + moves.row[kept], starts[step.target] + moves.col[kept]))
                room -= len(parts[-1][0])
    chances, rows, columns = map(np.concatenate, zip(*parts, strict=True))
    group.budget.spend_on_cells(100 * len(chances))
    moves, values = sparse.csr_array((chances, (rows, columns)), shape=(count, count)), np.zeros(count)
    if (live := can_end(moves, leaving)).any():
        factors, order = factored(moves[live][:, live], (leaving + moves @ (~live * 1.0))[live])
        group.budget.spend_on_cells(30 * factors.nnz)
        places = np.flatnonzero(live)[order]
        values[places] = factors.solve(known[places])
    for node, start in starts.items():
        node.value = values[start : start + node.value.size].reshape(node.shape)


def _switches(group: Group, node: Node, who: int) -> bool:
    """Changes the play in the cells where this fighter could do better."""
    if len(node.lines[who]) == 1:
        return False
    table = group.table(node)
    values = against(seen_by(who, table), node.mixes[1 - who])
    better = best_of(values, node.allowed[who]) > (values * node.mixes[who]).sum(axis=0) + TIE
    if not better.any():
        return False
    mixes = best_mixes(table, node.allowed, group.budget, node.urgent)[1]
    node.mixes = np.where(better, mixes[0], node.mixes[0]), np.where(better, mixes[1], node.mixes[1])
    return True


def improve(group: Group) -> None:
    for _ in range(_MOST_IMPROVEMENTS):
        _evaluate(group)
        # The first changes its play only once the second has found its best reply, or they could go round in circles.
        switched = any([node for node in group.nodes if _switches(group, node, who)] for who in (1, 0))
        if not (switched or break_stalls(group)):
            return
    raise TooBigError("its best play does not settle")
