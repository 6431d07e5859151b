"""Finds the value of every cell, backwards from the endings.

Nodes that can come back to each other are a group, which is solved once all that it leads to are. Each pass over a
group looks one round further ahead, until its values settle.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import reduce

import numpy as np

from tussle.odds.best.nodes import TIE, Node, Option
from tussle.odds.best.solving.group import Group
from tussle.odds.best.solving.haste import hasten
from tussle.odds.best.solving.matrix import best_mixes
from tussle.odds.best.solving.stalling import break_stalls
from tussle.odds.budget import Budget
from tussle.odds.vector.splitter import Chances

_MOST_PASSES = 300


def _last_first(roots: Iterable[Node], onwards: Callable[[Node], Iterable[Node]], seen: set[Node]) -> list[Node]:
    """The nodes that are not yet `seen`, each after those that it leads to."""
    found, path = [], list[tuple[Node | None, Iterator[Node]]]([(None, iter(roots))])
    while path:
        if node := next((one for one in path[-1][1] if one not in seen), None):
            seen.add(node)
            path.append((node, iter(onwards(node))))
        elif done := path.pop()[0]:
            found.append(done)
    return found


def _unsolved(nodes: Iterable[Node]) -> Iterator[Node]:
    return (node for node in nodes if node.options and not node.solved)


def _to_solve(roots: Iterable[Node]) -> list[Node]:
    return _last_first(_unsolved(roots), lambda node: _unsolved(step.target for step in node.steps()), set())


def _merge_twins(nodes: Sequence[Node]) -> bool:
    """Leads all steps to one of the nodes that play alike. They differ only in what no longer matters."""
    first: dict[Hashable, Node] = {}
    twins: dict[Node, Node] = {}

    def redirect(node: Node) -> None:
        for option in node.options:
            option.steps = [
                step._replace(target=twins[step.target]) if step.target in twins else step for step in option.steps
            ]

    for node in nodes:
        redirect(node)
        if (twin := first.setdefault(node.outline(), node)) is not node:
            twins[node] = twin
    for node in nodes if twins else ():
        redirect(node)
    return bool(twins)


def _groups(roots: Sequence[Node]) -> list[list[Node]]:
    """Kosaraju's strongly connected parts, each after those that it leads to."""
    nodes, before = _to_solve(roots), None
    while len(nodes) != before and _merge_twins(nodes):
        nodes, before = _to_solve(roots), len(nodes)
    places = {node: place for place, node in enumerate(nodes)}
    sources: dict[Node, list[Node]] = {node: [] for node in nodes}
    for node in nodes:
        for target in _unsolved(step.target for step in node.steps()):
            sources[target].append(node)
    seen: set[Node] = set()
    groups = [_last_first([node], sources.__getitem__, seen) for node in reversed(nodes) if node not in seen]
    return [sorted(group, key=places.__getitem__) for group in reversed(groups)]


def _note(node: Node, value: Chances) -> float:
    """Stores a node's values, and gives the most that one has moved."""
    moved, node.value = float(np.abs(value - node.value).max()), value
    return moved


def _full_pass(group: Group) -> float:
    moved = 0.0
    for node in group.nodes:
        value, node.mixes = best_mixes(group.table(node), node.allowed, group.budget, node.urgent)
        moved = max(moved, _note(node, value))
    return moved


def _in_use(group: Group) -> dict[Node, list[Option]]:
    """The options that are best somewhere, in the nodes that those lead to. Most are never best."""
    options = {node: [one for one in node.options if node.is_secret or node.share(one).any()] for node in group.nodes}
    entered = {step.target for used in options.values() for option in used for step in option.steps}
    return {node: used for node, used in options.items() if node in entered}


def _quick_pass(group: Group, in_use: dict[Node, list[Option]]) -> float:
    moved = 0.0
    for node, options in in_use.items():
        if node.is_secret:
            value = best_mixes(group.table(node), node.allowed, group.budget)[0]
        else:
            value = reduce(np.minimum if len(node.lines[1]) > 1 else np.maximum, map(group.worth, options))
        moved = max(moved, _note(node, value))
    return moved


def _settles(group: Group) -> bool:
    passes = 0
    while passes < _MOST_PASSES:
        if _full_pass(group) <= TIE or not group.has_cycles:
            return True
        in_use = _in_use(group)
        for _ in range(min(passes + 4, _MOST_PASSES - passes)):
            passes += 1
            if _quick_pass(group, in_use) <= TIE / 2:
                break
    return False


def solve(roots: Sequence[Node], budget: Budget, *, hasty: bool) -> list[Node]:
    """Gives values and best play to all that these nodes lead to. Gives the nodes whose values rest on unknown ones."""
    groups = _groups(roots)
    for nodes in groups:
        for node in nodes:
            node.value, node.explored = np.zeros(node.shape), False
        group = Group(nodes, budget)
        if not _settles(group) or (group.has_cycles and break_stalls(group)):
            from tussle.odds.best.solving.long_fights import improve  # SciPy takes longer to load than most odds take.

            improve(group)
        if hasty:
            hasten(group)
        targets = {step.target for node in nodes for step in node.steps()}.difference(nodes)
        for node in nodes if all(target.solved for target in targets) else ():
            node.solved = True
    return [node for nodes in groups for node in nodes if not node.solved]
