"""Finds which pairs of builds fight the same duel but for their healths, and has each such duel solved once."""

from collections.abc import Iterator, Sequence
from functools import partial
from graphlib import TopologicalSorter
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from tussle.engine import Fight
from tussle.odds.balance.pool import Experiment, runner
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.builds.backward import FAILS, Node, Plan, cost, differs, solve
from tussle.odds.builds.means import SOLVING, Means
from tussle.odds.builds.pairings import Pairings
from tussle.odds.builds.steps import CELL, Steps
from tussle.odds.exact.limit import FarFromTheLimit
from tussle.odds.start import Start
from tussle.odds.vector.splitter import IntArray
from tussle.rulebook import Sheet

_MOST_SITUATIONS, _MOST_ACTIONS = 5_000, 400
"""In one duel. Past these, most are never reached, and following each duel forwards is quicker."""
_SHARE_FOR_PLAYING = 0.25
_WORK_FOR_ANY_DUEL = 0.5
"""For its memory, and for the chance that it is too long to be solved with others."""
_WORK_IN_A_TASK = 1_000


class _Budget(Budget):
    def spend_on_memory(self, cells: int) -> None:
        """This budget is larger than any other, so memory is dearer: all of it buys about 1 GB."""
        super().spend_on_memory(5 * cells)


class _Family(NamedTuple):
    """Pairs of builds whose duels have one outline."""

    ones: IntArray
    others: IntArray
    played: list[Fight]
    """The situation whose step each column is. Those that differ only in how far off the limit is have one."""
    nodes: list[Node]


class _Played(NamedTuple):
    column: int
    targets: list[Fight]
    used: int


class _MixedError(Exception):
    """Raised with each pair's outline, where they differ."""


def _walk(steps: Steps, ones: IntArray, others: IntArray) -> _Family:
    family = _Family(ones, others, [], [])

    def play(situation: Fight) -> _Played:
        taken = steps.of(situation, ones, others)
        if np.ptp(outlines := np.array(steps.outline_of, np.int32)[taken]):
            raise _MixedError(outlines)
        family.played.append(situation)
        edges, used = steps.outlines[outlines[0]]
        return _Played(len(family.played) - 1, [steps.situations[target] for target, _, _ in edges], used)

    limit, numbers, found = FarFromTheLimit(play), {steps.opening: 0}, [steps.opening]
    for situation in found:
        if len(found) > _MOST_SITUATIONS or len(family.played) > _MOST_ACTIONS:
            raise TooBigError("it has too many situations")
        played, near = limit.work_out(situation)
        steps.budget.spend(len(played.targets) / 20)
        targets = [near(target) for target in played.targets]
        for target in targets:
            if numbers.setdefault(target, len(found)) == len(found):
                found.append(target)
        family.nodes.append(Node(played.column, [numbers[target] for target in targets]))
    return family


def _families(steps: Steps, builds: IntArray) -> Iterator[_Family]:
    builds = builds.astype(np.int16)
    pending = [(builds.repeat(len(builds)), np.tile(builds, len(builds)))]
    while pending:
        ones, others = pending.pop()
        try:
            yield _walk(steps, ones, others)
        except _MixedError as mixed:
            (outlines,) = mixed.args
            parts = (outlines == outline for outline in np.flatnonzero(np.bincount(outlines)))
            pending += ((ones[part], others[part]) for part in parts)


def _plan(family: _Family) -> tuple[Plan, list[Fight]]:
    """The order to solve in, and the situations played, by the columns of that plan."""
    nodes = family.nodes
    edges = np.array([(at, target) for at, node in enumerate(nodes) for target in (at, *node.targets)]).T
    labels = csgraph.connected_components(sparse.coo_array((np.ones(edges.shape[1]), edges)), connection="strong")[1]
    sorter = TopologicalSorter[int]()
    for own, later in labels[edges].T:
        sorter.add(own, *{later} - {own})
    groups = [np.flatnonzero(labels == label).tolist() for label in sorter.static_order()]
    columns = {old: new for new, old in enumerate(dict.fromkeys(nodes[at].column for group in groups for at in group))}
    plan = [{at: Node(columns[nodes[at].column], nodes[at].targets) for at in group} for group in groups]
    return plan, [family.played[old] for old in columns]


class _Duels:
    """A family's different duels, and the healths that each is started from."""

    def __init__(self, steps: Steps, family: _Family) -> None:
        self._steps, (self.ones, self.others) = steps, family[:2]
        self._plan, played = _plan(family)
        cells, width = np.array([build[CELL] for build in steps.facts.builds]), steps.grid.shape[0]
        # A pair's key is its steps as the digits of one number, so that sorting puts like duels side by side.
        keys = np.zeros(len(self.ones), np.int64)
        for situation in played:
            if (int(keys.max()) + 1) * len(steps.steps) * width**2 >> 62:
                keys = np.unique(keys, return_inverse=True)[1]
            keys = keys * len(steps.steps) + steps.of(situation, self.ones, self.others)
        keys = (keys * width + cells[self.ones]) * width + cells[self.others]
        keys, self.answer_of = np.unique(keys, return_inverse=True)
        new, pairs = np.diff(keys // width**2, prepend=-1) > 0, np.zeros(len(keys), np.int64)
        pairs[self.answer_of] = np.arange(len(self.ones))
        self._asked = np.array((new.cumsum() - 1, keys // width % width, keys % width))
        pair = self.ones[pairs[new]], self.others[pairs[new]]
        steps.budget.spend_on_memory(len(pair[0]) * len(played) // 2)
        self.duels = np.column_stack([steps.of(situation, *pair) for situation in played])
        solves, columns, self.work = differs(self.duels).sum(axis=0), 0, _WORK_FOR_ANY_DUEL * len(self.duels)
        for group in self._plan:
            columns = max(columns, *(node.column for node in group.values()))
            work, shared = cost(group, width)
            self.work += work * int(solves[columns] if shared else len(self.duels))

    def experiments(self) -> Iterator[Experiment]:
        size = max(1, int(len(self.duels) * _WORK_IN_A_TASK / self.work))
        for start in range(0, len(self.duels), size):
            numbers, duels = np.unique(self.duels[start : start + size], return_inverse=True)
            asked = self._asked[:, slice(*np.searchsorted(self._asked[0], (start, start + size)))] - [[start], [0], [0]]
            steps = [self._steps.steps[number] for number in numbers]
            yield Experiment("some builds", partial(solve, self._plan, steps, duels, asked))


def solved_together(start: Start, sheets: Sequence[Sheet], means: Means) -> Pairings:
    """Raises TooBigError where the duels are better solved one by one."""
    plays = count(1)
    budget = _Budget(means.work * _SHARE_FOR_PLAYING)
    steps = Steps(start, sheets, budget, lambda: means.progress("Playing the actions that differ", next(plays), 0))
    read = None
    while read != steps.read:  # One build stands for its kind only as long as nothing else about it is read.
        read = set(steps.read)
        builds, kinds = steps.facts.kinds(read)
        means.check_kinds(len(builds))
        families = list(_families(steps, builds))
    found = [_Duels(steps, family) for family in families]
    means.check_work(sum(len(one.duels) for one in found), budget.spent + sum(one.work for one in found))
    experiments, done = [list(one.experiments()) for one in found], count(1)
    tasks = sum(map(len, experiments))
    with runner(min(means.cores, tasks), lambda: means.progress(SOLVING, next(done), tasks)) as run:
        results = iter(run([experiment for own in experiments for experiment in own]))
    values = np.zeros((FAILS + 1, len(builds), len(builds)))
    for one, own in zip(found, experiments, strict=True):
        answers, pairs = np.concatenate([next(results) for _ in own]), (kinds[one.ones], kinds[one.others])
        for layer, column in zip(values, answers.T, strict=True):
            if column.any():
                layer[pairs] = column[one.answer_of]
    return Pairings(kinds, *values)
