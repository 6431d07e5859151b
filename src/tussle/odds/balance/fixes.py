"""Searches for the smallest change of one number that removes a fault."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import Any, NamedTuple

from tussle.errors import TussleError
from tussle.odds.balance.duels import DuelSimulator
from tussle.odds.balance.result import Fault, Fix
from tussle.odds.balance.tweaks import Ladder, Tweak

_CHARACTERS_IN_A_UNIT = 40
"""For the work of reading a changed rulebook."""
_MOST_TRIED = 80
_DEARER = 5
"""A change is passed over if it makes a duel so many times as much work."""
_FIXES_COMPARED = _NEAREST = 3
_WORTH_OFFERING = 0.6
"""A change that does not remove a fault is offered if it leaves less than this part of it."""


class Reading(NamedTuple):
    gap: float
    """Above 0 while the fault is there, 0 once it is gone, and below 0 if a change goes too far or does other harm."""
    figure: float = 0
    estimated: bool = False
    picked: float = 0


@dataclass(frozen=True)
class Search:
    fault: Fault
    read: Callable[[DuelSimulator, Any], Reading]
    cases: Sequence[Any]
    """What `read` measures the fault on."""
    quick: int
    """So many of them are enough for the search. What it finds is then measured on all."""
    ladders: Sequence[Ladder]


class _OutOfWorkError(Exception):
    pass


class _Searcher:
    def __init__(self, simulator: DuelSimulator, search: Search, work: float) -> None:
        self._simulator, self._search, self._work = simulator, search, work
        self._exact = False
        self.gaps: dict[Tweak, float] = {}
        self.found: list[tuple[int, Tweak]] = []

    def start(self) -> Reading:
        """Measures the fault as it is. If that is exact, so must all that follow be, or luck would pass for a fix."""
        allowed, effort = self._work, self._simulator.effort
        reading = self.measure(None, self._search.cases[: self._search.quick])
        if reading.gap <= 0 and self._search.cases[self._search.quick :]:  # The first few do not show it.
            self._search = replace(self._search, quick=len(self._search.cases))
            return self.start()
        if not reading.estimated:
            work = min(effort.work, _DEARER * (allowed - self._work))
            self._simulator, self._exact = self._simulator.trying(work=work, sample_work=1), True
        return reading

    def start_afresh(self, simulator: DuelSimulator) -> None:
        """Measures with other dice from now on, so that a change that was only lucky is found out."""
        self._simulator = simulator.trying(seed=f"{simulator.effort.seed} again")
        self._exact = False

    def measure(self, tweak: Tweak | None, cases: Sequence[Any]) -> Reading:
        self._simulator.effort.take_count()
        try:
            reading = self._search.read(self._simulator.changed(tweak) if tweak else self._simulator, cases)
        except TussleError:  # The changed rules do not load, fit the sheets or play.
            return Reading(-inf)
        finally:
            self._work -= len(self._simulator.text) / _CHARACTERS_IN_A_UNIT + self._simulator.effort.take_count()
        return Reading(-inf) if self._exact and reading.estimated else reading

    def _gap(self, tweak: Tweak) -> float:
        if tweak not in self.gaps:
            if self._work <= 0 or len(self.gaps) == _MOST_TRIED:
                raise _OutOfWorkError
            self.gaps[tweak] = self.measure(tweak, self._search.cases[: self._search.quick]).gap
        return self.gaps[tweak]

    def _climb(self, ladder: Ladder) -> None:
        """Bisects for the first change that leaves none of the fault, if the largest does."""
        low, high = 0, len(ladder) - 1
        try:
            while self._gap(ladder[high]) <= 0 and low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if self._gap(ladder[middle]) > 0 else (low, middle)
        finally:
            if self.gaps.get(ladder[high]) == 0:
                self.found.append((high, ladder[high]))

    def run(self) -> bool:
        """Says whether it came to its own end, and was not stopped by the limit of work."""
        try:
            for ladder in self._search.ladders:
                self._climb(ladder)
                if len(self.found) == _FIXES_COMPARED or any(steps == 0 for steps, _ in self.found):
                    break
        except _OutOfWorkError:
            return False
        with suppress(_OutOfWorkError):
            # A figure can also move in steps, which bisecting misses.
            for steps, tweak in ((n, one[n]) for n in range(_NEAREST) for one in self._search.ladders if one[n:]):
                if not self.found and self._gap(tweak) == 0:
                    self.found.append((steps, tweak))
        return True


def find_fix(simulator: DuelSimulator, search: Search, work: float) -> Fault:
    if work <= 0 or not search.ladders:
        return search.fault._replace(finished=not search.ladders)
    searcher = _Searcher(simulator, search, work)
    start = searcher.start()
    finished = start.gap > 0 and searcher.run()
    fault = search.fault._replace(tried=len(searcher.gaps), finished=finished)
    # Changing a number that is there comes before adding a cooldown or a limit.
    offers = [one for _, one in sorted(searcher.found, key=lambda one: (one[1].adds_a_limit, one[0]))]
    helping = (one for one, gap in searcher.gaps.items() if 0 < gap < _WORTH_OFFERING * start.gap)
    offers += sorted(helping, key=searcher.gaps.__getitem__)[:1]
    searcher.start_afresh(simulator)
    before = searcher.measure(None, search.cases) if offers else start
    fixes = []
    for tweak in offers:
        after = searcher.measure(tweak, search.cases)
        if 0 <= after.gap < _WORTH_OFFERING * before.gap:
            estimated, picked = before.estimated or after.estimated, (before.picked, after.picked)
            fixes.append(Fix(tweak, before.figure, after.figure, not after.gap, estimated, picked))
            if not after.gap:
                return fault._replace(fix=fixes[-1])
    return fault._replace(fix=next(iter(fixes), None))
