"""The cases of a sample: fights in the same situation, each with dice of its own. An array has a place for each."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple, Self

import numpy as np

from tussle.language import Handful
from tussle.odds.budget import Budget
from tussle.odds.vector.splitter import BoolArray, IntArray

_FACES_AT_ONCE = 1_000_000
_FEW = 200


def _draw_dice(rng: np.random.Generator, throw: Handful, shape: tuple[int, ...]) -> IntArray:
    """What each die comes to. One that explodes is some highest faces, and then one of the others."""
    # `rng.integers` takes three times as long for a small group.
    faces = (rng.random(shape) * (throw.sides - throw.explodes)).astype(np.int64) + 1
    last, top = (np.array(throw.scores)[faces - 1], throw.scores[-1]) if throw.scores else (faces, throw.sides)
    return last + top * (rng.geometric(1 - 1 / throw.sides, shape) - 1) if throw.explodes else last


def draw_totals(rng: np.random.Generator, throw: Handful, count: int) -> IntArray:
    dice, kept = throw.dice, throw.kept
    if dice == 1 and kept:
        return _draw_dice(rng, throw, (count,))
    totals, at_once = [], max(1, _FACES_AT_ONCE // dice)
    for done in range(0, count, at_once):
        faces = _draw_dice(rng, throw, (min(at_once, count - done), dice))
        if kept < dice:
            faces.sort()
            faces = faces[:, :kept] if throw.keep_lowest else faces[:, dice - kept :]
        totals.append(faces.sum(axis=1))
    return np.concatenate(totals)


class PlainDice:
    """For one fight at a time, where a call to NumPy costs more than the rule that rolls."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._random = Random(int(rng.integers(2**63))).random

    def face(self, number: int, sides: int, whose: str | None) -> int:
        return int(self._random() * sides) + 1

    def close(self, rolled: int) -> None:
        """Any number of dice may be rolled."""


class SampledCases(NamedTuple):
    rng: np.random.Generator
    among: BoolArray

    def where(self, holds: BoolArray) -> Self | None:
        among = self.among & holds
        return type(self)(self.rng, among) if np.count_nonzero(among) else None

    def values(self, numbers: IntArray) -> Iterable[int]:
        found = numbers[self.among]
        return sorted(set(found.tolist())) if found.size < _FEW else map(int, np.unique(found))

    def roll(self, throw: Handful, budget: Budget) -> tuple[Self, IntArray]:
        budget.spend_on_cells(5 * throw.dice * self.among.size)
        return self, draw_totals(self.rng, throw, self.among.size)

    def without(self, repeated: BoolArray, throws: int) -> Self:
        """Changes nothing, since a sample simply rolls again."""
        return self
