"""Plays many fights with seeded dice. Those that differ only in their numbers are played as one."""

import hashlib
import heapq
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from tussle import limits
from tussle.engine import Fight
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.result import Odds, Tally, end_of, odds_of
from tussle.odds.sampling.cases import PlainDice, SampledCases
from tussle.odds.sampling.choices import KnownChoices
from tussle.odds.sampling.endless import Stalemates
from tussle.odds.sampling.situations import Situations
from tussle.odds.start import Start
from tussle.odds.vector.playing import (
    Chooser,
    Outcome,
    play_next,
    play_start,
    progress,
)
from tussle.odds.vector.splitter import IntArray, Splitter, unless_failed

_FIRST_BATCH = 16
_LEAST_FOR_A_BATCH = 5_000
_LARGEST_BATCH = 20_000
_TRIALS_IN_A_SAMPLE = 12
_FEW = 2
"""A group of no more fights is played one by one."""
_MOST_TO_MEET = 4
"""With more fighters standing, a fight that has left its group is not likely to find another."""
_FIRST_LOOK = 256
"""The actions after which fights are first looked at for a stalemate. The next look is after twice as many."""
_FIGHTS_IN_AN_ACTION = 2_000
"""So many in one group double the work of its action."""


class _Batch:
    """Plays fights in groups, each a table with a column for each fight: its actions so far, then its numbers."""

    def __init__(
        self,
        start: Start,
        rng: np.random.Generator,
        budget: Budget,
        tally: Tally,
        stalemates: Stalemates,
        chooser: Chooser,
    ) -> None:
        self._start, self._rng, self._tally, self._stalemates = start, rng, tally, stalemates
        self._play_next = partial(play_next, claims=start.play.claims, chooser=chooser)
        self._splitter: Splitter[SampledCases] = Splitter(budget)
        self._alone: Splitter[SampledCases] = Splitter(budget, PlainDice(rng))
        self._situations = Situations(self._splitter, start.fight)
        self._groups: dict[tuple[int, Fight], list[IntArray]] = {}
        self._order: list[tuple[int, tuple[int, ...], int, Fight]] = []
        self._arrivals = count()
        self._actions = self._unshared_actions = 0.0

    @property
    def unshared_work(self) -> float:
        """The share of the work that served a single fight, and so is what further fights would add."""
        return (self._unshared_actions + 0.01) / (self._actions + 0.01)

    def _cases(self, fights: int) -> SampledCases:
        return SampledCases(self._rng, np.ones(fights, bool))

    def _sort_in(self, outcomes: Iterable[tuple[SampledCases, Outcome]], actions: IntArray) -> None:
        for cases, after in unless_failed(outcomes):
            if after.over:
                self._tally.add(end_of(after), after.round, int(np.count_nonzero(cases.among)))
                continue
            parts = self._splitter.results(cases, partial(self._situations.take_apart, after), cost=0.2)
            for part, (situation, numbers) in parts:
                if len(actions) == 1:
                    table = np.array([actions[0], *numbers])[:, np.newaxis]
                else:
                    table = np.empty((1 + len(numbers), len(actions)), np.int64)
                    for place, row in enumerate((actions, *numbers)):
                        table[place] = row
                    table = table.compress(part.among, axis=1)
                if not (tables := self._groups.setdefault((after.round, situation), [])):
                    heapq.heappush(self._order, (after.round, progress(after), next(self._arrivals), situation))
                tables.append(table)

    def _without_stalemates(self, situation: Fight, table: IntArray) -> IntArray:
        actions = table[0]
        due = np.flatnonzero((actions >= _FIRST_LOOK) & (actions & (actions - 1) == 0))
        columns, which = np.unique(table[1:, due], axis=1, return_inverse=True)
        positions = (self._situations.put_together(situation, column[:, np.newaxis]) for column in columns.T)
        stuck = np.array([self._stalemates.holds(position) for position in positions], bool)
        self._tally.endless += int(stuck[which.ravel()].sum())
        return np.delete(table, due[stuck[which.ravel()]], axis=1)

    def _play_alone(self, fight: Fight, actions: int) -> None:
        """Plays one fight until a round ends and it may meet others, or until it is due to be looked at."""
        due = min(limits.ODDS_ACTIONS, max(_FIRST_LOOK, 1 << actions.bit_length()))
        cases, round_ = self._cases(1), fight.round + (not fight.in_round)
        while True:
            [(_, fight)] = unless_failed(self._play_next(self._alone, cases, fight))
            actions += 1
            self._actions += 1
            self._unshared_actions += 1
            may_meet = (not fight.acting or fight.round > round_) and len(fight.standing()) <= _MOST_TO_MEET
            if may_meet or actions == due or fight.over:
                return self._sort_in([(cases, fight)], np.array([actions]))

    def _play_group(self, situation: Fight, table: IntArray) -> None:
        most = table[0].max() if table.shape[1] > 1 else table.item(0)
        if most >= _FIRST_LOOK and not (table[0] & (table[0] - 1)).all():
            table = self._without_stalemates(situation, table)
        if most >= limits.ODDS_ACTIONS:
            self._tally.cut_short += int((table[0] >= limits.ODDS_ACTIONS).sum())
            table = table[:, table[0] < limits.ODDS_ACTIONS]
        if (fights := table.shape[1]) <= _FEW:
            for place, actions in enumerate(table[0].tolist()):
                self._play_alone(self._situations.put_together(situation, table[1:, place : place + 1]), actions)
            return
        self._actions += 1
        self._unshared_actions += fights / _FIGHTS_IN_AN_ACTION
        self._splitter.budget.spend_on_cells(10 * table.size)
        fight = self._situations.put_together(situation, table[1:])
        self._sort_in(self._play_next(self._splitter, self._cases(fights), fight), table[0] + 1)

    def play(self, fights: int) -> None:
        tally = self._tally
        all_in = tally.whole + fights
        try:
            self._sort_in(play_start(self._splitter, self._cases(fights), self._start), np.zeros(fights, int))
            while self._order:
                round_, _, _, situation = heapq.heappop(self._order)
                tables = self._groups.pop((round_, situation))
                self._play_group(situation, np.concatenate(tables, axis=1) if tables[1:] else tables[0])
        except TooBigError:
            tally.cut_short += all_in - tally.whole


def generator(seed: str) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(hashlib.sha256(seed.encode(errors="replace")).digest()))


def _next_size(size: int, times: float, unshared: float, wanted: int) -> int:
    """How many fights to play next, if there is work left for so many `times` the last batch.

    The larger a batch, the more its fights share. So nearly all go into one, whose size comes from a trial.
    """
    if (affordable := size * times / unshared) >= wanted:
        return wanted
    if times > 2 * _TRIALS_IN_A_SAMPLE:
        return int(size * times / _TRIALS_IN_A_SAMPLE)
    if times < 1:
        return int(size * times) if times > 0.25 else 0
    # A rough fit to how work grows. If it grew in step with the fights, the batch would still be within its limit.
    return int(min(wanted, max(affordable, size * times ** (1 / max(0.75, unshared**3)))))


def sampled_odds(start: Start, samples: int, seed: str, budget: Budget, chooser: Chooser | None = None) -> Odds:
    """Plays batches for as long as the budget lasts. The last may overdraw: to drop it would lose its long fights."""
    rng, tally, chooser = generator(seed), Tally(), chooser or KnownChoices()
    stalemates = Stalemates(budget.another(min(budget.units, limits.ODDS_WORK)), start.play.claims, chooser)
    size = min(samples, _FIRST_BATCH)
    while size > 0:
        own = budget.another(max(3 * budget.units, _LEAST_FOR_A_BATCH))
        batch = _Batch(start, rng, own, tally, stalemates, chooser)
        batch.play(size)
        budget.spent += own.spent
        wanted = int(min(_LARGEST_BATCH, samples - tally.whole))
        size = _next_size(size, budget.left / (own.spent + 1), batch.unshared_work, wanted) if own.left > 0 else 0
    odds = odds_of(tally, start, "sampled")
    return replace(odds, samples=round(tally.whole), seed=seed)
