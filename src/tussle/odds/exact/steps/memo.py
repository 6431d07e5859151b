"""Works an action out from steps that are remembered by what they read.

A move seldom reads a cooldown, and closing a turn seldom reads a health. So most situations of a large duel need no
run of the engine: each of their steps has been played for another, which differs only in what that step never reads.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from tussle.engine import Fight, Level
from tussle.errors import TussleError
from tussle.odds.exact.cases import ExactCases
from tussle.odds.exact.grid import Grid, Healths
from tussle.odds.exact.kernels import After, Kernel
from tussle.odds.exact.products import Products
from tussle.odds.exact.steps.cutting import Step, play_step
from tussle.odds.exact.steps.parts import Reads, Store, View, Watched, WatchedEffects, frame_of, parts_of, with_parts
from tussle.odds.exact.transitions import Exit, Gathering, Transitions
from tussle.odds.result import End
from tussle.odds.vector.number import Vector, settled
from tussle.odds.vector.playing import nothing_waits, with_numbers
from tussle.odds.vector.splitter import Chances, IntArray

_Parts: TypeAlias = tuple[int, ...]
"""The numbers under which a position's parts are stored."""


@dataclass(eq=False, slots=True)
class _Known:
    """A tree of what a step does. A fork has the view of a part that is read next, and a leaf the transitions."""

    place: int = 0
    view: View | None = None
    by_result: dict[int, "_Known"] = field(default_factory=dict)
    transitions: "Transitions[_Target] | None" = None


@dataclass(eq=False, slots=True)
class _Frame:
    example: Fight
    step: Step
    known: _Known = field(default_factory=_Known)
    fights: dict[_Parts, Fight] = field(default_factory=dict)


class _Target(NamedTuple):
    frame: _Frame
    changes: tuple[tuple[int, View, int], ...]
    """The place of each part that changes, and the view and place of the earlier part that it is made from."""


def _constant(part: object, value: object) -> object:
    return value


class Memo:
    def __init__(self, example: Fight, grid: Grid, products: Products, claims: bool) -> None:
        self._grid, self._products, self._claims = grid, products, claims
        self._store = Store(example.setup.rulebook)
        self._frames: dict[Hashable, _Frame] = {}
        self._apart: dict[int, tuple[_Frame, _Parts]] = {}
        """The positions that were put together here, by identity."""
        self._filled: dict[tuple[int, int], Any] = {}
        # A position whose parts are their own places shows which is which.
        places: Any = with_parts(example, count()).fighters
        self._kinds = [Watched] * len(parts_of(example))
        for one in places:
            self._kinds[one.effects] = WatchedEffects
        self._healths: dict[int, int] = {one.pools[grid.pool]: who for who, one in enumerate(places) if grid.pool}

    def _frame(self, fight: Fight, step: Step) -> _Frame:
        key = step, frame_of(fight)
        return self._frames.get(key) or self._frames.setdefault(key, _Frame(fight, step))

    def _target(self, healths: Healths, step: Step, after: Fight) -> tuple[_Target, After]:
        whole, changes = self._store.whole, []
        cells: list[IntArray | None] = [None, None]
        for place, part in enumerate(parts_of(after)):
            if isinstance(part, Watched):
                if part.view is not whole or part.place != place:
                    changes.append((place, part.view, part.place))
                continue
            plain = part
            if type(part) is Level:
                now, start, full = part
                if (who := self._healths.get(place)) is not None:
                    now, cells[who] = self._grid.placed(who, now, healths[who])
                plain = Level(settled(now), settled(start), None if full is None else settled(full))
            changes.append((place, whole.then(_constant, plain), place))
        framed = after if nothing_waits(after) else with_numbers(after, lambda who, name, now: now)
        return _Target(self._frame(framed, step), tuple(changes)), (cells[0], cells[1])

    def _learn(self, frame: _Frame, numbers: _Parts) -> Transitions[_Target]:
        """Plays a step, and files what it does under what it read."""
        grid, store, reads = self._grid, self._store, Reads()
        parts = [store.parts[number] for number in numbers]
        healths: list[Vector | None] = [None, None]
        for place, who in self._healths.items():
            if (level := self._filled.get(key := (who, numbers[place]))) is None:
                level = parts[place]._replace(now=grid.vector(who, parts[place].now, grid.places[who]))
                self._filled[key] = level
            parts[place], healths[who] = level, level.now
        watched = [kind(parts[place], place, store.whole, reads) for place, kind in enumerate(self._kinds)]
        fight = with_parts(frame.example, watched)
        outcomes = list(play_step(grid.splitter, ExactCases(), fight, frame.step, self._claims))
        # The engine always reads in the same order, until it finds something different.
        known = frame.known
        for (place, _), view in reads.items():
            assert known.view is None or (known.view is view and known.place == place)
            known.place, known.view, result = place, view, view[numbers[place]]
            known = known.by_result.get(result) or known.by_result.setdefault(result, _Known())
        gathering: Gathering[_Target] = Gathering(grid, fight)
        for cases, after, step in outcomes:
            gathering.add(cases, after, partial(self._target, healths, step))
        known.transitions = gathering.transitions()
        return known.transitions

    def _step(self, frame: _Frame, parts: _Parts) -> Transitions[_Target]:
        known: _Known | None = frame.known
        while known and (view := known.view) is not None:
            known = known.by_result.get(view[parts[known.place]])
        return (known and known.transitions) or self._learn(frame, parts)

    def _fight(self, frame: _Frame, parts: _Parts) -> Fight:
        if (fight := frame.fights.get(parts)) is None:
            fight = frame.fights[parts] = with_parts(frame.example, map(self._store.parts.__getitem__, parts))
            self._apart[id(fight)] = frame, parts
        return fight

    def transitions(self, fight: Fight) -> Transitions[Fight]:
        """What one action leads to, by every way through its steps."""
        products, most = self._products, 0
        edges: dict[tuple[_Frame, _Parts, int], list[Kernel]] = defaultdict(list)
        exits: dict[tuple[End | TussleError, int], list[Chances]] = defaultdict(list)
        start = self._apart.get(id(fight)) or (
            self._frame(fight, "start"),
            tuple(map(self._store.number, parts_of(fight))),
        )
        ways = [(*start, 0, 0, products.stay)]
        for frame, parts, so_far, used, kernel in ways:
            step = self._step(frame, parts)
            most = max(most, used := used + step.used)
            for end, rounds, chances in step.exits:
                exits[end, so_far + rounds].append(products.before(chances, kernel))
            for (target, changes), rounds, then in step.edges:
                if not (both := products.chained(kernel, then)):
                    continue
                after = list(parts)
                for place, view, source in changes:
                    after[place] = view[parts[source]]
                if target.step == "start":
                    edges[target, tuple(after), so_far + rounds].append(both)
                else:
                    ways.append((target, tuple(after), so_far + rounds, used, both))
            self._grid.splitter.budget.spend(0.03)
        return Transitions(
            [
                (self._fight(frame, parts), rounds, kernel)
                for (frame, parts, rounds), kernels in edges.items()
                for kernel in products.merged(kernels)
            ],
            [Exit(end, rounds, products.total(arrays)) for (end, rounds), arrays in exits.items()],
            most,
        )
