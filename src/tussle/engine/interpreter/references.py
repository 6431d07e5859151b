"""Fighters and active effects as values in formulas."""

from dataclasses import dataclass
from typing import Self

from tussle.engine.state import ActiveEffect
from tussle.errors import RuleError
from tussle.language import Value, describe
from tussle.rulebook import Bundle, EffectName, Procedure


@dataclass(frozen=True)
class FighterRef:
    who: int
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class FighterPart:
    """`me.sheet`, `me.full` or `me.start`."""

    fighter: FighterRef
    part: str

    def __str__(self) -> str:
        return f"{self.fighter}.{self.part}"


class EffectRef(EffectName):
    """An effect on one fighter. It remembers how it was, so it can still be read once it has ended."""

    bearer: int
    active: ActiveEffect

    def __new__(cls, bearer: int, active: ActiveEffect) -> Self:
        ref = str.__new__(cls, active.name)
        ref.bearer, ref.active = bearer, active
        return ref


def as_fighter(value: Value) -> int | None:
    if type(value) is FighterRef:
        return value.who
    if value is not None:
        raise RuleError(f"A fighter is needed here, but this is {describe(value)}.")
    return None


def storable(value: Value) -> Value:
    """The value as the state keeps it, without ties to the action that is being played."""
    if isinstance(value, tuple):
        return tuple(map(storable, value))
    if isinstance(value, Procedure):
        raise RuleError("Steps cannot be kept for later.", "Keep the move that holds them.")
    if isinstance(value, Bundle | FighterPart):
        raise RuleError(f"{value} cannot be kept whole.", "Keep one of its values.")
    return EffectName(value) if isinstance(value, EffectRef) else value
