"""The dice rolled and the work done between two decisions."""

from dataclasses import dataclass
from typing import Protocol

from tussle import limits
from tussle.errors import LimitError, RuleError


@dataclass(frozen=True, slots=True)
class Die:
    sides: int
    face: int


class DiceSource(Protocol):
    """Gives the faces for one action. It keeps no state: the same question always gets the same answer."""

    def face(self, number: int, sides: int, whose: str | None) -> int:
        """The face of the action's die with this number, counted from 1."""

    def close(self, rolled: int) -> None:
        """The action is done after so many dice. A source with faces left over may refuse."""


class Tray:
    def __init__(self, source: DiceSource | None = None) -> None:
        self.source = source
        self.rolled: list[Die] = []
        self._steps_left = limits.STEPS

    def spend(self, steps: int = 1) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise LimitError(f"This takes too much work: the limit is {limits.STEPS:,} steps between two decisions.")

    def roll(self, sides: int, whose: str | None) -> Die:
        if self.source is None:
            raise RuleError("Dice cannot be rolled here.")
        if sides < 1:
            raise RuleError(f"A die cannot have {sides} sides.", "It needs at least 1.")
        if sides > limits.SIDES:
            raise LimitError(f"A d{sides} has too many sides: the limit is {limits.SIDES:,}.")
        self.spend(2)
        die = Die(sides, self.source.face(len(self.rolled) + 1, sides, whose))
        self.rolled.append(die)
        return die
