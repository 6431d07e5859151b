"""Carries chance through a duel's situations, round by round, until next to none is left."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from tussle.errors import TussleError
from tussle.odds.exact.graph import Graph, Origin, Situation
from tussle.odds.exact.mass import Mass, added, moved, total, weighed
from tussle.odds.exact.simplify import Simplifier
from tussle.odds.result import Tally

Watch = Callable[[Situation, Mass], None]
"""Is told of each visit to a situation."""
_NOTHING = 1e-18
_MOST_VISITS = 40
"""To each situation in one round. More means a free move that can be played for ever."""


class Sweep:
    def __init__(self, graph: Graph, origins: Iterable[Origin], tally: Tally, watch: Watch | None = None) -> None:
        self.graph, self.tally, self._watch = graph, tally, watch
        self._waiting: dict[tuple[int, tuple[int, ...]], dict[Situation, Mass]] = defaultdict(dict)
        """By round, and by how far into it."""
        width = max(graph.shape)
        self._cells = {True: 2_000 + 0.3 * width**2, False: 2_000 + (0.6 + width / 50) * width**2}
        """The work of one kernel, by whether the healths are still apart."""
        for number, situation, mass in origins:
            group = self._waiting[number, situation.order]
            group[situation] = added(group.get(situation), mass)

    def unfinished(self) -> Iterator[tuple[int, Situation, Mass]]:
        return ((key[0], *one) for key, group in self._waiting.items() for one in group.items())

    @cached_property
    def _simplifier(self) -> Simplifier:
        return Simplifier(self.graph.products)

    def _explore(self, situation: Situation) -> None:
        self.graph.explore(situation)
        if self.graph.is_large and not self.graph.has_choices:
            self._simplifier.add(situation)

    def _play_round(self) -> bool:
        """Carries the mass through one round. False if the round never ends."""
        waiting, tally, work = self._waiting, self.tally, 0.0
        number, visits = min(waiting)[0], 0
        while waiting and (key := min(waiting))[0] == number:
            if (visits := visits + len(waiting[key])) > _MOST_VISITS * len(self.graph.situations):
                return False
            for situation, mass in waiting.pop(key).items():
                if not situation.explored:
                    if total(mass) < _NOTHING:
                        continue
                    self._explore(situation)
                if self._watch:
                    self._watch(situation, mass)
                for end, rounds, chances in situation.exits:
                    if chance := weighed(mass, chances):
                        if isinstance(end, TussleError):
                            raise end
                        tally.add(end, number + rounds, chance)
                for target, rounds, kernel, share in situation.edges:
                    group = waiting[number + rounds, target.order]
                    group[target] = added(group.get(target), moved(mass, kernel, share))
                work += (len(situation.edges) + len(situation.exits)) * self._cells[type(mass) is tuple]
        self.graph.budget.spend_on_cells(work)
        return True

    def run(self, rounds: int, until_finished: float) -> bool:
        """Plays up to so many rounds. False if that much of the mass has not finished by then."""
        for _ in range(rounds):
            if not self._waiting or self.tally.finished >= until_finished:
                return True
            if not self._play_round():
                break
        return False
