"""The dice rolled and the work done between two decisions."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from tussle import limits
from tussle.errors import LimitError, RuleError
from tussle.language.values import Number, Value

_Result = TypeVar("_Result")
_LISTS = (tuple, list)


@dataclass(frozen=True, slots=True)
class Die:
    sides: int
    face: int
    whose: str = field(default="", compare=False)
    needed: tuple[int, int] | None = field(default=None, compare=False)
    """In a draw, the first and last of the faces that were its winner's."""


class Handful(NamedTuple):
    """Dice that are thrown together and added up."""

    dice: int
    sides: int
    kept: int
    keep_lowest: bool = False
    explodes: bool = False
    scores: tuple[int, ...] = ()
    """What each face counts for, where that is not its number. All such dice are kept."""


def check_sides(sides: int) -> None:
    if sides < 1:
        raise RuleError(f"A die cannot have {sides} sides.", "It needs at least 1.")
    if sides > limits.SIDES:
        raise LimitError(f"A d{sides:,} has too many sides: the limit is {limits.SIDES:,}.")


class DiceSource(Protocol):
    """Gives the faces for one action."""

    def face(self, number: int, sides: int, whose: str | None) -> int:
        """The face of the action's die with this number, counted from 1."""

    def close(self, rolled: int) -> None:
        """Ends the action after so many dice. A source with faces left over may refuse."""


class OutOfWorkError(Exception):
    """A `WorkLimit` is used up. It is no `TussleError`, so that nothing takes it for the failure of one rule."""


class WorkLimit:
    """Limits the work of all the contexts that are made inside a `with`, however many actions that takes."""

    def __init__(self, work: int) -> None:
        self.left = work

    def __enter__(self) -> Self:
        self._token = _LIMIT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _LIMIT.reset(self._token)

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWorkError


_LIMIT: ContextVar[WorkLimit | None] = ContextVar("limit", default=None)
_WORK_PAID_AHEAD = 20


class EvalContext:
    narrated = True
    """Whether workings and events are kept. The odds need none."""

    def __init__(self, source: DiceSource | None = None, work: int = limits.STEPS) -> None:
        self.source = source
        self.rolled: list[Die] = []
        self.work_left = work
        self._limit = _LIMIT.get()
        self.paid_to = max(0, work) if self._limit else 0
        """`work_left` may fall this far before a limit must be looked at."""

    def spend(self, work: int = 1) -> None:
        self.work_left -= work
        if self.work_left >= self.paid_to:
            return
        if self._limit:
            paid_to = max(0, self.work_left - _WORK_PAID_AHEAD)
            self._limit.spend(self.paid_to - paid_to)
            self.paid_to = paid_to
        if self.work_left < 0:
            cause = f"This takes too much work: the limit is {limits.STEPS:,} steps between two decisions."
            raise LimitError(cause, "Use fewer dice, shorter lists or fewer loops.")

    def spend_on(self, *values: object) -> None:
        """Charges for going through those of the values that are lists."""
        for value in values:
            if isinstance(value, _LISTS):
                self.spend(len(value) // 8)

    def roll(self, sides: int, whose: str | None) -> Die:
        if self.source is None:
            raise RuleError("Dice cannot be rolled here.")
        check_sides(sides)
        self.spend(2)
        die = Die(sides, self.source.face(len(self.rolled) + 1, sides, whose))
        self.rolled.append(die)
        return die

    def mark(self, whose: str, needed: tuple[int, int] | None = None) -> Die:
        """Says whose the last die is, for the events."""
        self.rolled[-1] = Die(self.rolled[-1].sides, self.rolled[-1].face, whose, needed)
        return self.rolled[-1]

    def recalled(self, work: Callable[[Any, Any], _Result], what: object, scope: object) -> _Result:
        """Calls `work`, which must change nothing. A context that repeats an action may give its earlier result."""
        return work(what, scope)

    def settled(self, value: Value) -> Value:
        """The value as one for all cases, in a context that plays many at once."""
        return value

    def total(self, handful: Handful) -> Number | None:
        """The sum of the kept dice, if this context can give it without their faces."""
        return None

    def expect_rerolls(self, scores: Sequence[Number], rolled_before: int) -> None:
        """Is told of scores that will be rolled again if they all tie, so that the odds can skip those cases."""


class QuietContext(EvalContext):
    """For a fight that nobody reads."""

    narrated = False
