"""A fighter's sheet: read, completed and checked against its rulebook."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from immutabledict import immutabledict

from tussle.errors import Faults, InputError
from tussle.formula.tray import Tray
from tussle.formula.values import Value
from tussle.reading.names import clean, find, fold
from tussle.rulebook.fields import as_written, read_fields, read_value
from tussle.rulebook.model import BUILT_IN_MOVES, EffectName, Rulebook, spellings
from tussle.rulebook.schema import Field
from tussle.rulebook.scope import RuleScope

OWN_KEYS = ("name", "side", "tactic")
_TEXTS = Field.model_construct(type="list")


@dataclass(frozen=True)
class Sheet:
    name: str
    values: immutabledict[str, Value]
    side: str = ""
    tactic: tuple[str, ...] = ()
    worked_out: frozenset[str] = frozenset()
    """The fields that the rulebook filled in by formula."""

    def __str__(self) -> str:
        return self.name

    def as_written(self) -> dict[str, object]:
        """The sheet keyed as in a script."""
        own = {"name": self.name, "side": self.side, "tactic": list(self.tactic)}
        given = {name: value for name, value in self.values.items() if name not in self.worked_out}
        return {key: value for key, value in own.items() if value} | {
            name: as_written(value) for name, value in given.items() if value is not None
        }


def always_on(rulebook: Rulebook, values: Mapping[str, Value]) -> list[EffectName]:
    """The effects that a sheet keeps on."""
    kept = (values[name] for name, field in rulebook.sheet.items() if field.always_on)
    listed = (effect for value in kept for effect in (value if isinstance(value, tuple) else (value,)))
    return [effect for effect in dict.fromkeys(listed) if isinstance(effect, EffectName)]


def find_move(rulebook: Rulebook, typed: str) -> str:
    if typed in rulebook.moves or typed in BUILT_IN_MOVES:
        return typed
    return find(typed, spellings(rulebook.moves.items()) | {name: name for name in BUILT_IN_MOVES}, "move")


class _UnreadFieldError(Exception):
    """A rule reads a field that is already at fault, so it has nothing to add."""


class _Draft(dict[str, Value]):
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __missing__(self, name: str) -> Value:
        raise _UnreadFieldError


class _SheetScope(RuleScope):
    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, _Draft):
            return owner if name == "sheet" else owner[name]
        return super().attribute(owner, name)

    def has(self, owner: Value, what: Value) -> bool:
        if isinstance(owner, _Draft):
            return any(self.has(effect, what) for effect in always_on(self.rulebook, owner))
        return super().has(owner, what)


def _complete(scope: RuleScope, draft: _Draft) -> frozenset[str]:
    blank = {name: field.otherwise for name, field in scope.rulebook.sheet.items() if draft.get(name, 0) in (None, ())}
    for name, formula in blank.items():
        if formula:
            try:
                draft[name] = scope.value(formula)
            except _UnreadFieldError:
                del draft[name]
    return frozenset(name for name, formula in blank.items() if formula)


def _check(scope: RuleScope, draft: _Draft, faults: Faults) -> None:
    for check in scope.rulebook.checks:
        paths: list[tuple[str, ...]] = [(name,) for name in check.fields]
        for path in paths or [()]:
            with suppress(_UnreadFieldError):
                inner = scope.also(value=draft[path[0]] if path else None)
                if not inner.value(check.rule):
                    faults.add(inner.text(check.message), path=path)


def _name(written: object) -> str:
    if written is None:
        raise InputError("The fighter has no name.", 'Add one, like name = "Ash".')
    if isinstance(written, bool) or not isinstance(written, str | int):
        raise InputError("A name must be text.", "Put it in quotes.")
    return clean(str(written))


def _tactic(rulebook: Rulebook, written: object) -> tuple[str, ...]:
    faults, moves = Faults(), []
    listed = read_value(rulebook, _TEXTS, written)
    for position, typed in enumerate(listed if isinstance(listed, tuple) else ()):
        with faults.gather(position):
            moves.append(find_move(rulebook, str(typed)))
    faults.raise_any()
    return tuple(moves)


def read_sheet(rulebook: Rulebook, options: Mapping[str, Value], written: Mapping[str, object]) -> Sheet:
    """Raises one error that lists all of the sheet's faults."""
    faults = Faults()
    own = {fold(key): value for key, value in written.items() if fold(key) in OWN_KEYS}
    name = side = ""
    tactic: tuple[str, ...] = ()
    with faults.gather("name"):
        name = _name(own.get("name"))
    with faults.gather("side"):
        side = "" if own.get("side") in (None, "") else _name(own["side"])
    with faults.gather("tactic"):
        tactic = _tactic(rulebook, own.get("tactic") or [])
    # Our own keys are among the fields only so that a misspelt one gets the right suggestion.
    fields = rulebook.sheet | dict.fromkeys(OWN_KEYS, Field.model_construct(type="text", optional=True))
    given = {key: value for key, value in written.items() if fold(key) not in OWN_KEYS}
    draft = _Draft(read_fields(rulebook, fields, given, "key", faults), name=name, side=side)
    scope = _SheetScope(rulebook, options, Tray()).also(me=draft)
    worked_out = _complete(scope, draft)
    _check(scope, draft, faults)
    faults.raise_any()
    return Sheet(name, immutabledict((key, draft[key]) for key in rulebook.sheet), side, tactic, worked_out)
