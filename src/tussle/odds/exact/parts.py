"""Takes a position apart, and finds out which of its parts the engine reads.

The parts are the order, the queue, and each fighter's cooldowns, uses, pools and effects. The rest is the frame, which
also says which effects there are, but not their times and values.
"""

from collections.abc import Hashable, Iterable
from itertools import islice
from operator import attrgetter
from typing import Any

from immutabledict import immutabledict

from tussle.engine import ActiveEffect, Fight, Fighter

# A duel's sheets never change.
_framed = attrgetter(
    *(name for name in Fighter._fields if name not in ("sheet", "cooldowns", "uses", "pools", "effects"))
)


def parts_of(fight: Fight) -> list[Any]:
    parts: list[Any] = [fight.order, fight.queue]
    for fighter in fight.fighters:
        parts += fighter.cooldowns, fighter.uses, *fighter.pools.values(), *fighter.effects
    return parts


def with_parts(fight: Fight, parts: Iterable[Any]) -> Fight:
    """The position with the same frame and these parts."""
    each = iter(parts)
    order, queue = next(each), next(each)
    fighters = tuple(
        fighter._replace(
            cooldowns=next(each),
            uses=next(each),
            pools=immutabledict(zip(fighter.pools, each, strict=False)),
            effects=tuple(islice(each, len(fighter.effects))),
        )
        for fighter in fight.fighters
    )
    return fight.changed(order=order, queue=queue, fighters=fighters)


def pool_places(fight: Fight, pool: str | None) -> dict[int, int]:
    """The places of this pool's levels among the parts, each with its fighter."""
    found, place = {}, 2
    for who, fighter in enumerate(fight.fighters):
        found |= {at: who for at, name in enumerate(fighter.pools, place + 2) if name == pool}
        place += 2 + len(fighter.pools) + len(fighter.effects)
    return found


def frame_of(fight: Fight) -> Hashable:
    """What is equal for positions that differ only in their parts."""
    fighters = [
        (*_framed(fighter), *[(effect.name, effect.copy, effect.source) for effect in fighter.effects])
        for fighter in fight.fighters
    ]
    return fight.changed(order=(), queue=(), fighters=()), *fighters


class Watched:
    """Stands in for a part, and notes its place when it is read. A use that is not defined here fails loudly."""

    def __init__(self, part: Any, place: int, read: list[int]) -> None:
        self._part, self.place, self._read = part, place, read
        if type(part) is ActiveEffect:
            self.name, self.copy, self.source = part[:3]

    def _look(self) -> Any:
        if self.place not in self._read:
            self._read.append(self.place)
        return self._part

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = getattr(self._look(), name)
        return value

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
