"""Works an action out from steps that are remembered by what they read.

A move seldom reads a cooldown, and closing a turn seldom reads a health. So most situations of a large duel need no
run of the engine: each of their steps has been played for another, which differs only in what that step never reads.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from tussle.engine import ActiveEffect, Fight, Level
from tussle.errors import TussleError
from tussle.odds.exact.cases import ExactCases
from tussle.odds.exact.grid import Grid, Healths
from tussle.odds.exact.kernels import After, Kernel
from tussle.odds.exact.parts import Watched, frame_of, parts_of, pool_places, with_parts
from tussle.odds.exact.products import Products
from tussle.odds.exact.steps import Step, play_step
from tussle.odds.exact.transitions import Exit, Gathering, Transitions
from tussle.odds.result import End
from tussle.odds.vector.number import Vector, settled
from tussle.odds.vector.playing import nothing_waits, settled_effects, with_numbers
from tussle.odds.vector.splitter import Chances, IntArray

_Parts: TypeAlias = tuple[int, ...]
"""The numbers under which a position's parts are stored."""


@dataclass(eq=False, slots=True)
class _Known:
    """A tree of what a step does. A fork has the place of the part that is read next, and a leaf the transitions."""

    place: int = 0
    by_part: dict[int, "_Known"] = field(default_factory=dict)
    transitions: "Transitions[_Target] | None" = None


@dataclass(eq=False, slots=True)
class _Frame:
    example: Fight
    step: Step
    healths: dict[int, int]
    """Whose health is in the part at each place."""
    known: _Known = field(default_factory=_Known)
    fights: dict[_Parts, Fight] = field(default_factory=dict)


class _Target(NamedTuple):
    frame: _Frame
    new: _Parts
    take: Callable[[_Parts], _Parts]
    """Picks its parts from among the earlier ones and then the new ones."""


class Memo:
    def __init__(self, grid: Grid, products: Products, claims: bool) -> None:
        self._grid, self._products, self._claims = grid, products, claims
        self._frames: dict[Hashable, _Frame] = {}
        self._numbers: dict[Hashable, int] = {}
        self._stored: list[Any] = []
        self._filled: dict[tuple[int, int], Any] = {}
        self._takers: dict[tuple[int, ...], Callable[[_Parts], _Parts]] = {}
        self._apart: dict[int, tuple[_Frame, _Parts]] = {}

    def _frame(self, fight: Fight, step: Step) -> _Frame:
        key = step, frame_of(fight)
        if (frame := self._frames.get(key)) is None:
            frame = self._frames[key] = _Frame(fight, step, pool_places(fight, self._grid.pool))
        return frame

    def _number(self, part: object) -> int:
        number = self._numbers.setdefault((type(part), part), len(self._stored))
        if number == len(self._stored):
            self._stored.append(part)
        return number

    def _target(self, count: int, healths: Healths, step: Step, after: Fight) -> tuple[_Target, After]:
        if nothing_waits(after):
            frame = self._frame(after, step)
        else:
            frame = self._frame(with_numbers(after, lambda who, name, now: now), step)
        cells: list[IntArray | None] = [None, None]
        new, places = list[int](), list[int]()
        for place, part in enumerate(parts_of(after)):
            if type(part) is Watched:
                places.append(part.place)
                continue
            plain = part
            if type(part) is Level:
                now, start, full = part
                if (who := frame.healths.get(place)) is not None:
                    now, cells[who] = self._grid.placed(who, now, healths[who])
                plain = Level(settled(now), settled(start), None if full is None else settled(full))
            elif type(part) is ActiveEffect:
                (plain,) = settled_effects((part,))
            places.append(count + len(new))
            new.append(self._number(plain))
        take = self._takers.get(key := tuple(places)) or self._takers.setdefault(key, itemgetter(*places))
        return _Target(frame, tuple(new), take), (cells[0], cells[1])

    def _learn(self, frame: _Frame, numbers: _Parts) -> Transitions[_Target]:
        grid, read, parts = self._grid, list[int](), [self._stored[number] for number in numbers]
        healths: list[Vector | None] = [None, None]
        for place, who in frame.healths.items():
            if (level := self._filled.get(key := (who, numbers[place]))) is None:
                level = parts[place]._replace(now=grid.vector(who, parts[place].now, grid.places[who]))
                self._filled[key] = level
            parts[place], healths[who] = level, level.now
        fight = with_parts(frame.example, [Watched(part, place, read) for place, part in enumerate(parts)])
        outcomes = list(play_step(grid.splitter, ExactCases(), fight, frame.step, self._claims))
        # The engine always reads in the same order, until it finds something different.
        known = frame.known
        for place in read:
            assert known.place == place or not known.by_part
            known.place = place
            known = known.by_part.get(numbers[place]) or known.by_part.setdefault(numbers[place], _Known())
        gathering: Gathering[_Target] = Gathering(grid, fight)
        for cases, after, step in outcomes:
            gathering.add(cases, after, partial(self._target, len(parts), healths, step))
        known.transitions = gathering.transitions()
        return known.transitions

    def _step(self, frame: _Frame, parts: _Parts) -> Transitions[_Target]:
        known: _Known | None = frame.known
        while known and known.by_part:
            known = known.by_part.get(parts[known.place])
        return (known and known.transitions) or self._learn(frame, parts)

    def _fight(self, frame: _Frame, parts: _Parts) -> Fight:
        if (fight := frame.fights.get(parts)) is None:
            fight = frame.fights[parts] = with_parts(frame.example, map(self._stored.__getitem__, parts))
            self._apart[id(fight)] = frame, parts
        return fight

    def transitions(self, fight: Fight) -> Transitions[Fight]:
        products, most = self._products, 0
        edges: dict[tuple[_Frame, _Parts, int], list[Kernel]] = defaultdict(list)
        exits: dict[tuple[End | TussleError, int], list[Chances]] = defaultdict(list)
        start = self._apart.get(id(fight)) or (self._frame(fight, "start"), tuple(map(self._number, parts_of(fight))))
        ways = [(*start, 0, 0, products.stay)]
        for frame, parts, so_far, used, kernel in ways:
            step = self._step(frame, parts)
            most = max(most, used := used + step.used)
            for end, rounds, chances in step.exits:
                exits[end, so_far + rounds].append(products.before(chances, kernel))
            for (target, new, take), rounds, then in step.edges:
                if not (both := products.chained(kernel, then)):
                    continue
                if target.step == "start":
                    edges[target, take(parts + new), so_far + rounds].append(both)
                else:
                    ways.append((target, take(parts + new), so_far + rounds, used, both))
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
