"""Takes a position apart into a situation, which many fights can share, and the numbers that are each fight's own.

The numbers are the pools, the waiting attacks, and labels for the parts that the next action is unlikely to read, such
as the effects of the fallen. If it does read one, the fights are split by it, so the guess decides only the speed.
"""

from collections.abc import Callable, Hashable
from itertools import starmap
from typing import Any

from immutabledict import immutabledict

from tussle.engine import Fight, Level, Question
from tussle.odds.vector.number import Vector
from tussle.odds.vector.playing import settled_effects, settled_value
from tussle.odds.vector.splitter import IntArray, Splitter

_TAKEN = 0.5j
"""Marks the place of what was taken out. No formula can come to it."""


class _Unread:
    """Stands in for a part that differs between the fights of a group."""

    def __init__(self, splitter: Splitter[Any], labels: IntArray, parts: list[Any]) -> None:
        self._splitter, self.labels, self._parts = splitter, labels, parts

    def read(self) -> Any:
        return self._parts[self._splitter.settle(self.labels)]

    def about(self, topics: object) -> Any:
        """For the engine's search through effects, which may be given more than it is after."""
        return self.read()

    def then(self, change: Callable[..., Any], *arguments: Hashable) -> Any:
        return change(self.read(), *arguments)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.read(), name)

    def __getitem__(self, key: Any) -> Any:
        return self.read()[key]

    def __contains__(self, item: object) -> bool:
        return item in self.read()

    def __iter__(self) -> Any:
        return iter(self.read())

    def __bool__(self) -> bool:
        return bool(self.read())

    def __len__(self) -> int:
        """That of the first fight's part. The engine asks only in order to count its work."""
        return len(self._parts[self.labels[0]])


def _read(part: Any) -> Any:
    return part.read() if type(part) is _Unread else part


class Situations:
    def __init__(self, splitter: Splitter[Any], fight: Fight) -> None:
        self._splitter, rulebook = splitter, fight.setup.rulebook
        self._parts: list[Any] = []
        self._labels: dict[Hashable, int] = {}
        self._has_cooldowns = any(move.cooldown for move in rulebook.moves.values())
        self._reorders = rulebook.fight.reorder == "round"

    def _label(self, part: Any) -> int | IntArray:
        if type(part) is _Unread:
            return part.labels
        if (label := self._labels.setdefault(part, len(self._parts))) == len(self._parts):
            self._parts.append(part)
        return label

    def take_apart(self, fight: Fight) -> tuple[Fight, list[int | IntArray]]:
        """The situation, which is fit only to be compared and put together, and the numbers in each case."""
        taken: list[int | IntArray] = []

        def number(value: Any) -> Any:
            if type(value) is not Vector or value.bottom != 1:
                value = settled_value(value)
            if type(value) not in (int, Vector):
                return value
            taken.append(value if type(value) is int else value.tops)
            return _TAKEN

        def part(value: Any, unlikely: bool) -> Any:
            if not unlikely:
                return _read(value)
            taken.append(self._label(value))
            return _TAKEN

        def emptied(who: int, one: Any) -> Any:
            fallen = one.state != "standing"
            effects = one.effects if fallen and type(one.effects) is _Unread else settled_effects(_read(one.effects))
            # Tuples in place of tables, since they are quicker to make and to compare.
            return one._replace(
                pools=tuple([(name, number(at.now), settled_value(at[1:])) for name, at in one.pools.items()]),
                questions=tuple([(q[:2], *[(key, number(n)) for key, n in q.values.items()]) for q in one.questions]),
                effects=part(effects, fallen),
                uses=part(one.uses, fallen),
                cooldowns=part(one.cooldowns, self._has_cooldowns and who not in fight.acting),
            )

        fighters = tuple(starmap(emptied, enumerate(fight.fighters)))
        return fight.changed(fighters=fighters, order=part(fight.order, self._reorders and fight.in_round)), taken

    def put_together(self, situation: Fight, table: IntArray) -> Fight:
        """The position of all the fights in the table, which has a row for each number that was taken out."""
        if table.shape[1] == 1:
            lows = highs = table[:, 0].tolist()
        else:
            lows, highs = table.min(axis=1).tolist(), table.max(axis=1).tolist()
        rows = iter(range(len(table)))

        def number(value: Any) -> Any:
            if value is not _TAKEN:
                return value
            low, high = lows[row := next(rows)], highs[row]
            return low if low == high else Vector(self._splitter, table[row], 1, max(-low, high))

        def part(value: Any) -> Any:
            if value is not _TAKEN:
                return value
            low = lows[row := next(rows)]
            return self._parts[low] if low == highs[row] else _Unread(self._splitter, table[row], self._parts)

        def filled(one: Any) -> Any:
            return one._replace(
                pools=immutabledict({name: Level(number(now), *rest) for name, now, rest in one.pools}),
                questions=tuple([asked(asker, move, values) for (asker, move), *values in one.questions]),
                effects=part(one.effects),
                uses=part(one.uses),
                cooldowns=part(one.cooldowns),
            )

        def asked(asker: int | None, move: str | None, values: Any) -> Question:
            return Question(asker, move, immutabledict({key: number(n) for key, n in values}))

        return situation.changed(fighters=tuple(map(filled, situation.fighters)), order=part(situation.order))
