"""Reads typed values as people write them. Sheets, options, move fields and claims all come through here."""

import re
from collections.abc import Callable, Mapping, Sized
from fractions import Fraction

from immutabledict import immutabledict

from tussle import limits
from tussle.errors import Faults, InputError, LimitError
from tussle.language import Number, Value, describe, exact, number_text, read_number, shown
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.model import Rulebook, spellings
from tussle.rulebook.schema.tables import Field
from tussle.text import clean, find, fold

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def _bounded(field: Field, number: Number) -> Number:
    if field.min is not None and number < field.min:
        raise InputError(f"{number_text(number)} is too low.", f"The least is {number_text(field.min)}.")
    if field.max is not None and number > field.max:
        raise InputError(f"{number_text(number)} is too high.", f"The most is {number_text(field.max)}.")
    return number


def _flag(written: object) -> bool:
    if isinstance(written, bool):
        return written
    if isinstance(written, str) and fold(written) in _FLAGS:
        return _FLAGS[fold(written)]
    raise InputError(f"{shown(written)} is neither true nor false.", "Write true or false.")


def _text(written: object) -> str:
    # A spreadsheet makes a number of the choice "2".
    if type(written) is int:
        written = str(exact(written))
    if not isinstance(written, str):
        raise InputError(f"{shown(written)} is not text.", "Give one word or name.")
    return clean(written) if written.strip() else ""


def finder(known: Mapping[str, str], what: str) -> Callable[[str], str]:
    """`find` for many names in a row: it goes through all the known ones only for a name that is wrong."""
    folded: dict[str, set[str]] = {}

    def find_name(typed: str) -> str:
        if typed in known:
            return known[typed]
        if not folded:
            for spelling, name in known.items():
                folded.setdefault(fold(spelling), set()).add(name)
        meant = folded.get(fold(typed), set())
        return next(iter(meant)) if len(meant) == 1 else find(typed, known, what)

    return find_name


def _chooser(rulebook: Rulebook, field: Field, choices: tuple[str, ...]) -> Callable[[object], Value]:
    own = {choice: choice for choice in choices}
    of_moves = field.of == ["moves"]
    known = spellings((name, rulebook.moves[name]) for name in choices) if of_moves else own
    find_name = finder(known, "move" if of_moves else "choice")
    return lambda written: own[find_name(_text(written))]


def _reader(rulebook: Rulebook, field: Field, type_: str) -> Callable[[object], Value]:
    if (choices := rulebook.choices(field)) is not None:
        return _chooser(rulebook, field, choices)
    if type_ in ("whole", "number"):
        return lambda written: _bounded(field, read_number(written, whole=type_ == "whole"))
    return _flag if type_ == "flag" else _text


def check_list_length(items: Sized) -> None:
    if len(items) > limits.LIST_ITEMS:
        raise LimitError(f"The list is too long: the limit is {limits.LIST_ITEMS:,} items.")


def _list(rulebook: Rulebook, field: Field, written: object) -> tuple[Value, ...]:
    if isinstance(written, str):
        written = [item for item in re.split("[,;]", written, maxsplit=2 * limits.LIST_ITEMS) if item.strip()]
    if not isinstance(written, list | tuple):
        raise InputError(f"{shown(written)} is not a list.", "Give its items, with commas between them.")
    check_list_length(written)
    if not written:
        return ()
    faults, items, read = FewFaults(), [], _reader(rulebook, field, field.of[0] if field.of else "text")
    for position, item in enumerate(written):
        with faults.gather(position):
            items.append(read(item))
    faults.raise_any()
    return tuple(item for item in items if item != "")


def read_value(rulebook: Rulebook, field: Field, written: object) -> Value:
    if field.type == "list":
        return _list(rulebook, field, written)
    return _reader(rulebook, field, field.type)(written)


def read_fields(
    rulebook: Rulebook, fields: Mapping[str, Field], given: Mapping[str, object], what: str, faults: Faults
) -> dict[str, Value]:
    """The value of every field, in declared order. A field at fault is left out, and added to `faults`."""
    known, values, seen = spellings(fields.items()), {}, set()
    for key, written in given.items():
        with faults.gather(str(key)):
            name = find(str(key), known, what)
            if name in seen:
                raise InputError(f'"{name}" is given twice.', "Keep one.")
            if written is not None and (written != "" or fields[name].type == "text"):
                seen.add(name)
                values[name] = read_value(rulebook, fields[name], written)
    for name, field in fields.items():
        if name in seen:
            continue
        if field.default is not None:
            values[name] = read_value(rulebook, field, field.default)
        elif field.may_be_left_out:
            values[name] = () if field.type == "list" else None
        else:
            faults.add(f'"{name}" is missing.', "Add it.", (name,))
    return {name: values[name] for name in fields if name in values}


def respelt(rulebook: Rulebook, field: Field, written: object) -> object:
    """A field's value as the rulebook spells it, and as a file holds it."""
    return as_written(read_value(rulebook, field, written))


def read_options(rulebook: Rulebook, given: Mapping[str, object]) -> immutabledict[str, Value]:
    faults = FewFaults()
    options = read_fields(rulebook, rulebook.options, given, "option", faults)
    faults.raise_any()
    return immutabledict(options)


def as_written(value: Value) -> object:
    """The value for a JSON file, in a form that `read_value` reads back exactly."""
    if isinstance(value, tuple):
        return [as_written(item) for item in value]
    if isinstance(value, Fraction | str):
        return describe(value)
    return value
