"""Lays a situation's branches out as a node's rows and columns."""

from collections.abc import Callable, Collection
from itertools import takewhile

import numpy as np

from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.best.branches import Branches
from tussle.odds.best.nodes import SIGNS, Key, Line, Node, Option, Step
from tussle.odds.exact.transitions import Exit
from tussle.odds.result import End
from tussle.odds.vector.splitter import BoolArray


def _payoff(end: End | TussleError, fight: Fight) -> int:
    return SIGNS[fight.names.index(end[0])] if isinstance(end, tuple) else 0


def _own(line: Line, who: int) -> Line:
    return tuple(aim for aim in line if aim.who == who)


def _lines(branches: Branches, who: int, without: Collection[tuple[int, str]]) -> dict[Line, BoolArray]:
    """The fighter's lines, each with the cells where it may play it."""
    shape = np.broadcast_shapes(*(branch.legal.shape for branch in branches.by_line.values()))
    lines: dict[Line, BoolArray] = {}
    for line, branch in branches.by_line.items():
        own = _own(line, who)
        lines[own] = lines.get(own, np.zeros(shape, bool)) | (branch.legal > 0)
    if unwanted := [line for line in lines if any((who, aim.move) in without for aim in line)]:
        has_another = np.any([cells for line, cells in lines.items() if line not in unwanted], axis=0)
        lines |= {line: lines[line] & ~has_another for line in unwanted}
    return {line: cells for line, cells in lines.items() if cells.any()}


def give_options(
    node: Node, branches: Branches, node_of: Callable[[Key], Node], without: Collection[tuple[int, str]]
) -> None:
    first, second = (_lines(branches, who, without) for who in (0, 1))
    node.lines = [*first], [*second]
    node.allowed = np.array([*first.values()]), np.array([*second.values()])
    moves = [node.fight.setup.rulebook.moves.get(line[0].move) for line in (*first, *second) if line]
    node.urgent = len(list(takewhile(lambda move: move and move.timing != "free", moves)))
    for line, branch in branches.by_line.items():
        if (row := _own(line, 0)) in first and (column := _own(line, 1)) in second:
            steps = [
                Step(node_of(key), rounds, kernel, branches.masks[mask] if mask else None)
                for (key, rounds, mask), kernels in branch.kernels.items()
                for kernel in kernels
            ]
            exits = [Exit(*end, chances) for end, chances in branch.exits.items()]
            payoff = sum((_payoff(end, node.fight) * chances for end, _, chances in exits), np.zeros((1, 1)))
            node.options.append(Option((node.lines[0].index(row), node.lines[1].index(column)), steps, exits, payoff))
