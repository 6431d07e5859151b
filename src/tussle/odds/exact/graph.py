"""A duel as situations, each with a grid of the two healths. What an action does is worked out once for each."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from tussle import limits
from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.exact.cases import ExactCases
from tussle.odds.exact.grid import Grid
from tussle.odds.exact.kernels import Kernel, Shape, chance_on_grid, kernels_of, merged
from tussle.odds.exact.limit import FAR_OFF, FarFromTheLimit, to_the_limit
from tussle.odds.exact.mass import Factored
from tussle.odds.result import End, end_of
from tussle.odds.start import Start
from tussle.odds.vector.playing import play_answered, play_start, progress, settled_outcomes
from tussle.odds.vector.splitter import Chances, Splitter


class Edge(NamedTuple):
    target: "Situation"
    rounds: int
    kernel: Kernel
    share: Chances | None = None
    """How much of each cell goes this way, where players choose."""


class Exit(NamedTuple):
    end: End | TussleError
    rounds: int
    chances: Chances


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


class _Transitions(NamedTuple):
    edges: list[tuple[Fight, int, Kernel]]
    exits: list[Exit]
    used: int


def check_states(count: int) -> None:
    if count > limits.ODDS_STATES:
        raise TooBigError(f"it has more than {limits.ODDS_STATES:,} states")


class Graph:
    """Fighters that follow their tactics."""

    grid: Grid

    def __init__(self, budget: Budget, claims: bool = False) -> None:
        self.budget, self._claims = budget, claims
        self.situations: dict[Hashable, Situation] = {}
        self.splitter: Splitter[ExactCases] = Splitter(budget)
        self._limit = FarFromTheLimit(self._work_out)

    @property
    def shape(self) -> Shape:
        return self.grid.shape if self.situations else (0, 0)

    @property
    def states(self) -> int:
        return len(self.situations) * self.shape[0] * self.shape[1]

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

    def _work_out(self, fight: Fight) -> _Transitions:
        grid = self.grid
        every_health, healths = grid.filled(fight, grid.places)
        edges: dict[tuple[Fight, int], list[Kernel]] = defaultdict(list)
        exits: dict[tuple[End | TussleError, int], Chances] = defaultdict(lambda: np.zeros(grid.shape))
        used = 0
        for cases, after in play_answered(self.splitter, ExactCases(), every_health, self._claims):
            if isinstance(after, TussleError):
                exits[after, 0] += chance_on_grid(cases, grid.shape)
                used = FAR_OFF  # How far it got is unknown, and a limit might have come first.
                continue
            rounds, used = after.round - fight.round, max(used, to_the_limit(fight) - to_the_limit(after))
            if after.over:
                exits[end_of(after), rounds] += chance_on_grid(cases, grid.shape)
                continue
            for part, placed in self.splitter.results(cases, partial(grid.emptied, after, healths), cost=0.2):
                edges[placed[0], rounds] += kernels_of(part, placed[1], grid.shape, grid.shape, self.budget)
        kernels = [(*edge, grid.shared_kernel(kernel)) for edge, found in edges.items() for kernel in merged(found)]
        return _Transitions(kernels, [Exit(*key, grid.shared(chances)) for key, chances in exits.items()], used)

    def explore(self, situation: Situation) -> None:
        (edges, situation.exits, _), near = self._limit.work_out(situation.fight)
        self.budget.spend(len(edges) / 10 if to_the_limit(situation.fight) else 0)
        situation.edges = [Edge(self.situation(near(target)), rounds, kernel) for target, rounds, kernel in edges]
        situation.explored = True
