"""A duel in which both play best.

1. Every choice of every situation is played once, for all healths (`branches.py`).
2. The value of each cell is found backwards from the endings (`values.py`).
3. Best play is then a graph like a tactic's, and the same sweep gives its odds.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import count
from math import prod

import numpy as np

from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.best.branches import Brancher
from tussle.odds.best.nodes import SIGNS, Key, Node
from tussle.odds.best.options import give_options
from tussle.odds.best.values import solve
from tussle.odds.best.waiting import amounts_in
from tussle.odds.budget import Budget
from tussle.odds.exact.graph import Edge, Graph, Origin, Situation, check_states
from tussle.odds.exact.grid import Grid
from tussle.odds.exact.limit import to_the_limit
from tussle.odds.exact.mass import Mass, as_grid, moved, weighed
from tussle.odds.exact.transitions import Exit
from tussle.odds.play import Play
from tussle.odds.result import End
from tussle.odds.start import Start
from tussle.odds.vector.playing import progress
from tussle.odds.vector.splitter import BoolArray

_FIRST_HORIZON = 60
"""Rounds. Where situations never repeat, as when a rule reads the round, those further off are first left out."""
_NO_MATTER = 1e-10
Root = tuple[Node, Mass]


class Game(Graph):
    def __init__(self, budget: Budget, play: Play, branchers: dict[bool, Brancher]) -> None:
        """`branchers` are by whether bonuses are ticked. Games that only do without other moves share one."""
        super().__init__(budget, play.claims)
        self._play, self._branchers = play, branchers
        self._nodes: dict[Key, Node] = {}
        self._states, self._may_fail = 0, False

    @property
    def states(self) -> int:
        return self._states

    def lay_out(self, fight: Fight) -> None:
        if (claims := self._play.claims) not in self._branchers:
            self._branchers[claims] = Brancher(Grid(fight, self.splitter), self.splitter, claims)
        self.grid = self._branchers[claims].grid

    def situation(self, fight: Fight) -> Node:
        return self.node(Key(fight))

    def node(self, key: Key) -> Node:
        if (node := self._nodes.get(key)) is None:
            node = Node(key.fight, len(self._nodes), (*progress(key.fight), key.ready), self.grid.shape)
            node.key, self._nodes[key], self.situations[key] = key, node, node
        return node

    def _worked_out(self, node: Node) -> Node:
        if not node.options:
            branches, near = self._branchers[self._play.claims].of(node.key)
            give_options(node, branches, lambda key: self.node(key._replace(fight=near(key.fight))), self._play.without)
            self._states += prod(node.shape)
            check_states(self._states)
            self.budget.spend(sum(0.1 + len(option.steps) / 20 for option in node.options))
            self._may_fail |= any(isinstance(end, TussleError) for one in node.options for end, _, _ in one.exits)
        return node

    def _reach(self, roots: Iterable[Node], horizon: int) -> list[Node]:
        """Works out the nodes within so many rounds, nearest first. Gives those just beyond that are still unknown."""
        waiting, seen, beyond = deque((0, node) for node in roots), set[Node](), []
        while waiting:
            rounds, node = waiting.popleft()
            if node in seen or node.solved:
                continue
            seen.add(node)
            if rounds > horizon and not (node.options or amounts_in(node.fight)):
                beyond.append(node)
                continue
            for step in self._worked_out(node).steps():
                (waiting.append if step.rounds else waiting.appendleft)((rounds + step.rounds, step.target))
        return beyond

    def _raise_any_fault(self, roots: Iterable[Root]) -> None:
        """Raises the fault of a rule that any legal play can get to."""
        reached: dict[Node, BoolArray] = {}
        fresh: dict[Node, BoolArray] = {}

        def reach(node: Node, mass: Mass) -> None:
            if (new := (as_grid(mass) > 0) & ~reached.get(node, np.False_)).any():
                reached[node], fresh[node] = reached.get(node, False) | new, fresh.get(node, False) | new

        for root in roots:
            reach(*root)
        while fresh:
            cells = fresh.pop(node := next(iter(fresh)))
            for end, _, chances in (one for option in node.options for one in option.exits):
                if isinstance(end, TussleError) and (chances * cells).any():
                    raise end
            for step in node.steps():
                self.budget.spend_on_cells(step.work)
                reach(step.target, moved(cells.astype(float), step.kernel))

    def solve_from(self, roots: Sequence[Root]) -> None:
        """Finds best play from these cells. What lies beyond a horizon is left out once it can decide nothing."""
        nodes = [node for node, _ in roots]
        for doubled in count():
            beyond = self._reach(nodes, (_FIRST_HORIZON << doubled) + max(to_the_limit(one.fight) for one in nodes))
            if self._may_fail:
                self._raise_any_fault(roots)
            if not beyond:
                for node in solve(nodes, self.budget):
                    node.solved = True
                return
            bounds = []
            for sign in SIGNS:
                for node in beyond:
                    node.value = np.full(node.shape, float(sign))
                solve(nodes, self.budget)
                bounds.append(sum(weighed(mass, node.value) for node, mass in roots))
            if bounds[0] - bounds[1] < _NO_MATTER:
                return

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
                node.edges += (Edge(*step, None if (share == 1).all() else share) for step in option.steps)
                node.exits += (Exit(end, rounds, chances * share) for end, rounds, chances in option.exits)
