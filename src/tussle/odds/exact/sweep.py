"""Carries chance through a duel's situations, round by round, until next to none is left."""

import heapq
from collections.abc import Callable, Iterable, Iterator

from tussle.errors import TussleError
from tussle.odds.exact.graph import Graph, Origin, Situation
from tussle.odds.exact.mass import Mass, added, moved, total, weighed
from tussle.odds.result import Tally

Watch = Callable[[Situation, Mass], None]
"""Is told of each visit to a situation."""
_NOTHING = 1e-18
_MOST_VISITS = 40
"""To each situation in one round. More means a free move that can be played for ever."""


class Sweep:
    def __init__(self, graph: Graph, origins: Iterable[Origin], tally: Tally, watch: Watch | None = None) -> None:
        self.graph, self.tally, self._watch = graph, tally, watch
        self._waiting: dict[tuple[int, Situation], Mass] = {}
        self._order: list[tuple[int, tuple[int, ...], int, Situation]] = []
        width = max(graph.shape)
        self._cells = {True: 2_000 + 0.3 * width**2, False: 2_000 + (0.6 + width / 50) * width**2}
        """The work of one kernel, by whether the healths are still apart."""
        for origin in origins:
            self._put(*origin)

    def unfinished(self) -> Iterator[tuple[int, Situation, Mass]]:
        return ((number, situation, mass) for (number, situation), mass in self._waiting.items())

    def _put(self, number: int, situation: Situation, mass: Mass) -> None:
        key = number, situation
        if (there := self._waiting.get(key)) is None:
            self._waiting[key] = mass
            heapq.heappush(self._order, (number, situation.order, situation.number, situation))
        else:
            self._waiting[key] = added(there, mass)

    def _play_round(self) -> bool:
        """Carries the mass through one round. False if the round never ends."""
        order, waiting, tally, work = self._order, self._waiting, self.tally, 0.0
        number, visits = order[0][0], 0
        while order and order[0][0] == number:
            if (visits := visits + 1) > _MOST_VISITS * len(self.graph.situations):
                return False
            situation = heapq.heappop(order)[-1]
            mass = waiting.pop((number, situation))
            if not situation.explored:
                if total(mass) < _NOTHING:
                    continue
                self.graph.explore(situation)
            if self._watch:
                self._watch(situation, mass)
            for end, rounds, chances in situation.exits:
                if chance := weighed(mass, chances):
                    if isinstance(end, TussleError):
                        raise end
                    tally.add(end, number + rounds, chance)
            for target, rounds, kernel, share in situation.edges:
                self._put(number + rounds, target, moved(mass, kernel, share))
            work += (len(situation.edges) + len(situation.exits)) * self._cells[type(mass) is tuple]
        self.graph.budget.spend_on_cells(work)
        return True

    def run(self, rounds: int, until_finished: float) -> bool:
        """Plays up to so many rounds. False if that much of the mass has not finished by then."""
        for _ in range(rounds):
            if not self._order or self.tally.finished >= until_finished:
                return True
            if not self._play_round():
                break
        return False
