"""A situation in which players choose. The first fighter's choices are its rows, and the second's its columns."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from tussle.engine import Aim, Fight
from tussle.odds.exact.graph import Edge, Situation
from tussle.odds.exact.kernels import Kernel
from tussle.odds.exact.mass import expected
from tussle.odds.exact.transitions import Exit
from tussle.odds.vector.splitter import BoolArray, Chances

Line: TypeAlias = tuple[Aim, ...]
"""What one fighter chooses: a move, a list of secret picks, or nothing where it is not asked."""
Mixes: TypeAlias = tuple[Chances, Chances]
"""For each fighter, how often it plays each of its lines in each cell."""
Allowed: TypeAlias = tuple[BoolArray, BoolArray]
SIGNS = (1, -1)
"""A value is the first fighter's chance to win less the second's, so a fight that nobody wins is worth 0."""
TIE = 1e-12
"""Values that are nearer than this are equal."""


class Key(NamedTuple):
    """Tells nodes apart."""

    fight: Fight
    ready: int = 0
    """In a round of secret picks, how many of those to pick are done with their open moves."""
    may_merge: bool = False
    """An attack waits, and its equal cells may be merged."""


class Step(NamedTuple):
    target: "Node"
    rounds: int
    kernel: Kernel
    only: Chances | None
    """The cells that take it, where a rule has compared the two healths."""

    def mean(self, values: Chances) -> Chances:
        """For each cell, its part of the mean of these values of the target."""
        means = expected(values, self.kernel)
        return means if self.only is None else means * self.only

    def edge(self, share: Chances) -> Edge:
        share = share if self.only is None else share * self.only
        return Edge(self.target, self.rounds, self.kernel, None if (share == 1).all() else share)

    @property
    def work(self) -> float:
        """What it costs to carry a grid along it, in cells."""
        (first, second, _), (rows, columns) = self.kernel, self.target.shape
        sums = (0 if first is None else first.size * columns) + (0 if second is None else second.size * rows)
        return 1_000 + rows * columns / 2 + sums / 80


@dataclass(eq=False)
class Option:
    """What follows one row and one column. Its arrays may need broadcasting to the grid."""

    place: tuple[int, int]
    steps: list[Step]
    exits: list[Exit]
    payoff: Chances
    """The value of its exits."""

    def worth(self) -> Chances:
        return sum((step.mean(step.target.value) for step in self.steps), self.payoff)


@dataclass(eq=False)
class Node(Situation):
    """Its `edges` and `exits` are those of best play, once that is known."""

    key: Key = field(init=False)
    lines: tuple[list[Line], list[Line]] = field(default_factory=lambda: ([], []))
    allowed: Allowed = field(init=False)
    """Where each line is legal. It may need broadcasting to the grid."""
    urgent: int = 0
    """So many of the first lines get on with the fight: they are neither free moves nor Pass."""
    options: list[Option] = field(default_factory=list)
    value: Chances = field(init=False)
    mixes: Mixes = field(init=False)
    haste: Chances = field(init=False)
    solved: bool = False
    """Its values rest on nothing beyond a horizon, so they hold for every later question."""

    @property
    def is_secret(self) -> bool:
        return min(map(len, self.lines)) > 1

    def steps(self) -> Iterator[Step]:
        return (step for option in self.options for step in option.steps)

    def outline(self) -> Hashable:
        """All that its play depends on. Equal matrices are stored once, so they are told apart by where they lie."""
        steps = (
            (one.place, to, rounds, id(first), id(second), scale, id(only))
            for one in self.options
            for to, rounds, (first, second, scale), only in one.steps
        )
        exits = ((one.place, end, rounds, id(chances)) for one in self.options for end, rounds, chances in one.exits)
        return self.shape, *map(tuple, self.lines), *(one.tobytes() for one in self.allowed), *steps, *exits

    def table(self, worth: Callable[[Option], Chances] = Option.worth) -> Chances:
        """A grid for each row and column."""
        table = np.zeros((*map(len, self.lines), *self.shape))
        for option in self.options:
            table[option.place] = worth(option)
        return table

    def set_mix(self, who: int, cells: BoolArray, weights: Chances | BoolArray) -> None:
        """Has a fighter play its lines by these weights, in these cells."""
        mix = np.where(cells, weights, self.mixes[who]) * 1.0
        mix /= mix.sum(axis=0)
        self.mixes = (self.mixes[0], mix) if who else (mix, self.mixes[1])

    def share(self, option: Option) -> Chances:
        """How often best play takes the option in each cell."""
        row, column = option.place
        shares: Chances = self.mixes[0][row] * self.mixes[1][column]
        return shares


def seen_by(who: int, table: Chances) -> Chances:
    """The table with this fighter's lines as its rows, and the values that it wants high."""
    return -table.swapaxes(0, 1) if who else table


def against(table: Chances, mix: Chances) -> Chances:
    """The value of each row against this mix of the columns."""
    values: Chances = (table * mix).sum(axis=1)
    return values
