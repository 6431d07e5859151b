"""Takes a position apart, and finds out what the engine reads of its parts.

The parts are the order, the queue, and each fighter's cooldowns, uses, effects and pools. The rest is the frame.
"""

from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter, contains
from typing import Any, Self

from immutabledict import immutabledict

from tussle.engine import ActiveEffect, Fight, Fighter, stops_counting, topics_of
from tussle.odds.vector.playing import settled_effects
from tussle.rulebook import Rulebook

# A duel's sheets never change.
_framed = attrgetter(
    *(name for name in Fighter._fields if name not in ("sheet", "cooldowns", "uses", "effects", "pools"))
)


def parts_of(fight: Fight) -> list[Any]:
    parts: list[Any] = [fight.order, fight.queue]
    for fighter in fight.fighters:
        parts += fighter.cooldowns, fighter.uses, fighter.effects, *fighter.pools.values()
    return parts


def with_parts(fight: Fight, parts: Iterable[Any]) -> Fight:
    """The position with the same frame and these parts."""
    each = iter(parts)
    order, queue = next(each), next(each)
    fighters = [
        fighter._replace(
            cooldowns=next(each),
            uses=next(each),
            effects=next(each),
            pools=immutabledict(zip(fighter.pools, each, strict=False)),
        )
        for fighter in fight.fighters
    ]
    return fight.changed(order=order, queue=queue, fighters=tuple(fighters))


def frame_of(fight: Fight) -> Hashable:
    """What is equal for positions that differ only in their parts."""
    return fight.changed(order=(), queue=(), fighters=()), *map(_framed, fight.fighters)


class Store:
    """Numbers parts, and what is made of them, so that a position is a frame and a few numbers."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.parts: list[Any] = []
        self._numbers: dict[Hashable, int] = {}
        self.whole = View(self, lambda number: number)
        self.topics = {name: topics_of(name, effect) for name, effect in rulebook.effects.items()}
        self.all_topics = frozenset[Hashable]().union(*self.topics.values())

    def number(self, part: object) -> int:
        number = self._numbers.setdefault((type(part), part), len(self.parts))
        if number == len(self.parts):
            self.parts.append(part)
        return number


class View(dict[int, int]):
    """What some functions, one after the other, make of each part. Both are given by number."""

    def __init__(self, store: Store, work: Callable[[int], int]) -> None:
        self.store, self._work = store, work
        self._later: dict[Hashable, View] = {}

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]

    def __missing__(self, number: int) -> int:
        return self.setdefault(number, self._work(number))

    def then(self, work: Callable[..., object], *arguments: Hashable) -> "View":
        if (view := self._later.get(key := (work, arguments))) is None:
            store = self.store
            view = self._later[key] = View(store, lambda part: store.number(work(store.parts[self[part]], *arguments)))
        return view


Reads = dict[tuple[int, int], View]
"""The views that have been read, in order, each under its place and its identity."""


class Watched:
    """Stands in for a view of the part at some place, and notes when it is read. Any other use fails loudly."""

    def __init__(self, part: Any, place: int, view: View, reads: Reads) -> None:
        self._part, self.place, self.view, self._reads = part, place, view, reads

    def _look(self) -> Any:
        self._reads[self.place, id(self.view)] = self.view
        return self._part

    def then(self, work: Callable[..., object], *arguments: Hashable) -> Self:
        return type(self)(work(self._part, *arguments), self.place, self.view.then(work, *arguments), self._reads)

    def set(self, key: str, value: int) -> Self:
        return self.then(immutabledict.set, key, value)

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = getattr(self._look(), name)
        return value

    def __contains__(self, key: Hashable) -> bool:
        return bool(self.then(contains, key)._look())

    def __getitem__(self, key: Any) -> Any:
        return self._look()[key]

    def __iter__(self) -> Any:
        return iter(self._look())

    def __len__(self) -> int:
        return len(self._look())

    def __eq__(self, other: object) -> bool:
        return bool(self._look() == other)

    def __hash__(self) -> int:
        return hash(self._look())


def _about(effects: tuple[ActiveEffect, ...], store: Store, topics: tuple[Any, ...]) -> tuple[tuple[Any, ...], ...]:
    """The name, copy and source of each effect that has one of the topics."""
    if topics and type(topics[0]) is frozenset:
        return tuple([active[:3] for active in effects if stops_counting(active, topics[0])])
    return tuple([active[:3] for active in effects if not topics or not store.topics[active.name].isdisjoint(topics)])


def _one(effects: tuple[ActiveEffect, ...], name: str, copy: int) -> ActiveEffect:
    return next(active for active in effects if active.name == name and active.copy == copy)


class WatchedEffects(Watched):
    """A fighter's effects. A search reads only which of them it finds, until their times or values are looked at."""

    def about(self, topics: tuple[Hashable, ...]) -> tuple[Watched, ...]:
        store, found = self.view.store, []
        if topics and type(topics[0]) is not frozenset and store.all_topics.isdisjoint(topics):
            return ()
        for name, copy, source in Watched.then(self, _about, store, topics)._look():
            active = Watched(_one(self._part, name, copy), self.place, self.view.then(_one, name, copy), self._reads)
            active.__dict__.update(name=name, copy=copy, source=source)
            found.append(active)
        return tuple(found)

    def then(self, work: Callable[..., object], *arguments: Hashable) -> Self:
        # An effect that lands may hold a number for each case.
        plain = (settled_effects((one,))[0] if type(one) is ActiveEffect else one for one in arguments)
        return super().then(work, *plain)

    def __len__(self) -> int:
        return 0  # Effects are counted only to charge for work.

    def __bool__(self) -> bool:
        return True  # Else a search would be skipped.
