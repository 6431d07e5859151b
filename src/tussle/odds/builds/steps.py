"""What one action does for each pair of builds. The engine plays it once for all that agree on what it reads."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from immutabledict import immutabledict

from tussle.engine import ActionContext, Fight, Fighter, FightScope, Level, bring_in, get_ready
from tussle.errors import TussleError
from tussle.language import Number, Value
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.builds.backward import FAILS, Step
from tussle.odds.builds.facts import SEATS, Fact, Facts, Unread, Watch
from tussle.odds.exact.cases import ExactCases
from tussle.odds.exact.grid import Grid, main_pool
from tussle.odds.exact.kernels import After
from tussle.odds.exact.transitions import Gathering, Transitions
from tussle.odds.start import Start
from tussle.odds.vector.playing import Outcome, play_answered, run_on
from tussle.odds.vector.splitter import IntArray, Splitter
from tussle.rulebook import Sheet

CELL = "", "cell"
"""The fact of where on the grid a build's health starts."""
_OWN = cast(Number, "own")
"""Stands in a situation's pools for whatever the build entered with."""
_TO_JUDGE_BY = 50
"""After so many actions, work that is bound to run out is given up."""
_NOBODY = [Sheet(name, immutabledict()) for name in SEATS]


class Outline(NamedTuple):
    """A step without its numbers."""

    edges: tuple[tuple[int, bool, bool], ...]
    """For each kernel: the situation that it leads to, and whether it moves each health."""
    used: int


class _Unknown:
    """Stands for all about a foe while a build's pools are filled."""

    def _refuse(self, *_: object) -> Any:
        raise TooBigError("a pool depends on the foe")

    __getitem__ = __getattr__ = __iter__ = __len__ = _refuse


def _first_levels(empty: Fight, sheet: Sheet) -> immutabledict[str, Level]:
    unknown, found = cast(Any, _Unknown()), set()
    for seat in (0, 1):
        fighters = [Fighter(Sheet(SEATS[who], unknown), who, pools=unknown, effects=unknown) for who in (0, 1)]
        fighters[seat] = Fighter(Sheet(SEATS[seat], sheet.values), seat)
        scope = FightScope(ActionContext(empty.changed(fighters=tuple(fighters))))
        try:
            get_ready(scope, seat, {})
        except TussleError:
            raise TooBigError("a pool is rolled for") from None
        found.add(scope.context[seat].pools)
    if len(found) > 1:
        raise TooBigError("a pool depends on who challenges")
    return found.pop()


class _Table:
    """One situation's steps, by the kinds of the two builds. The kinds get finer as more facts are read."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._read: list[set[Fact]] = [set(), set()]
        self._steps = np.full((1, 1), -1, np.int32)

    def places(self, ones: IntArray, others: IntArray) -> IntArray:
        rows, columns = (self._facts.kinds(read)[1] for read in self._read)
        return np.asarray((rows * self._steps.shape[1])[ones] + columns[others])

    def at(self, places: IntArray) -> IntArray:
        """The steps, with -1 for those that are not known yet."""
        return np.asarray(self._steps.ravel()[places])

    def keep(self, step: int, pair: Sequence[int], reads: Sequence[set[Fact]], budget: Budget) -> bool:
        """Notes a step for all pairs that agree with this one on what was read. False if the places have changed."""
        kinds, old = self._facts.kinds, self._read
        self._read = [known | read for known, read in zip(old, reads, strict=True)]
        firsts = [kinds(read)[0] for read in self._read]
        if self._read != old:
            budget.spend_on_memory(len(firsts[0]) * len(firsts[1]) // 2)
            self._steps = self._steps[np.ix_(*(kinds(old[seat])[1][firsts[seat]] for seat in (0, 1)))]
        alike = (kinds(reads[seat])[1] for seat in (0, 1))
        self._steps[np.ix_(*(kind[firsts[seat]] == kind[pair[seat]] for seat, kind in enumerate(alike)))] = step
        return self._read == old


class Steps:
    """Raises TooBigError where a build's pools cannot be filled without knowing its foe or rolling."""

    def __init__(self, start: Start, sheets: Sequence[Sheet], budget: Budget, played: Callable[[], None]) -> None:
        empty, self._claims = start.fight, start.play.claims
        self.budget, self._played = budget, played
        self._splitter: Splitter[ExactCases] = Splitter(budget)
        self._pool = main_pool(empty)
        levels = [_first_levels(empty, sheet) for sheet in sheets]

        def twins(pools: immutabledict[str, Level]) -> Fight:
            return empty.changed(fighters=tuple(Fighter(_NOBODY[seat], seat, pools=pools) for seat in (0, 1)))

        self.grid = Grid(
            twins(max(levels, key=lambda pools: (self._pool and pools[self._pool].full) or 0)), self._splitter
        )
        builds: list[dict[Any, Value]] = []
        for sheet, pools in zip(sheets, levels, strict=True):
            situation, cell = self.grid.located(twins(pools))
            located = situation.fighters[0].pools.items()
            parts = {(pool, part): one for pool, level in located for part, one in level._asdict().items()}
            builds.append({**sheet.values, **parts, CELL: cell[0]})
        self.facts = Facts(builds)
        own = {pool: Level(_OWN, _OWN, None if level.full is None else _OWN) for pool, level in levels[0].items()}
        # Fighters that are still `arriving` mark the situation before the opening rolls.
        self.opening = twins(immutabledict(own)).changed(arriving=tuple(_NOBODY))
        self.read: set[Fact] = {CELL}
        self.situations: list[Fight] = []
        self.outlines: list[Outline] = []
        self.steps: list[Step] = []
        self.outline_of: list[int] = []
        """For each step."""
        self._numbers: dict[object, int] = {}
        self._tables: dict[Fight, _Table] = defaultdict(partial(_Table, self.facts))

    def _number(self, key: object, item: Any, known: list[Any]) -> int:
        if (number := self._numbers.setdefault(key, len(known))) == len(known):
            known.append(item)
        return number

    def _dressed(self, fighter: Fighter, who: int, watch: Watch) -> Fighter:
        def level(pool: str, parts: Level) -> Level:
            named = parts._asdict().items()
            now, start, full = (Unread(watch, (pool, part)) if one is _OWN else one for part, one in named)
            return Level(now.settled() if pool == self._pool and type(now) is Unread else now, start, full)

        pools = immutabledict({pool: level(pool, parts) for pool, parts in fighter.pools.items()})
        return fighter._replace(sheet=watch.sheet(who), pools=pools)

    def _stripped(self, after: Fight, before: Fight) -> Fight:
        """The position without its builds."""

        def part(one: Any, old: Any) -> Any:
            return one if type(one) is not Unread else _OWN if one is old else one.settled()

        fighters = []
        for sheet, one, old in zip(_NOBODY, after.fighters, before.fighters, strict=True):
            pools = {pool: Level(*map(part, level, old.pools[pool])) for pool, level in one.pools.items()}
            fighters.append(one._replace(sheet=sheet, pools=immutabledict(pools)))
        return after.changed(fighters=tuple(fighters))

    def _outcomes(self, fight: Fight) -> Iterable[tuple[ExactCases, Outcome]]:
        if not fight.arriving:
            return play_answered(self._splitter, ExactCases(), fight, self._claims)
        sheets, pools = [one.sheet for one in fight.fighters], [one.pools for one in fight.fighters]
        empty, enter = fight.changed(fighters=(), arriving=()), partial(bring_in, sheets=sheets, filled=pools)
        return self._splitter.branches(ExactCases(), lambda: run_on(self._splitter, empty, enter))

    def _play(self, situation: Fight, watches: Sequence[Watch]) -> int:
        grid = self.grid
        dressed = tuple(map(self._dressed, situation.fighters, (0, 1), watches))
        fight, healths = grid.filled(situation.changed(fighters=dressed), grid.places)
        for watch, fighter in zip(watches, fight.fighters, strict=True):
            watch.below = {(pool, "full"): level.now for pool, level in fighter.pools.items()}
        gathering = Gathering[int](grid, fight)

        def emptied(after: Fight) -> tuple[int, After]:
            after, places = grid.emptied(after, healths)
            target = self._stripped(after, fight)
            return self._number(target, target, self.situations), places

        for cases, outcome in self._outcomes(fight):
            gathering.add(cases, outcome, emptied)
        for watch in watches:
            watch.below = {}  # A rule may have kept the number, such as in an effect.
        return self._step_number(gathering.transitions())

    def _step_number(self, transitions: Transitions[int]) -> int:
        edges, endings, used = transitions
        exits = np.zeros((FAILS + 1, *self.grid.shape))
        for end, _, chances in endings:
            winner = SEATS.index(end[0]) if isinstance(end, tuple) else None
            exits += np.multiply.outer(((winner == 0) - (winner == 1), 1, isinstance(end, TussleError)), chances)
        kernels = [(target, kernel) for target, _, kernel in sorted(edges, key=lambda edge: edge[0])]
        outline = Outline(tuple((to, one.first is not None, one.second is not None) for to, one in kernels), used)
        step = Step(self.grid.shared(exits if exits[FAILS].any() else exits[:FAILS]), [one for _, one in kernels])
        key = outline, id(step.exits), *map(id, step.kernels)  # The grid stores equal ones once.
        if (number := self._number(key, step, self.steps)) == len(self.outline_of):
            self.outline_of.append(self._number(outline, outline, self.outlines))
        return number

    def of(self, situation: Fight, ones: IntArray, others: IntArray) -> IntArray:
        """The number of the step that each of these pairs of builds takes in a situation."""
        table = self._tables[situation]
        while True:
            self.budget.spend_on_cells(len(ones))
            places = table.places(ones, others)
            if (steps := table.at(places)).min() >= 0:
                return steps
            examples = np.full(places.max() + 1, -1)
            examples[places[steps < 0]] = np.flatnonzero(steps < 0)
            examples, spent = examples[examples >= 0], self.budget.spent
            for done, at in enumerate(examples):
                if done >= _TO_JUDGE_BY and (self.budget.spent - spent) * (len(examples) / done - 1) > self.budget.left:
                    raise TooBigError("it takes too much work")
                if table.at(places[at]) < 0:
                    pair = ones[at], others[at]
                    watches = [Watch(self.facts.builds[build]) for build in pair]
                    step = self._play(situation, watches)
                    self.read |= watches[0].read | watches[1].read
                    self._played()
                    if not table.keep(step, pair, [watch.read for watch in watches], self.budget):
                        break
