"""Checks that what a rulebook's tables declare fits together. The code in them is checked in code.py."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from tussle import limits
from tussle.errors import InputError, KeyPath, under
from tussle.language import FUNCTIONS, SPECIAL_FUNCTIONS, WORDS
from tussle.rulebook.check.vocabulary import EFFECT_PARTS, FIGHT_NAMES, FIGHTER_PARTS, ME_NAMES, MOVE_PARTS
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.fields import read_value
from tussle.rulebook.model import BUILT_IN_MOVES, OPENING_POST, SITUATION, Rulebook, spellings
from tussle.rulebook.parts import parts
from tussle.rulebook.schema.marks import TOTAL, Marking
from tussle.rulebook.schema.tables import Claim, Field, MoveTable, RulebookFile, SheetField
from tussle.rulebook.sheets import OWN_KEYS
from tussle.rulebook.tables import check_table
from tussle.text import clean, fold

RESERVED_NAMES = frozenset((*SITUATION, *FIGHT_NAMES, *ME_NAMES, *WORDS, "options", "moves", "d"))
_MOST_PICKS = 10
_ITEM_TYPES = ("text", "whole", "number", "flag")
_BUILT_IN_FUNCTIONS = (*FUNCTIONS, *SPECIAL_FUNCTIONS, "can_use")


def _known(names: Iterable[str], known: Collection[str], what: str, path: KeyPath, faults: FewFaults) -> None:
    for name in names:
        faults.check_known(what, name, known, (*path, name))


def _spelt_in_formulas(rulebook: Rulebook, file: RulebookFile) -> Iterator[tuple[KeyPath, Iterable[str], set[str]]]:
    """Each table whose keys formulas spell out, with the names that it may not use."""
    of_fighters = {*FIGHTER_PARTS, *OWN_KEYS, *(["picked"] if file.picks else [])}
    yield ("sheet",), file.sheet, of_fighters
    yield ("pools",), file.pools, of_fighters
    yield ("values",), file.values, of_fighters | {*file.sheet, *file.pools}
    yield ("options",), file.options, set()
    yield ("procedures",), file.procedures, set()
    yield ("notes",), file.notes, set()
    yield ("lists",), file.lists, {*RESERVED_NAMES, "effects", *_ITEM_TYPES}
    yield ("tables",), file.tables, {*RESERVED_NAMES, *rulebook.functions}
    yield ("formulas",), rulebook.functions, {*RESERVED_NAMES, *file.lists}
    for name, effect in file.effects.items():
        yield ("effects", name, "values"), effect.values, set(EFFECT_PARTS)
    for section, declared in (("kinds", file.kinds), ("moves", file.moves)):
        for name, part in declared.items():
            yield (section, name, "fields"), part.fields, {*MOVE_PARTS, *MoveTable.model_fields}
            yield (section, name, "claims"), part.claims, set()


def _check_names(rulebook: Rulebook, file: RulebookFile, faults: FewFaults) -> None:
    for path, names, taken in _spelt_in_formulas(rulebook, file):
        for name in names:
            if not name.isidentifier():
                faults.add(f'"{name}" cannot be used in formulas.', "Use letters, digits and _ only.", (*path, name))
            elif name in taken or (path[0] in ("formulas", "tables") and name.lower() in _BUILT_IN_FUNCTIONS):
                faults.add(f'"{name}" already means something else.', "Choose another name.", (*path, name))
    _check_typed_names(("moves",), file.moves, BUILT_IN_MOVES, faults)
    for section in ("effects", "pools", "options", "summons"):
        _check_typed_names((section,), getattr(file, section), (), faults)
    _check_typed_names(("sheet",), {n: f for n, f in file.sheet.items() if n not in OWN_KEYS}, OWN_KEYS, faults)
    for name, move in rulebook.moves.items():
        _check_typed_names(("moves", name, "claims"), move.claims, (), faults)


def _check_typed_names(
    path: KeyPath, declared: Mapping[str, object], taken: Collection[str], faults: FewFaults
) -> None:
    """Checks that the names that players type differ in more than letter case and spacing."""
    seen = {fold(name): name for name in taken}
    for name, part in declared.items():
        with faults.gather(*path, name):
            if clean(name) != name:
                raise InputError("This name has stray spaces or hidden characters.", f'Write "{clean(name)}".')
            for spelling in (name, *getattr(part, "also", ())):
                if seen.setdefault(fold(spelling), name) != name or name in taken:
                    raise InputError(f'"{spelling}" is already taken.', "Choose another name.")


def _check_keys_fit_type(field: Field) -> None:
    numbers = field.type in ("whole", "number") or (field.type == "list" and field.of in (["whole"], ["number"]))
    if field.of and field.type not in ("choice", "list"):
        raise InputError('Only a choice or a list has "of".', "Remove it, or change the type.", ("of",))
    for key in ("min", "max"):
        if getattr(field, key) is not None and not numbers:
            raise InputError(f'Only numbers have "{key}".', "Remove it, or change the type.", (key,))
    if isinstance(field, Claim) and field.default is not None:
        raise InputError("A claim has no default: it counts only when a player makes it.", "Remove it.", ("default",))


def _check_field(rulebook: Rulebook, field: Field, of_a_move: bool, faults: FewFaults) -> None:
    _check_keys_fit_type(field)
    if field.type in ("formula", "steps"):
        if not of_a_move:
            raise InputError(f'Only the fields of moves can be of type "{field.type}".', path=("type",))
        return
    sources = [*rulebook.lists, "moves", "effects", *(_ITEM_TYPES if field.type == "list" else ())]
    if len(field.of) == 1 and field.of[0] not in sources:
        raise InputError(f'Unknown list "{field.of[0]}".', faults.suggest(field.of[0], sources), ("of",))
    if field.type == "choice" and not field.of:
        raise InputError("A choice needs something to choose from.", 'Add of = ["this", "that"].')
    if field.only and not rulebook.choices(field):
        raise InputError(f'Nothing has the kind or tag "{field.only}".', "Check its spelling.", ("only",))
    if field.min is not None and field.max is not None and field.min > field.max:
        raise InputError("min is above max, so no value fits.", "Swap them.", ("min",))
    if isinstance(field, SheetField) and field.always_on and field.of != ["effects"]:
        raise InputError("Only effects can be always on.", 'Add of = "effects".', ("always_on",))
    if field.default is not None and not of_a_move:
        with under("default"):
            read_value(rulebook, field, field.default)


def _check_marks(rules: Marking, faults: FewFaults) -> None:
    path = ("marks", "categories")
    _check_typed_names(path, rules.categories, (TOTAL,), faults)
    if not 0 < len(rules.categories) <= limits.FIELDS:
        faults.add(f"Marks need from 1 to {limits.FIELDS} categories.", "Write each like Realism = 10.", path)
    if rules.step <= 0:
        faults.add("The step must be above 0.", "Leave it out for whole numbers.", ("marks", "step"))
        return
    for name, category in rules.categories.items():
        if not 0 <= category.least < category.most or category.worth <= 0:
            cause = "A category's most must be above its least, its worth above 0, and none of them below 0."
            faults.add(cause, "To take marks off, add penalty = true.", (*path, name))
        elif (category.most - category.least) % rules.step or rules.count(category) > limits.SIDES:
            cause = f"The most must be a whole number of steps above the least, and under {limits.SIDES:,} steps."
            faults.add(cause, "Change it, or the step.", (*path, name))


def _check_built_in(rulebook: Rulebook, faults: FewFaults) -> None:
    opening = [] if rulebook.fight.opening == "none" else [OPENING_POST]
    taken = set(map(fold, spellings(rulebook.moves.items())))
    if opening and fold(OPENING_POST) in taken:
        faults.add(f'A move is already called "{OPENING_POST}".', "Rename that move.", ("fight", "opening"))
    taken |= set(map(fold, (*BUILT_IN_MOVES, *opening)))
    for move, name in rulebook.fight.built_in:
        with faults.gather("fight", "built_in", move):
            if name and fold(clean(name)) != fold(move) and fold(name) in taken:
                raise InputError(f'Another move is already called "{name}".', "Choose another name.")
        taken.add(fold(name))


def _check_fight(rulebook: Rulebook, faults: FewFaults) -> None:
    rules = rulebook.fight
    if rules.most_fighters is not None and rules.most_fighters < 2:
        faults.add("A fight needs at least 2 fighters.", path=("fight", "most_fighters"))
    for one, other in (("order", "initiative"), ("judge_within", "judge_under")):
        if getattr(rules, one) and getattr(rules, other):
            faults.add(f'A fight has "{one}" or "{other}", not both.', "Remove one.", ("fight", other))
    path: KeyPath = ("fight", "rounds_won")
    if rules.rounds_won and faults.check_known("pool", rules.rounds_won, rulebook.pools, path) and not rules.score:
        faults.add("Nothing says who wins a round.", 'Add a score, like score = "me.points".', path)
    for position, band in enumerate(rules.end_bands):
        path = ("fight", "end_bands", position)
        if band.pool:
            faults.check_known("pool", band.pool, rulebook.pools, (*path, "pool"))
        elif (band.at_least or band.at_most) and not rulebook.first_bar:
            faults.add("This band has no pool to look at.", 'Add one, like pool = "points".', path)
    _check_built_in(rulebook, faults)


def _check_picks(rulebook: Rulebook, faults: FewFaults) -> None:
    if not (rules := rulebook.picks):
        return
    if not 1 <= rules.count <= _MOST_PICKS:
        faults.add(f"A round has from 1 to {_MOST_PICKS} picks.", path=("picks", "count"))
    words = sorted({word for move in rulebook.moves.values() if move.timing == "turn" for word in move.known_as})
    for word, beaten in rules.beats.items():
        for name in (word, *beaten):
            faults.check_known("move, kind or tag", name, words, ("picks", "beats", word))


def _check_summons(file: RulebookFile, faults: FewFaults) -> None:
    for name, summon in file.summons.items():
        path = ("summons", name)
        _known(summon.sheet, file.sheet, "sheet field", (*path, "sheet"), faults)
        _known(summon.pools, file.pools, "pool", (*path, "pools"), faults)
        for position, move in enumerate(summon.moves):
            faults.check_known("move", move, file.moves, (*path, "moves", position))
        for pool in summon.pools:
            if pool in file.pools and file.pools[pool].side == "shared":
                mend = 'Remove it, or make the pool\'s side "pooled".'
                cause = f"The whole side shares {pool}, so a summon has none of its own."
                faults.add(cause, mend, (*path, "pools", pool))
        if summon.most < 1:
            faults.add("It could never be summoned.", "Give 1 or more.", (*path, "most"))


def check_tables(rulebook: Rulebook, file: RulebookFile, faults: FewFaults) -> None:
    with faults.gather("name"):
        clean(file.name)
    _check_names(rulebook, file, faults)
    if file.marks:
        _check_marks(file.marks, faults)
    _check_picks(rulebook, faults)
    for path, field in parts(file, Field):
        with faults.gather(*path):
            _check_field(rulebook, field, of_a_move=len(path) > 2 and path[2] == "fields", faults=faults)
    for name, table in file.tables.items():
        with faults.gather("tables", name):
            check_table(table)
    for position, check in enumerate(file.checks):
        _known(check.fields, file.sheet, "sheet field", ("checks", position, "fields"), faults)
    for section, declared in (("kinds", file.kinds), ("moves", file.moves)):
        for name, part in declared.items():
            _known(part.costs, file.pools, "pool", (section, name, "costs"), faults)
    for name, effect in file.effects.items():
        _known(effect.losses, file.pools, "pool", ("effects", name, "losses"), faults)
        _known(effect.gains, file.pools, "pool", ("effects", name, "gains"), faults)
        if len(effect.lasts.model_fields_set) > 1:
            faults.add("An effect has one duration.", "Keep one of these.", ("effects", name, "lasts"))
    _check_fight(rulebook, faults)
    _check_summons(file, faults)
