"""Takes out of a position what can no longer matter, and would only multiply situations."""

from functools import lru_cache
from math import inf

from tussle.engine import Fight
from tussle.language import Number, is_number, statements, tree
from tussle.rulebook import Rulebook, all_nodes

_LATE = -1
"""Stands for every round from which no rule can tell one round from the next."""


@lru_cache(maxsize=8)
def _allowances(rulebook: Rulebook) -> list[str]:
    """The pools that refill each turn, and that only the costs of their owner's moves touch."""
    refilling = [name for name, pool in rulebook.pools.items() if pool.refills == "turn" and not pool.side]
    nodes = [node for _, node in all_nodes(rulebook)] if refilling else []
    named = {node.name for node in nodes if isinstance(node, tree.Attribute | tree.Call | statements.SetValue)}
    named |= {node.pool for node in nodes if isinstance(node, statements.ChangePool)}
    return [] if "can_use" in named else [name for name in refilling if name not in named]


@lru_cache(maxsize=8)
def _unread_starts(rulebook: Rulebook) -> list[str]:
    """The pools with a top whose start cannot matter. It differs between positions where it is rolled."""
    if any(isinstance(node, tree.Attribute) and node.name == "start" for _, node in all_nodes(rulebook)):
        return []
    return [name for name, pool in rulebook.pools.items() if pool.start and pool.full]


def _is_the_round(node: object) -> bool:
    return isinstance(node, tree.Name) and node.name == "round"


@lru_cache(maxsize=8)
def _last_telling_round(rulebook: Rulebook) -> Number | float:
    """The highest number that rules compare the round with, if that is all that they do with it."""
    nodes = [node for _, node in all_nodes(rulebook)]
    numbers = [
        other.value
        for node in nodes
        if isinstance(node, tree.Compare)
        for one, other in ((node.left, node.right), (node.right, node.left))
        if _is_the_round(one) and isinstance(other, tree.Constant) and is_number(other.value)
    ]
    return max(numbers, default=0) if len(numbers) == sum(map(_is_the_round, nodes)) else inf


def without_the_past(fight: Fight) -> Fight:
    """Refills the allowance of a turn that is over, and drops the starts and the count of rounds that no rule needs."""
    rulebook, fighters = fight.setup.rulebook, list(fight.fighters)
    for name in _allowances(rulebook):
        for who, fighter in enumerate(fighters):
            if who not in fight.acting and (level := fighter.pools[name]).full not in (None, level.now):
                fighters[who] = fighter._replace(pools=fighter.pools.set(name, level._replace(now=level.full)))
    for name in _unread_starts(rulebook):
        fighters = [one._replace(pools=one.pools.set(name, one.pools[name]._replace(start=0))) for one in fighters]
    is_late = fight.counted_round and fight.round > _last_telling_round(rulebook)
    return fight.changed(fighters=tuple(fighters), counted_round=_LATE if is_late else fight.counted_round)
