"""A fighter's sheet: read, completed and checked against its rulebook."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from immutabledict import immutabledict

from tussle import limits
from tussle.errors import Faults, InputError, LimitError, RuleError
from tussle.language import EvalContext, Value, exact
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.fields import as_written, finder, read_fields, read_value
from tussle.rulebook.model import BUILT_IN_MOVES, EffectName, Rulebook
from tussle.rulebook.schema.tables import Field
from tussle.rulebook.scope import RuleScope
from tussle.text import clean, fold

OWN_KEYS = ("name", "side", "tactic")
_OWN_FIELDS = dict.fromkeys(OWN_KEYS, Field.model_construct(type="text", optional=True))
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

    def __hash__(self) -> int:
        return hash(self.values)  # That one is cached, and the odds hash a sheet with every position.

    def as_written(self) -> dict[str, object]:
        """The sheet keyed as in a script."""
        own = {"name": self.name, "side": self.side, "tactic": list(self.tactic)}
        given = {name: value for name, value in self.values.items() if name not in self.worked_out}
        return {key: value for key, value in own.items() if value} | {
            name: as_written(value) for name, value in given.items() if value is not None
        }


def always_on(rulebook: Rulebook, values: Mapping[str, Value]) -> list[EffectName]:
    """The effects that a sheet keeps on, and those that everyone has."""
    kept = (values[name] for name, field in rulebook.sheet.items() if field.always_on)
    listed = (effect for value in kept for effect in (value if isinstance(value, tuple) else (value,)))
    shared = (EffectName(name) for name, effect in rulebook.effects.items() if effect.everyone)
    return [effect for effect in dict.fromkeys((*listed, *shared)) if isinstance(effect, EffectName)]


def _move_finder(rulebook: Rulebook) -> Callable[[str], str]:
    return finder(rulebook.move_spellings, "move")


def find_move(rulebook: Rulebook, typed: str) -> str:
    if typed in rulebook.moves or typed in BUILT_IN_MOVES:
        return typed
    return _move_finder(rulebook)(typed)


class _UnreadFieldError(Exception):
    """Raised when a rule reads a field that is already at fault. That rule is passed over."""


class _Draft(dict[str, Value]):
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __missing__(self, name: str) -> Value:
        raise _UnreadFieldError

    def __str__(self) -> str:
        return str(self["name"])


class _SheetScope(RuleScope):
    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, _Draft):
            if name not in self.rulebook.sheet and name not in ("sheet", "name", "side"):
                raise RuleError(f'A sheet has nothing called "{name}".')
            return owner if name == "sheet" else owner[name]
        return super().attribute(owner, name)

    def has(self, owner: Value, what: Value) -> bool:
        if isinstance(owner, _Draft):
            effects = always_on(self.rulebook, owner)
            self.evaluation.spend(len(effects) + len(self.rulebook.sheet) // 8)
            return any(self.has(effect, what) for effect in effects)
        return super().has(owner, what)


def sheet_scope(rulebook: Rulebook, options: Mapping[str, Value], **sheets: Sheet) -> RuleScope:
    """A scope for formulas about sheets outside a fight, which know the sheets by these names."""
    drafts = {name: _Draft(sheet.values, name=sheet.name, side=sheet.side) for name, sheet in sheets.items()}
    return _SheetScope(rulebook, options, EvalContext()).also(**drafts)


def _complete(scope: RuleScope, draft: _Draft, faults: Faults) -> frozenset[str]:
    sheet = scope.rulebook.sheet
    blank = {name: f.otherwise for name, f in sheet.items() if f.otherwise and draft.get(name, 0) in (None, ())}
    for name, formula in blank.items():
        empty = draft.pop(name)
        with faults.gather(name), suppress(_UnreadFieldError):
            # Read like a typed value, so that what a formula fills in keeps to the field's type and bounds.
            value = scope.also(me=_Draft(draft, **{name: empty})).value(formula)
            draft[name] = empty if value is None else read_value(scope.rulebook, sheet[name], as_written(value))
    return frozenset(blank)


def _check(scope: RuleScope, draft: _Draft, faults: Faults) -> None:
    for check in scope.rulebook.checks:
        paths: list[tuple[str, ...]] = [(name,) for name in check.fields]
        for path in paths or [()]:
            with faults.gather(*path), suppress(_UnreadFieldError):
                inner = scope.also(value=draft[path[0]] if path else None)
                if not inner.value(check.rule):
                    raise InputError(inner.text(check.message))


def _name(written: object) -> str:
    if written is None:
        raise InputError("The fighter has no name.", "Give it one.")
    if isinstance(written, bool) or not isinstance(written, str | int):
        raise InputError("A name must be text.", "Give a word or two.")
    return clean(written if isinstance(written, str) else str(exact(written)))


def _tactic(rulebook: Rulebook, written: object) -> tuple[str, ...]:
    if not written:
        return ()
    faults, moves, find_name = FewFaults(), [], _move_finder(rulebook)
    listed = read_value(rulebook, _TEXTS, written)
    for position, typed in enumerate(listed if isinstance(listed, tuple) else ()):
        with faults.gather(position):
            moves.append(find_name(str(typed)))
    faults.raise_any()
    return tuple(moves)


def _split(written: Mapping[str, object], faults: Faults) -> tuple[dict[str, object], dict[str, object]]:
    """The keys that every sheet has, and the rulebook's."""
    if len(written) > limits.LIST_ITEMS:
        raise LimitError(f"The sheet has too many keys: the limit is {limits.LIST_ITEMS:,}.")
    own: dict[str, object] = {}
    given = {}
    for key, value in written.items():
        if (name := fold(str(key))) not in OWN_KEYS:
            given[key] = value
        elif own.setdefault(name, value) is not value:
            faults.add(f'"{name}" is given twice.', "Keep one.", (key,))
    return own, given


def read_sheet(
    rulebook: Rulebook,
    options: Mapping[str, Value],
    written: Mapping[str, object],
    evaluation: EvalContext | None = None,
    *,
    summoned: bool = False,
) -> Sheet:
    """Reads a sheet, or raises one error with all its faults. Sheets that are read together share `evaluation`."""
    faults, evaluation = FewFaults(), evaluation or EvalContext()
    own, given = _split(written, faults)
    name = side = ""
    tactic: tuple[str, ...] = ()
    with faults.gather("name"):
        name = _name(own.get("name"))
    with faults.gather("side"):
        side = "" if own.get("side") in (None, "") else _name(own["side"])
    with faults.gather("tactic"):
        tactic = _tactic(rulebook, own.get("tactic"))
    # Our own keys are among the fields only so that a misspelt one gets the right suggestion.
    fields = rulebook.sheet | _OWN_FIELDS
    draft = _Draft(read_fields(rulebook, fields, given, "key", faults), name=name, side=side)
    evaluation.spend(sum(len(value) for value in draft.values() if isinstance(value, tuple)) + len(tactic))
    scope = _SheetScope(rulebook, options, evaluation).also(me=draft)
    worked_out = _complete(scope, draft, faults)
    if not summoned:  # The checks are for what players bring.
        _check(scope, draft, faults)
    faults.raise_any()
    return Sheet(name, immutabledict((key, draft[key]) for key in rulebook.sheet), side, tactic, worked_out)
