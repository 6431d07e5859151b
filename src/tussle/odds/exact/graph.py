"""A duel as situations, each with a grid of the two healths. What an action does is worked out once for each."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from tussle import limits
from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.exact.cases import ExactCases, LumpingSplitter
from tussle.odds.exact.grid import Grid
from tussle.odds.exact.kernels import Kernel, Shape
from tussle.odds.exact.limit import FarFromTheLimit, to_the_limit
from tussle.odds.exact.mass import Factored
from tussle.odds.exact.products import Products
from tussle.odds.exact.steps.memo import Memo
from tussle.odds.exact.transitions import Exit, Gathering, Transitions
from tussle.odds.result import End, end_of
from tussle.odds.start import Start
from tussle.odds.vector.playing import play_answered, play_start, progress, settled_outcomes
from tussle.odds.vector.splitter import Chances

FEW_ACTIONS = 10
"""So many are played whole. Steps cost more, and save work only where they are shared."""


class Edge(NamedTuple):
    target: "Situation"
    rounds: int
    kernel: Kernel
    share: Chances | None = None
    """How much of each cell goes this way, where players choose."""


@dataclass(eq=False)
class Situation:
    fight: Fight
    """Its health pools hold the amount that the grid's first place stands for."""
    number: int
    order: tuple[int, ...]
    shape: Shape
    edges: list[Edge] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)
    explored: bool = False


class Origin(NamedTuple):
    round: int
    situation: Situation
    mass: Factored


def check_states(count: int) -> None:
    if count > limits.ODDS_STATES:
        raise TooBigError(f"it has more than {limits.ODDS_STATES:,} states")


class Graph:
    """Fighters that follow their tactics."""

    grid: Grid
    has_choices = False

    def __init__(self, budget: Budget, claims: bool = False) -> None:
        self.budget, self._claims = budget, claims
        self.situations: dict[Hashable, Situation] = {}
        self.splitter = LumpingSplitter(budget)
        self._lumps, self._worked_out = True, 0
        self._limit = FarFromTheLimit(self._work_out)

    @property
    def shape(self) -> Shape:
        return self.grid.shape if self.situations else (0, 0)

    @property
    def states(self) -> int:
        return len(self.situations) * self.shape[0] * self.shape[1]

    @property
    def is_large(self) -> bool:
        return self._worked_out > FEW_ACTIONS

    @cached_property
    def products(self) -> Products:
        return Products(self.grid)

    @cached_property
    def _memo(self) -> Memo:
        return Memo(next(iter(self.situations.values())).fight, self.grid, self.products, self._claims)

    def situation(self, fight: Fight) -> Situation:
        if (found := self.situations.get(fight)) is None:
            found = self.situations[fight] = Situation(fight, len(self.situations), progress(fight), self.grid.shape)
            check_states(self.states)
        return found

    def lay_out(self, fight: Fight) -> None:
        """Takes the grid's shape from the first position that is seen."""
        if not self.situations:
            self.grid = Grid(fight, self.splitter)

    def enter(self, start: Start) -> tuple[list[Origin], list[tuple[End, int, float]]]:
        """Plays the start. Gives the situations that it leads to, and the endings that it reaches with their rounds."""
        origins, ended = [], []
        for chance, fight in settled_outcomes(self.splitter, play_start(self.splitter, ExactCases(), start)):
            if fight.over:
                ended.append((end_of(fight), fight.round, chance))
                continue
            self.lay_out(fight)
            emptied, cell = self.grid.located(fight)
            origins.append(Origin(fight.round, self.situation(emptied), self.grid.mass_at(cell, chance)))
        return origins, ended

    def _whole(self, fight: Fight) -> Transitions[Fight]:
        grid = self.grid
        every_health, healths = grid.filled(fight, grid.places)
        gathering: Gathering[Fight] = Gathering(grid, fight)
        for cases, after in play_answered(self.splitter, ExactCases(), every_health, self._claims):
            gathering.add(cases, after, partial(grid.emptied, unchanged=healths))
        return gathering.transitions()

    def _work_out(self, fight: Fight) -> Transitions[Fight]:
        self._worked_out += 1
        if self.is_large:
            with suppress(TussleError):  # A change failed outside the engine, which can say where.
                return self._memo.transitions(fight)
        # Throws are lumped together until a rule is found to come back to them.
        self.splitter.lumps = self._lumps
        try:
            return self._whole(fight)
        except TooBigError:
            self.splitter.lumps = self._lumps = False
            return self._whole(fight)
        finally:
            self.splitter.lumps = False

    def explore(self, situation: Situation) -> None:
        (edges, situation.exits, _), near = self._limit.work_out(situation.fight)
        self.budget.spend(len(edges) / 10 if to_the_limit(situation.fight) else 0)
        situation.edges = [Edge(self.situation(near(target)), rounds, kernel) for target, rounds, kernel in edges]
        situation.explored = True
