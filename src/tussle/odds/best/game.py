"""A duel in which both play best.

1. Every choice of every situation is played once, for all healths (`branches.py`).
2. The value of each cell is found backwards from the endings (`values.py`).
3. Best play is then a graph like a tactic's, and the same sweep gives its odds.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count
from math import prod

import numpy as np

from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.best.branches import Branch, Branches, Key
from tussle.odds.best.choices import Chooser
from tussle.odds.best.nodes import SIGNS, Line, Node, Option, Step
from tussle.odds.best.values import solve
from tussle.odds.best.waiting import amounts_in
from tussle.odds.budget import Budget
from tussle.odds.exact.graph import Edge, Exit, Graph, Origin, Situation, check_states
from tussle.odds.exact.limit import FarFromTheLimit, to_the_limit
from tussle.odds.exact.mass import Mass, as_grid, moved, weighed
from tussle.odds.play import Play
from tussle.odds.result import End
from tussle.odds.start import Start
from tussle.odds.vector.playing import progress
from tussle.odds.vector.splitter import BoolArray

_FIRST_HORIZON = 60
"""Rounds. Where situations never repeat, as when a rule reads the round, those further off are first left out."""
_NO_MATTER = 1e-10
Root = tuple[Node, Mass]


def payoff(end: End | TussleError, fight: Fight) -> int:
    return SIGNS[fight.names.index(end[0])] if isinstance(end, tuple) else 0


def _own(line: Line, who: int) -> Line:
    return tuple(aim for aim in line if aim.who == who)


class Game(Graph):
    def __init__(self, budget: Budget, play: Play) -> None:
        super().__init__(budget, play.claims)
        self._chooser = Chooser(self.splitter, play)
        self._nodes: dict[Key, Node] = {}
        self._shared: dict[tuple[int, bool], FarFromTheLimit[Branches]] = {}
        self._states, self._may_fail = 0, False

    @property
    def states(self) -> int:
        return self._states

    def situation(self, fight: Fight) -> Node:
        return self.node(Key(fight))

    def node(self, key: Key) -> Node:
        if (node := self._nodes.get(key)) is None:
            fight, ready, may_merge = key
            node = Node(
                fight, len(self._nodes), (*progress(fight), ready), self.grid.shape, ready=ready, may_merge=may_merge
            )
            self._nodes[key] = self.situations[key] = node
        return node

    def _branches(self, ready: int, may_merge: bool, fight: Fight) -> Branches:
        key = Key(fight, ready, may_merge)
        return Branches(key, self.grid, self.splitter, self._chooser, lambda to: self._worked_out(self.node(to)))

    def _worked_out(self, node: Node) -> Node:
        if node.options:
            return node
        kind = node.ready, node.may_merge
        shared = self._shared.setdefault(kind, FarFromTheLimit(partial(self._branches, *kind)))
        branches, near = shared.work_out(node.fight)
        node.shape, node.cells = branches.shape, branches.cells
        self._states += prod(node.shape)
        check_states(self._states)
        first, second = (list(dict.fromkeys(_own(line, who) for line in branches.by_line)) for who in (0, 1))
        node.lines = first, second
        legal_shape = np.broadcast_shapes(*(branch.legal.shape for branch in branches.by_line.values()))
        node.allowed = np.zeros((len(first), *legal_shape), bool), np.zeros((len(second), *legal_shape), bool)
        for line, branch in branches.by_line.items():
            place = first.index(_own(line, 0)), second.index(_own(line, 1))
            for allowed, at in zip(node.allowed, place, strict=True):
                allowed[at] |= branch.legal > 0
            steps = [
                Step(self.node(key._replace(fight=near(key.fight))), rounds, kernel)
                for (key, rounds), kernels in branch.kernels.items()
                for kernel in kernels
            ]
            node.options.append(self._option(node, place, branch, steps))
        return node

    def _option(self, node: Node, place: tuple[int, int], branch: Branch, steps: list[Step]) -> Option:
        self.budget.spend(0.1 + len(steps) / 20)
        exits = [Exit(*key, chances) for key, chances in branch.exits.items()]
        self._may_fail |= any(isinstance(one.end, TussleError) for one in exits)
        value = sum((payoff(end, node.fight) * chances for end, _, chances in exits), np.zeros((1, 1)))
        return Option(place, steps, exits, value)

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
            if (share := node.share(option) * 1.0).any():
                node.edges += (Edge(*step, None if (share == 1).all() else share) for step in option.steps)
                node.exits += (Exit(end, rounds, chances * share) for end, rounds, chances in option.exits)
