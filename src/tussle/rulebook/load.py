"""Turns a rulebook file into a checked `Rulebook`, or lists what is wrong with it."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tussle import limits
from tussle.errors import Faults, InputError, LimitError, rewriting
from tussle.language import WORDS, Value, tree
from tussle.rulebook.check.between import SECTIONS
from tussle.rulebook.check.code import check_code
from tussle.rulebook.check.tables import RESERVED_NAMES, check_tables
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.figures import check_blanks, with_figures
from tussle.rulebook.fixed import fixed_formulas
from tussle.rulebook.forbidding import built_in_bans
from tussle.rulebook.model import BUILT_IN_MOVES, STATES, EffectName, Move, NamedFormula, Rulebook, band_note
from tussle.rulebook.moves import fill_fields, merged_moves
from tussle.rulebook.parts import all_nodes, as_typed, parts
from tussle.rulebook.schema.code import Code
from tussle.rulebook.schema.forms import fill_in
from tussle.rulebook.schema.tables import FORMAT, Field, Lasts, Note, RulebookFile
from tussle.rulebook.sizes import CountingPhrases, TooMuchCodeError, check_length, check_sizes
from tussle.rulebook.wording import check_wording
from tussle.text.documents import Document

_SIGNATURE = re.compile(r"\s*(\w+)\s*(?:\(([\w\s,]*)\)\s*)?")


def _declared_names(data: dict[str, object]) -> Iterator[str]:
    """The names that formulas may use, read from the raw tables because parsing needs them."""
    for path, text in parts(data, str):
        if path[0] == "lists" or {"of", "tags"}.intersection(path[-2:]):
            yield text
    for section in ("moves", "effects", "kinds", "summons"):
        if isinstance(declared := data.get(section), dict):
            yield from declared


def _functions(file: RulebookFile, faults: Faults) -> dict[str, NamedFormula]:
    functions: dict[str, NamedFormula] = {}
    for signature, formula in file.formulas.items():
        found = _SIGNATURE.fullmatch(" ".join(signature.split()))
        parameters = tuple((found[2] or "").replace(",", " ").split()) if found else ()
        path = ("formulas", signature)
        if not found or len(set(parameters)) < len(parameters):
            faults.add("This is not a formula's name.", 'Write it like bonus or "bonus(size, weight)".', path)
        elif taken := RESERVED_NAMES.intersection(parameters) or {found[1]}.intersection(functions):
            faults.add(f'"{min(taken)}" already means something else.', "Choose another name.", path)
        else:
            functions[found[1]] = NamedFormula(parameters, formula)
    return functions


def _symbols(file: RulebookFile, moves: dict[str, Move]) -> dict[str, Value]:
    words = [*STATES, *BUILT_IN_MOVES, *file.pools, *file.kinds]
    words += [item for items in file.lists.values() for item in items]
    words += [choice for _, field in parts(file, Field) if len(field.of) > 1 for choice in field.of]
    words += [tag for declared in (file.kinds, moves, file.effects) for part in declared.values() for tag in part.tags]
    symbols: dict[str, Value] = {word: word for word in words}
    symbols |= {name: EffectName(name) for name in file.effects}
    symbols |= {name: move.name for name, move in moves.items()}
    symbols |= {name: tuple(symbols[item] for item in items) for name, items in file.lists.items()}
    return symbols | {"moves": tuple(move.name for move in moves.values())}


def _check_format(data: dict[str, object]) -> None:
    written = data.get("format")
    if written is None and "fighters" in data:
        raise InputError("This is a fight script, not a rulebook.", "Referee it with tussle play.")
    if isinstance(written, int) and written != FORMAT:
        mend = "Update Tussle." if written > FORMAT else f"Write format = {FORMAT}."
        raise InputError(
            f"This rulebook has format {written}, and this Tussle reads format {FORMAT}.", mend, ("format",)
        )


def _build(document: Document) -> Rulebook:
    _check_format(document.data)
    check_sizes(document.data)
    rules = {key: part for key, part in document.data.items() if key != "builder"}
    phrases = CountingPhrases(_declared_names(rules))
    file = fill_in(RulebookFile, with_figures(rules), phrases)
    for path, code in parts(file, Code):
        code.path = as_typed(document.data, path)
    faults, moves = FewFaults(), merged_moves(file)
    # The order of effects and moves is part of the rules, so keys are not sorted.
    canonical = json.dumps(document.data, separators=(",", ":"), default=str)
    sections: dict[str, Any] = dict(file) | {"moves": moves}
    sections["notes"] = file.notes | {
        band_note(position): Note.model_construct(says=band.says, staff=band.staff)
        for position, band in enumerate(file.fight.end_bands)
        if band.says
    }
    rulebook = Rulebook.model_construct(
        **sections,
        functions=_functions(file, faults),
        symbols=_symbols(file, moves),
        effect_places={name: place for place, name in enumerate(file.effects)},
        changed_names=frozenset(n for one in file.effects.values() for n in (*one.changes, *one.losses, *one.gains)),
        timed_in={
            unit: frozenset(name for name, effect in file.effects.items() if getattr(effect.lasts, unit))
            for unit in Lasts.model_fields
        },
        moments=frozenset(file.fight.on).union(*(effect.on for effect in file.effects.values())),
        fixed_formulas=frozenset(),
        plain_names={},
        bans={},
        digest=hashlib.sha256(canonical.encode()).hexdigest(),
        document=document,
    )
    check_tables(rulebook, file, faults)
    check_blanks(file, faults)
    check_wording(rulebook, faults)
    faults.raise_any()
    fill_fields(rulebook, file, phrases, faults)
    check_code(rulebook, faults)
    faults.raise_any()
    read = {(node.name, code.path[0]) for code, node in all_nodes(rulebook) if isinstance(node, tree.Name)}
    taken = {*RESERVED_NAMES, *rulebook.functions}
    found = {
        "reads_round": any(name == "round" for name, _ in read),
        "reads_words": any(name == "words" and section not in SECTIONS for name, section in read),
        "bans": built_in_bans(rulebook),
        "fixed_formulas": fixed_formulas(rulebook),
        "plain_names": {name: value for name, value in rulebook.symbols.items() if name not in taken} | WORDS,
    }
    return rulebook.model_copy(update=found)


def read_rulebook(document: Document) -> Rulebook:
    with document.placing():
        check_length(document.text)
        try:
            with rewriting(lambda problem: replace(problem, path=as_typed(document.data, problem.path))):
                return _build(document)
        except TooMuchCodeError:
            cause = f"The formulas and steps are too long: the limit is {limits.RULE_WORDS:,} words and signs in all."
            raise LimitError(cause, "Say what moves share once, in a kind or a procedure.") from None
        except RecursionError:
            raise LimitError("The rules nest too deeply.", "Use fewer formulas inside each other.") from None
