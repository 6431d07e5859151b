"""Settled values can be wrong in one way: a lead is worth nothing where the other can keep the fight going for ever.

So this looks for cells that the one behind can stay in. If there are none, the values are the true ones.
"""

import numpy as np

from tussle.odds.best.nodes import SIGNS, TIE, Node, against, seen_by
from tussle.odds.best.solving.group import Group
from tussle.odds.vector.splitter import BoolArray

_A_LEAD = 10 * TIE
_NEAR_ENOUGH = 100 * TIE
_SURELY = 1 - 1e-13
_NOTHING = np.zeros((1, 1))


class _Stalls:
    def __init__(self, group: Group) -> None:
        self._group = group
        self.leads = {node: np.sign(node.value) * (np.abs(node.value) > _A_LEAD) for node in group.nodes}
        """Who leads in each cell that is not yet shown to lead on, as its sign."""
        self._replies: dict[tuple[Node, int], BoolArray] = {}

    def _leaving(self, node: Node) -> BoolArray:
        staying = node.table(lambda option: self._group.mean(option, self.leads.__getitem__, _NOTHING))
        self._group.budget.spend_on_cells(20_000 + 3 * staying.size)
        return np.asarray(staying * self.leads[node] < _SURELY)

    def _good_replies(self, node: Node, leader: int) -> BoolArray:
        """The lines of the one behind that lose nothing. Only those can be played for ever."""
        if len(node.lines[1 - leader]) == 1:
            return node.allowed[1 - leader]
        if (node, leader) not in self._replies:
            values = against(seen_by(1 - leader, self._group.table(node)), node.mixes[leader])
            good = values >= -SIGNS[leader] * node.value - _NEAR_ENOUGH
            self._replies[node, leader] = good & node.allowed[1 - leader]
        return self._replies[node, leader]

    def _press_on(self, node: Node, leader: int, leaves: BoolArray, stuck: BoolArray) -> BoolArray:
        """Has the leader play other lines that lose nothing, where those lead on. Gives those cells."""
        own, replies = node.mixes[leader], self._good_replies(node, leader)
        useful = (leaves & replies).any(axis=1)
        better = useful & self._group.safe_lines(node, leader)
        weights = better + own * (useful & (own > 0)).any(axis=0)
        freed: BoolArray = stuck & ((leaves & (weights > 0)[:, None]).any(axis=0) | ~replies).all(axis=0)
        node.set_mix(leader, freed, weights)
        return freed

    def _stays(self, node: Node, leader: int, leaves: BoolArray) -> BoolArray:
        """The good replies with which the fight surely stays in these cells."""
        left = (leaves & (node.mixes[leader] > 0)[:, None]).any(axis=0)
        return ~left & self._good_replies(node, leader)

    def clear(self, *, pressing: bool) -> bool:
        """Strikes out the cells that lead on to others. False if there is none."""
        found = False
        for node, leads in self.leads.items():
            if not leads.any():
                continue
            leaving = self._leaving(node)
            for leader, leaves in enumerate((leaving, leaving.swapaxes(0, 1))):
                led = leads == SIGNS[leader]
                stuck = led & self._stays(node, leader, leaves).any(axis=0)
                if pressing and len(node.lines[leader]) > 1 and stuck.any():
                    stuck &= ~self._press_on(node, leader, leaves, stuck)
                if (freed := led & ~stuck).any():
                    leads[freed], found = 0, True
        return found

    def stay(self) -> None:
        for node, leads in self.leads.items():
            leaving = self._leaving(node)
            for leader, leaves in enumerate((leaving, leaving.swapaxes(0, 1))):
                node.set_mix(1 - leader, leads == SIGNS[leader], self._stays(node, leader, leaves))


def break_stalls(group: Group) -> bool:
    """Has a leader press on where that costs nothing. Elsewhere the one behind stalls, and then this gives True."""
    stalls = _Stalls(group)
    for pressing in (False, True):
        while stalls.clear(pressing=pressing):
            pass
    if stuck := any(leads.any() for leads in stalls.leads.values()):
        stalls.stay()
    return stuck
