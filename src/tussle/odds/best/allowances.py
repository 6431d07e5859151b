"""What a fighter has left of a turn's allowance cannot matter once its turn is over, but would multiply situations."""

from functools import lru_cache

from tussle.engine import Fight
from tussle.language import statements, tree
from tussle.rulebook import Rulebook, all_nodes


@lru_cache(maxsize=8)
def _allowances(rulebook: Rulebook) -> list[str]:
    """The pools that refill each turn, and that only the costs of their owner's moves touch."""
    refilling = [name for name, pool in rulebook.pools.items() if pool.refills == "turn" and not pool.side]
    nodes = [node for _, node in all_nodes(rulebook)] if refilling else []
    named = {node.name for node in nodes if isinstance(node, tree.Attribute | tree.Call | statements.SetValue)}
    named |= {node.pool for node in nodes if isinstance(node, statements.ChangePool)}
    return [] if "can_use" in named else [name for name in refilling if name not in named]


def refilled_early(fight: Fight) -> Fight:
    fighters = list(fight.fighters)
    for name in _allowances(fight.setup.rulebook):
        for who, fighter in enumerate(fighters):
            if who not in fight.acting and (level := fighter.pools[name]).full not in (None, level.now):
                fighters[who] = fighter._replace(pools=fighter.pools.set(name, level._replace(now=level.full)))
    return fight.changed(fighters=tuple(fighters))
