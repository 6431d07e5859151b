"""A duel in which both play best.

1. Every choice of every situation is played once, for all healths (`branches.py`).
2. The value of each cell is found backwards from the endings (`values.py`).
3. Best play is then a graph like a tactic's, and the same sweep gives its odds.
"""

from collections.abc import Sequence
from math import prod

import numpy as np

from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.best.branches import Brancher
from tussle.odds.best.nodes import SIGNS, Key, Node
from tussle.odds.best.options import give_options
from tussle.odds.best.reach import FIRST_HORIZON, Root, reach
from tussle.odds.best.values import solve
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

    def __init__(self, budget: Budget, play: Play, branchers: dict[bool, Brancher]) -> None:
        """`branchers` are by whether bonuses are ticked. Games that only do without other moves share one."""
        super().__init__(budget, play.claims)
        self._play, self._branchers = play, branchers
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
        return self.node(Key(fight))

    def node(self, key: Key, shape: Shape | None = None) -> Node:
        if (node := self._nodes.get(key)) is None:
            node = Node(key.fight, len(self._nodes), (*progress(key.fight), key.ready), shape or self.grid.shape)
            node.key, node.value = key, np.broadcast_to(0.0, node.shape)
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

    def solve_from(self, roots: Sequence[Root]) -> None:
        """Finds best play from these cells. What lies beyond a horizon is left out once it can decide nothing."""
        nodes, horizon = [node for node, _ in roots], FIRST_HORIZON
        while True:
            by_cells = self._by_cells
            beyond = reach(roots, horizon, self._give_options, self.budget, by_cells=by_cells)
            if by_cells != self._by_cells:
                continue
            bounds = []
            for sign in SIGNS if beyond else SIGNS[:1]:
                for node in beyond:
                    node.value = np.broadcast_to(float(sign), node.shape)
                solve(nodes, self.budget)
                bounds.append(sum(weighed(mass, node.value) for node, mass in roots))
            if bounds[0] - bounds[-1] < _NO_MATTER:
                return
            horizon *= 2

    def enter(self, start: Start) -> tuple[list[Origin], list[tuple[End, int, float]]]:
        origins, ended = super().enter(start)
        if roots := [(node, mass) for _, node, mass in origins if isinstance(node, Node)]:
            self.solve_from(roots)
        return origins, ended

    def explore(self, situation: Situation) -> None:
        """Follows best play."""
        assert isinstance(situation, Node)
        node = situation
        node.edges, node.exits, node.explored = [], [], True
        if not node.options:  # It is beyond the horizon, so how it ends changes no score.
            node.exits.append(Exit("draw", 0, np.ones(node.shape)))
        for option in node.options:
            if (share := node.share(option) * np.ones(node.shape)).any():
                node.edges += (step.edge(share) for step in option.steps)
                node.exits += (Exit(end, rounds, chances * share) for end, rounds, chances in option.exits)
