"""Gives each move what it takes from its kinds, and reads the values of its fields."""

from typing import Any

from tussle.errors import Faults, InputError, KeyPath
from tussle.formula.parse import Phrases
from tussle.formula.values import Value
from tussle.reading.names import suggestion
from tussle.rulebook.code import Formula, Procedure
from tussle.rulebook.fields import read_value
from tussle.rulebook.model import Move, MoveName, Rulebook
from tussle.rulebook.schema import Entry, Field, Kind, MoveEntry, RulebookFile

_INHERITED = [key for key in Kind.model_fields if key not in Entry.model_fields]


def lineage(file: RulebookFile, entry: Kind) -> list[str]:
    """The entry's kind, that kind's kind, and so on."""
    names: list[str] = []
    while entry.kind:
        if entry.kind not in file.kinds:
            raise InputError(f'Unknown kind "{entry.kind}".', suggestion(entry.kind, file.kinds), ("kind",))
        if entry.kind in names:
            raise InputError(f'The kind "{entry.kind}" is built on itself.', "Break the circle.", ("kind",))
        names.append(entry.kind)
        entry = file.kinds[entry.kind]
    return names


def merge(file: RulebookFile, name: str) -> Move:
    """Lists and tables add up along the kinds. For anything else the nearest one to say it holds."""
    entry = file.moves[name]
    kinds = lineage(file, entry)
    keys: dict[str, Any] = {key: getattr(entry, key) for key in (*Entry.model_fields, "also")}
    for part in [*(file.kinds[kind] for kind in reversed(kinds)), entry]:
        for key in part.model_fields_set.intersection(_INHERITED):
            value = getattr(part, key)
            if isinstance(value, list):
                value = keys.get(key, []) + value
            elif isinstance(value, dict):
                value = keys.get(key, {}) | value
            keys[key] = value
    return Move.model_construct(name=MoveName(name), kinds=tuple(kinds), values={}, **keys)


def read_move_field(rulebook: Rulebook, field: Field, written: object, phrases: Phrases, path: KeyPath) -> Value:
    if field.type not in ("formula", "steps"):
        return read_value(rulebook, field, written)
    code = (Formula if field.type == "formula" else Procedure).read(written, phrases)
    code.path = path
    return code


def fill_fields(rulebook: Rulebook, move: Move, entry: MoveEntry, phrases: Phrases, faults: Faults) -> None:
    given = entry.model_extra or {}
    for key in given:
        if key not in move.fields:
            mend = suggestion(key, [*move.fields, *MoveEntry.model_fields])
            faults.add(f'Unknown key "{key}".', mend, ("moves", move.name, key))
    for name, field in move.fields.items():
        path: KeyPath = ("moves", move.name, name)
        if name not in given and field.default is not None:
            kind = next((kind for kind in move.kinds if rulebook.kinds[kind].fields.get(name) is field), None)
            path = (*(("kinds", kind) if kind else ("moves", move.name)), "fields", name, "default")
        if (written := given.get(name, field.default)) is not None:
            with faults.gather(*path):
                move.values[name] = read_move_field(rulebook, field, written, phrases, path)
        elif field.optional:
            move.values[name] = () if field.type == "list" else None
        else:
            faults.add(f'"{name}" is missing.', "Moves of this kind need it.", path)
