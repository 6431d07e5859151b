"""Shortens a sweep's way, as situations are explored. It changes no chance."""

from collections import defaultdict
from collections.abc import Hashable

from tussle.odds.exact.graph import Edge, Situation
from tussle.odds.exact.kernels import Kernel
from tussle.odds.exact.products import Products
from tussle.odds.exact.transitions import Exit


class Simplifier:
    """An edge to a situation that can only end becomes exits. Of situations that lead on alike, edges go to one."""

    def __init__(self, products: Products) -> None:
        self._products = products
        self._sources: dict[Situation, list[Situation]] = defaultdict(list)
        self._alike: dict[Hashable, Situation] = {}
        self._replaced: dict[Situation, Situation | None] = {}
        """By its twin, or by None for its exits."""

    def _bypass(self, situation: Situation) -> None:
        products, replaced = self._products, self._replaced
        exits = defaultdict(list, {(end, rounds): [chances] for end, rounds, chances in situation.exits})
        edges: dict[tuple[Situation, int], list[Kernel]] = defaultdict(list)
        for target, so_far, kernel, _ in situation.edges:
            last = target
            while twin := replaced.get(last):
                last = twin
            if last in replaced:
                for end, rounds, chances in last.exits:
                    exits[end, so_far + rounds].append(products.before(chances, kernel))
                continue
            edges[last, so_far].append(kernel)
            if last is not target:
                self._sources[last].append(situation)
        situation.edges = [Edge(*key, kernel) for key, kernels in edges.items() for kernel in products.merged(kernels)]
        situation.exits = [Exit(*key, products.total(arrays)) for key, arrays in exits.items()]

    def add(self, explored: Situation) -> None:
        replaced, due = self._replaced, [explored]
        for edge in explored.edges:
            self._sources[edge.target].append(explored)
        for situation in due:
            stale = [edge for edge in situation.edges if edge.target in replaced]
            if situation in replaced or not (stale or situation is explored):
                continue
            if stale:
                self._bypass(situation)
            if situation.edges:
                ways = [(to, rounds, id(kernel)) for to, rounds, kernel, _ in situation.edges]
                ends = [(end, rounds, id(chances)) for end, rounds, chances in situation.exits]
                twin = self._alike.setdefault((situation.order, *ways, *ends), situation)
                while later := replaced.get(twin):
                    twin = later
                if twin is situation:
                    continue
            replaced[situation] = twin if situation.edges else None
            due += self._sources.pop(situation, ())
