"""A duel in which both play best.

1. Every choice of every situation is played once, for all healths (`branches.py`).
2. The value of each cell is found backwards from the endings (`solving/values.py`).
3. Best play is then a graph like a tactic's, and the same sweep gives its odds.

Where situations never repeat, those beyond a horizon are left out (`reach.py`).
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.best.branches import Brancher
from tussle.odds.best.forgetting import without_the_past
from tussle.odds.best.nodes import SIGNS, Key, Node
from tussle.odds.best.options import give_options
from tussle.odds.best.reach import FIRST_HORIZON, Root, reach
from tussle.odds.best.solving.values import solve
from tussle.odds.budget import Budget
from tussle.odds.exact.graph import Graph, Origin, Situation, check_states
from tussle.odds.exact.grid import Grid
from tussle.odds.exact.kernels import Shape
from tussle.odds.exact.mass import weighed
from tussle.odds.exact.transitions import Exit
from tussle.odds.play import Play
from tussle.odds.result import End
from tussle.odds.start import Start
from tussle.odds.vector.playing import progress

_NO_MATTER = 1e-10


class Game(Graph):
    has_choices = True

    def __init__(self, budget: Budget, play: Play, branchers: dict[bool, Brancher], *, hasty: bool) -> None:
        """`branchers` are by whether bonuses are ticked, and are shared. If `hasty`, ties go to the quickest end."""
        super().__init__(budget, play.claims)
        self._play, self._branchers, self._hasty = play, branchers, hasty
        self._nodes: dict[Key, Node] = {}
        self._states, self._by_cells = 0, False
        """Whether it matters which cells can be reached: a rule may fail, or the grids go on without end."""

    @property
    def states(self) -> int:
        return self._states

    def lay_out(self, fight: Fight) -> None:
        if (claims := self._play.claims) not in self._branchers:
            self._branchers[claims] = Brancher(Grid(fight, self.splitter), self.splitter, claims)
        self.grid = self._branchers[claims].grid
        self._by_cells |= self.grid.is_open

    def situation(self, fight: Fight) -> Node:
        return self.node(Key(without_the_past(fight)))

    def node(self, key: Key, shape: Shape | None = None) -> Node:
        if (node := self._nodes.get(key)) is None:
            node = Node(key.fight, len(self._nodes), (*progress(key.fight), key.ready), shape or self.grid.shape)
            node.key = key
            node.value = node.haste = np.broadcast_to(0.0, node.shape)
            self._nodes[key] = self.situations[key] = node
        return node

    def _give_options(self, node: Node) -> None:
        branches, near = self._branchers[self._play.claims].of(node.key)

        def target(key: Key) -> Node:
            return self.node(key._replace(fight=near(key.fight)), branches.shapes[key])

        give_options(node, branches, target, self._play.without)
        self._states += prod(node.shape)
        check_states(self._states)
        self.budget.spend(sum(0.1 + len(option.steps) / 20 for option in node.options))
        self._by_cells |= any(isinstance(end, TussleError) for one in node.options for end, _, _ in one.exits)

    def _solve(self, roots: Sequence[Root], beyond: list[Node], winner: int) -> list[Node]:
        """Solves as if this fighter won every fight that gets beyond the horizon."""
        for node in beyond:
            node.value = np.broadcast_to(float(SIGNS[winner]), node.shape)
        return solve([node for node, _ in roots], self.budget, hasty=self._hasty)

    def solve_from(self, roots: Sequence[Root], asked: Callable[[], Any]) -> None:
        """Finds best play from these cells, as far off as it can change the values that `asked` reads."""
        horizon = FIRST_HORIZON
        while True:
            by_cells = self._by_cells
            beyond = reach(roots, horizon, self._give_options, self.budget, by_cells=by_cells)
            if by_cells != self._by_cells:
                continue
            unsure = self._solve(roots, beyond, winner=0)
            if not beyond:
                return
            most, seconds = asked(), {node: node.mixes[1] for node in unsure}
            self._solve(roots, beyond, winner=1)
            if np.max(most - asked()) < _NO_MATTER:
                break
            horizon *= 2
        # Each plays as if it would lose beyond the horizon, and so neither goes there.
        for node, mix in seconds.items():
            node.mixes = node.mixes[0], mix

    def enter(self, start: Start) -> tuple[list[Origin], list[tuple[End, int, float]]]:
        origins, ended = super().enter(start)
        if roots := [(node, mass) for _, node, mass in origins if isinstance(node, Node)]:
            self.solve_from(roots, lambda: sum(weighed(mass, node.value) for node, mass in roots))
        return origins, ended

    def explore(self, situation: Situation) -> None:
        """Follows best play."""
        assert isinstance(situation, Node)
        node = situation
        node.edges, node.exits, node.explored = [], [], True
        if not node.options:  # It is beyond the horizon, where next to no fight gets.
            node.exits += (Exit((name,), 0, np.full(node.shape, 0.5)) for name in node.fight.names)
        for option in node.options:
            if (share := node.share(option) * np.ones(node.shape)).any():
                node.edges += (step.edge(share) for step in option.steps)
                node.exits += (Exit(end, rounds, chances * share) for end, rounds, chances in option.exits)
