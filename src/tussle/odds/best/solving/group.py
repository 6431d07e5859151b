"""Nodes that can come back to each other. What lies outside them is known, and so is added up only once."""

from collections.abc import Callable, Sequence

import numpy as np

from tussle.odds.best.nodes import SIGNS, TIE, Node, Option, Step, seen_by
from tussle.odds.best.solving.matrix import best_of
from tussle.odds.budget import Budget
from tussle.odds.vector.splitter import BoolArray, Chances

_NEVER = 4
"""Taken from the value of an illegal move, which is then worse than any other."""


class Group:
    def __init__(self, nodes: Sequence[Node], budget: Budget) -> None:
        self.nodes, self.budget = nodes, budget
        self.inside: dict[Option, list[Step]] = {}
        self.known: dict[Option, Chances] = {}
        """The value of its exits, and of its steps out of the group."""
        self._work: dict[Option, float] = {}
        members = set(nodes)
        for node in nodes:
            for option in node.options:
                self.inside[option] = [step for step in option.steps if step.target in members]
                self._work[option] = 1_000 + node.value.size + sum(step.work for step in self.inside[option])
                known = option.payoff
                for step in option.steps:
                    if step.target not in members:
                        budget.spend_on_cells(step.work)
                        known = known + step.mean(step.target.value)
                for sign, allowed, place in zip(SIGNS, node.allowed, option.place, strict=True):
                    known = known if allowed[place].all() else known - sign * _NEVER * ~allowed[place]
                self.known[option] = np.broadcast_to(known, node.shape)
        self.has_cycles = any(self.inside.values())

    def mean(self, option: Option, grid_of: Callable[[Node], Chances], known: Chances) -> Chances:
        self.budget.spend_on_cells(self._work[option])
        for step in self.inside[option]:
            known = known + step.mean(grid_of(step.target))
        return known

    def worth(self, option: Option) -> Chances:
        return self.mean(option, lambda node: node.value, self.known[option])

    def table(self, node: Node) -> Chances:
        return node.table(self.worth)

    def safe_lines(self, node: Node, who: int) -> BoolArray:
        """The fighter's lines that lose nothing, whatever the other plays."""
        least = -best_of(seen_by(1 - who, self.table(node)), node.allowed[1 - who][:, None])
        safe: BoolArray = node.allowed[who] & (least >= SIGNS[who] * node.value - TIE)
        return safe
