"""Gives each move what it takes from its kinds, and reads the values of its fields."""

from typing import Any

from tussle import limits
from tussle.errors import KeyPath, LimitError
from tussle.language import Phrases, Value
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.fields import read_value
from tussle.rulebook.model import Move, MoveName, Rulebook
from tussle.rulebook.schema.code import Formula, Procedure
from tussle.rulebook.schema.declarations import Declaration
from tussle.rulebook.schema.tables import Field, Kind, MoveTable, RulebookFile

_INHERITED = [key for key in Kind.model_fields if key not in Declaration.model_fields]


def _lineage(file: RulebookFile, declaration: Kind) -> list[str]:
    """Its kind, that kind's kind, and so on. It stops one past the limit, as it must in a circle."""
    names: list[str] = []
    while declaration.kind in file.kinds and len(names) <= limits.NESTING:
        names.append(declaration.kind)
        declaration = file.kinds[declaration.kind]
    return names


def _check_kinds(file: RulebookFile) -> None:
    faults = FewFaults()
    for section, declarations in (("kinds", file.kinds), ("moves", file.moves)):
        for name, declaration in declarations.items():
            if declaration.kind:
                faults.check_known("kind", declaration.kind, file.kinds, (section, name, "kind"))
    for name, kind in file.kinds.items():
        lineage, path = _lineage(file, kind), ("kinds", name, "kind")
        if name in lineage:
            faults.add(f'The kind "{name}" is built on itself.', "Break the circle.", path)
        elif len(set(lineage)) >= limits.NESTING:
            faults.add(f"Too many kinds are built on each other: the limit is {limits.NESTING}.", path=path)
    faults.raise_any()


def _merge(file: RulebookFile, name: str) -> Move:
    """The move with what it inherits. Lists and tables add up, and for other keys the nearest kind wins."""
    declaration = file.moves[name]
    kinds = _lineage(file, declaration) if declaration.kind else []
    # Every key is given, because working out pydantic's defaults afresh for each move is slow.
    keys: dict[str, Any] = {key: getattr(declaration, key) for key in MoveTable.model_fields}
    inherited: dict[str, Any] = {}
    for part in [*(file.kinds[kind] for kind in reversed(kinds)), declaration]:
        for key in part.model_fields_set.intersection(_INHERITED):
            value = getattr(part, key)
            if isinstance(value, list):
                value = inherited.get(key, []) + value
            elif isinstance(value, dict):
                value = inherited.get(key, {}) | value
            inherited[key] = value
    said = {*inherited, *declaration.model_fields_set.intersection(keys), "values"}
    return Move.model_construct(said, name=MoveName(name), kinds=tuple(kinds), values={}, **keys | inherited)


def merged_moves(file: RulebookFile) -> dict[str, Move]:
    _check_kinds(file)
    moves, size = {}, 0
    for name in file.moves:
        move = moves[name] = _merge(file, name)
        size += sum(map(len, (move.tags, move.costs, move.claims, move.needs, move.fields)))
        size += sum(len(claim.needs) + len(claim.of) // 8 for claim in move.claims.values())
        if size > limits.MOVE_PARTS:
            cause = (
                f"The moves have too many tags, costs, claims, needs and fields: the limit is {limits.MOVE_PARTS:,}."
            )
            raise LimitError(cause, "Give each kind only what its moves use.", ("moves", name))
    return moves


def _read_field(rulebook: Rulebook, field: Field, written: object, phrases: Phrases, path: KeyPath) -> Value:
    if field.type not in ("formula", "steps"):
        return read_value(rulebook, field, written)
    code = (Formula if field.type == "formula" else Procedure).read(written, phrases)
    code.path = path
    return code


def _defaults(rulebook: Rulebook, file: RulebookFile, phrases: Phrases, faults: FewFaults) -> dict[int, Value]:
    """Each default by the id of its field, read once however many moves share it."""
    defaults = {}
    for section, declarations in (("kinds", file.kinds), ("moves", file.moves)):
        for owner, declaration in declarations.items():
            for name, field in declaration.fields.items():
                if field.default is not None:
                    path = (section, owner, "fields", name, "default")
                    with faults.gather(*path):
                        defaults[id(field)] = _read_field(rulebook, field, field.default, phrases, path)
    return defaults


def fill_fields(rulebook: Rulebook, file: RulebookFile, phrases: Phrases, faults: FewFaults) -> None:
    defaults = _defaults(rulebook, file, phrases, faults)
    for move_name, move in rulebook.moves.items():
        given, known = file.moves[move_name].model_extra or {}, move.fields | MoveTable.model_fields
        for key in given:
            faults.check_known("key", key, known, ("moves", move_name, key))
        for name, field in move.fields.items():
            path = ("moves", move_name, name)
            if given.get(name) is not None:
                with faults.gather(*path):
                    move.values[name] = _read_field(rulebook, field, given[name], phrases, path)
            elif field.default is not None:
                move.values[name] = defaults.get(id(field))
            elif field.optional:
                move.values[name] = () if field.type == "list" else None
            else:
                faults.add(f'"{name}" is missing.', "Moves of this kind need it.", path)
