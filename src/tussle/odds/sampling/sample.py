"""Plays many fights with seeded dice. Those that differ only in their numbers are played as one."""

import hashlib
import heapq
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from tussle import limits
from tussle.engine import Fight
from tussle.language import Number, Value
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.result import Odds, Tally, end_of, odds_of
from tussle.odds.sampling.cases import SampledCases
from tussle.odds.sampling.endless import Stalemates
from tussle.odds.start import Start
from tussle.odds.vector.number import Vector
from tussle.odds.vector.playing import (
    Chooser,
    Outcome,
    choose,
    play_next,
    play_start,
    progress,
    settled_value,
    with_numbers,
)
from tussle.odds.vector.splitter import IntArray, Splitter, unless_failed

_FIRST_BATCH = 16
_LEAST_FOR_A_BATCH = 5_000
_LARGEST_BATCH = 20_000
_FIRST_LOOK = 256
"""The actions after which fights are first looked at for a stalemate. The next look is after twice as many."""
_FIGHTS_IN_AN_ACTION = 2_000
"""So many in one group double the work of its action."""
_TAKEN = 0.5j
"""Marks the place of a number that was taken out. No formula can come to it."""


class _Key(NamedTuple):
    round: int
    fight: Fight


def _emptied(fight: Fight) -> tuple[Fight, list[Value]]:
    """The position without the whole numbers in its pools and waiting attacks, and those numbers."""
    taken: list[Value] = []

    def take(value: Value) -> Value:
        if type(value) is not Vector or value.bottom != 1:
            value = settled_value(value)
        if type(value) not in (int, Vector):
            return value
        taken.append(value)
        return _TAKEN

    return with_numbers(fight, lambda who, name, now: take(now), take), taken  # type: ignore[arg-type, return-value]


def _filled(fight: Fight, numbers: Iterable[Number]) -> Fight:
    remaining = iter(numbers)
    return with_numbers(
        fight,
        lambda who, name, now: next(remaining) if now is _TAKEN else now,
        lambda value: next(remaining) if value is _TAKEN else value,
    )


class _Batch:
    """Plays fights in groups, each a table with a column for each fight: its actions so far, then its numbers."""

    def __init__(
        self, rng: np.random.Generator, budget: Budget, tally: Tally, stalemates: Stalemates, chooser: Chooser
    ) -> None:
        self._rng, self._tally, self._stalemates, self._chooser = rng, tally, stalemates, chooser
        self._splitter: Splitter[SampledCases] = Splitter(budget)
        self._groups: dict[_Key, list[IntArray]] = {}
        self._order: list[tuple[int, tuple[int, ...], int, _Key]] = []
        self._arrivals = count()
        self._actions = self._unshared_actions = 0.0

    @property
    def unshared_work(self) -> float:
        """The share of the work that served a single fight, and so is what further fights would add."""
        return (self._unshared_actions + 0.01) / (self._actions + 0.01)

    def _sort_in(self, outcomes: Iterable[tuple[SampledCases, Outcome]], actions: IntArray) -> None:
        for cases, after in unless_failed(outcomes):
            if after.over:
                self._tally.add(end_of(after), after.round, int(np.count_nonzero(cases.among)))
                continue
            for part, emptied in self._splitter.results(cases, partial(_emptied, after), cost=0.2):
                table = np.empty((1 + len(emptied[1]), np.count_nonzero(part.among)), np.int64)
                table[0] = actions[part.among]
                for row, number in zip(table[1:], emptied[1], strict=True):
                    row[:] = number.tops[part.among] if type(number) is Vector else number
                key = _Key(after.round, emptied[0])
                if not (tables := self._groups.setdefault(key, [])):
                    heapq.heappush(self._order, (after.round, progress(after), next(self._arrivals), key))
                tables.append(table)

    def _without_stalemates(self, fight: Fight, table: IntArray) -> IntArray:
        actions = table[0]
        due = np.flatnonzero((actions >= _FIRST_LOOK) & (actions & (actions - 1) == 0))
        positions, which = np.unique(table[1:, due], axis=1, return_inverse=True)
        stuck = np.array([self._stalemates.holds(_filled(fight, column)) for column in positions.T.tolist()], bool)
        self._tally.endless += int(stuck[which.ravel()].sum())
        return np.delete(table, due[stuck[which.ravel()]], axis=1)

    def _play_next(self, fight: Fight, table: IntArray, claims: bool) -> None:
        if (most := table[0].max()) >= _FIRST_LOOK and not (table[0] & (table[0] - 1)).all():
            table = self._without_stalemates(fight, table)
        if most >= limits.ODDS_ACTIONS:
            self._tally.cut_short += int((table[0] >= limits.ODDS_ACTIONS).sum())
            table = table[:, table[0] < limits.ODDS_ACTIONS]
        if table.size:
            self._actions += 1
            self._unshared_actions += (table.shape[1] == 1) + table.shape[1] / _FIGHTS_IN_AN_ACTION
            self._splitter.budget.spend_on_cells(10 * table.size)
            bounds = zip(table[1:], table[1:].min(axis=1).tolist(), table[1:].max(axis=1).tolist(), strict=True)
            numbers = (
                low if low == high else Vector(self._splitter, row, 1, max(-low, high)) for row, low, high in bounds
            )
            cases = SampledCases(self._rng, np.ones(table.shape[1], bool))
            self._sort_in(
                play_next(self._splitter, cases, _filled(fight, numbers), claims, self._chooser), table[0] + 1
            )

    def play(self, start: Start, fights: int) -> None:
        tally = self._tally
        all_in = tally.whole + fights
        try:
            self._sort_in(
                play_start(self._splitter, SampledCases(self._rng, np.ones(fights, bool)), start), np.zeros(fights, int)
            )
            while self._order:
                key = heapq.heappop(self._order)[-1]
                self._play_next(key.fight, np.concatenate(self._groups.pop(key), axis=1), start.play.claims)
        except TooBigError:
            tally.cut_short += all_in - tally.whole


def generator(seed: str) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(hashlib.sha256(seed.encode(errors="replace")).digest()))


def sampled_odds(start: Start, samples: int, seed: str, budget: Budget, chooser: Chooser = choose) -> Odds:
    """Plays batches for as long as the budget lasts. The last may overdraw: to drop it would lose its long fights."""
    rng, tally = generator(seed), Tally()
    stalemates = Stalemates(budget.another(min(budget.units, limits.ODDS_WORK)), start.play.claims, chooser)
    size = min(samples, _FIRST_BATCH)
    while size > 0:
        own = budget.another(max(3 * budget.units, _LEAST_FOR_A_BATCH))
        batch = _Batch(rng, own, tally, stalemates, chooser)
        batch.play(start, size)
        budget.spent += own.spent
        affordable = budget.left / ((own.spent + 1) * batch.unshared_work / size) if own.left > 0 else 0
        size = int(min(affordable, _LARGEST_BATCH, samples - tally.whole))
    odds = odds_of(tally, start, "sampled")
    return replace(odds, samples=round(tally.whole), seed=seed)
