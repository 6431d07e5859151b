"""An attack that waits for its answer, for all of its amounts at once.

The defender sees the amount before it chooses. So its side of the grid is repeated, once for each amount.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from tussle.engine import Fight
from tussle.odds.vector.number import Vector
from tussle.odds.vector.splitter import Chances, IntArray, Splitter


class Amounts(NamedTuple):
    """Stands in a situation for a number that waits for this fighter."""

    who: int
    tops: tuple[int, ...]
    bottom: int

    def along(self, places: IntArray) -> IntArray:
        """Lays a number for each amount and health along the defender's side of the grid."""
        return places.reshape((1, -1) if self.who else (-1, 1))

    def healths(self, width: int) -> IntArray:
        return self.along(np.tile(np.arange(width), len(self.tops)))

    def vector(self, splitter: Splitter[Any], width: int) -> Vector:
        return Vector(splitter, self.along(np.repeat(self.tops, width)), self.bottom, max(map(abs, self.tops)))

    def places(self, number: Vector, healths: IntArray, width: int) -> IntArray:
        return np.searchsorted(self.tops, number.tops) * width + healths


def _waiting_values(fight: Fight) -> Iterable[tuple[int, Any]]:
    fighters = enumerate(fight.fighters)
    return ((who, value) for who, one in fighters for question in one.questions for value in question.values.values())


def amounts_in(situation: Fight) -> Amounts | None:
    return next((value for _, value in _waiting_values(situation) if type(value) is Amounts), None)


def first_vector(fight: Fight) -> tuple[Vector, Amounts] | None:
    """The first waiting number that differs between cases. Any others make situations of their own."""
    for who, value in _waiting_values(fight):
        if type(value) is Vector:
            return value, Amounts(who, tuple(sorted(set(value.tops.ravel().tolist()))), value.bottom)
    return None


def equal_places(arrays: Iterable[Chances], count: int) -> tuple[IntArray, IntArray]:
    """Finds the rows that are equal in all arrays. Gives one of each kind, and the kind of each.

    Most of them are: 12 damage to 30 health leaves what 7 damage to 25 does.
    """
    random, prints = np.random.default_rng(0), np.zeros((count, 2))
    for array in arrays:
        prints += array.dot(random.random((array.shape[1], 2)))
    _, kept, kinds = np.unique(prints.view(complex).ravel(), return_index=True, return_inverse=True)
    return kept, kinds
