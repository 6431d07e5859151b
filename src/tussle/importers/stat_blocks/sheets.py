"""Sheets from stat blocks, as members paste them from a forum or a chat."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from tussle.errors import Faults, InputError, Problem, TussleError
from tussle.importers.stat_blocks.blocks import Block, read_blocks
from tussle.importers.stat_blocks.lines import NAME, Stat, StatKind, StatValue, yes_or_no
from tussle.importers.stat_blocks.nothing import says_no_group, says_nothing
from tussle.language import GivenDice, Value, roll_formula
from tussle.rulebook import Rulebook, Sheet, SheetField, read_sheet, read_value
from tussle.text import VERY_NEAR, either, fold, nearest, quoted

_OWN = (
    Stat(NAME, ("character name", "full name"), "text"),
    Stat("side", ("team",), "text"),
    Stat("tactic", ("tactics",), "list"),
)
_KINDS: dict[str, StatKind] = {"whole": "number", "number": "number", "flag": "flag", "list": "list"}
_OUT_OF = re.compile(r"([-+−]?\d{1,40}) *(?:/|out of) *(\d{1,40})")
_WORKED_OUT = (
    re.compile(r"(?P<sum>[^=]+)= *(?P<total>\d+)(?:/(?P=total))?(?: [^\W\d]+)?"),
    re.compile(r"(?P<total>\d+) *[(\[=](?P<sum>[^=]+?)[)\]]?"),
)
_REMARK = re.compile(r"\([^\d()]*+\)|[^\W\d]{2,}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Pasted:
    written: dict[str, object] = field(default_factory=dict)
    """Keyed as in a script, with each value as text. The items of a list are parted by commas."""
    ignored: list[str] = field(default_factory=list)
    """What was taken as notes."""
    problems: list[Problem] = field(default_factory=list)
    """What could be read in more than one way. Wrong and missing values are for `read_sheet` to find."""
    emptied: list[str] = field(default_factory=list)
    """The fields that it says "none" for."""


def read_stat_blocks(rulebook: Rulebook, text: str, groups: Container[str] = ()) -> list[Pasted]:
    """Each block in the text, however wrong or incomplete, so that a form can be filled from it.

    `groups` has the folded names of real groups, which are never taken for a way of saying "no group".
    """
    stats = sheet_stats(rulebook)
    return [read_block(rulebook, stats, block, groups) for block in read_blocks(text, stats)]


def sheet_stats(rulebook: Rulebook) -> list[Stat]:
    return [*(_stat(rulebook, name, sheet_field) for name, sheet_field in rulebook.sheet.items()), *_OWN]


def read_pasted_sheets(rulebook: Rulebook, options: Mapping[str, Value], text: str) -> list[Sheet]:
    """The checked sheets in a text. One error lists every fault, each under its fighter's name and its field."""
    blocks = read_stat_blocks(rulebook, text)
    if not any(block.written.keys() - {NAME} for block in blocks):
        wanted = [rulebook.label(name) for name, sheet_field in rulebook.sheet.items() if sheet_field.required]
        if wanted or not blocks:
            mend = f"Give the {either(['name', *wanted], 'and')}, each with its value on a line of its own."
            raise InputError("No stats were found in this text.", mend)
    faults, sheets, names = Faults(), [], set()
    for number, block in enumerate(blocks, 1):
        name = str(block.written.get(NAME, ""))
        who = quoted(name)[1:-1] or f"Fighter {number}"
        problems = list(block.problems)
        if not name:
            problems.append(Problem("The fighter has no name.", 'Start with a line like "Name: Ash".', (NAME,)))
        elif fold(name) in names:
            problems.append(Problem(f"Two fighters are called {quoted(name)}.", "Give each its own name.", (NAME,)))
        names.add(fold(name))
        try:
            sheets.append(read_sheet(rulebook, options, {**block.written, NAME: name or who}))
        except TussleError as error:
            doubted = {problem.path for problem in block.problems}
            problems += [problem for problem in error.problems if problem.path not in doubted]
        faults.problems += [replace(problem, path=(who, *problem.path)) for problem in problems]
    faults.raise_any()
    return sheets


def _pools_filled_by(rulebook: Rulebook, name: str) -> list[str]:
    own = re.compile(rf"\s*me\.(?:sheet\.)?{re.escape(name)}\s*(?:\+.*)?", re.DOTALL)
    return [
        key for key, pool in rulebook.pools.items() if key == name or (pool.full and own.fullmatch(pool.full.source))
    ]


def _stat(rulebook: Rulebook, name: str, sheet_field: SheetField) -> Stat:
    pools = _pools_filled_by(rulebook, name)
    spellings = [name, rulebook.label(name), sheet_field.label, *sheet_field.also, *pools, *map(rulebook.label, pools)]
    if sheet_field.type in ("whole", "number"):
        forms = ("{} points", "{} pts", "{} score", "{} stat", "base {}")
        spellings += [form.format(spelling) for form in forms for spelling in spellings if spelling]
    if pools:
        spellings += [f"{word} {spelling}" for word in ("max", "maximum") for spelling in spellings if spelling]
    choices = list(rulebook.choices(sheet_field) or ())
    if sheet_field.of == ["moves"]:
        choices += [alias for move in choices for alias in rulebook.moves[move].also]
    kind = _KINDS.get(sheet_field.type, "text")
    return Stat(name, tuple(spellings), kind, frozenset(map(fold, choices)), sheet_field.required)


def read_block(rulebook: Rulebook, stats: list[Stat], block: Block, groups: Container[str] = ()) -> Pasted:
    faults, ignored, emptied = Faults(), list(block.notes), list[str]()
    written: dict[str, object] = {NAME: block.names[0]} if block.names else {}
    if len(block.names) > 1:
        cause = f"The name could be {either(map(quoted, block.names[:5]))}."
        faults.add(cause, 'Put "Name:" before the right one.', (NAME,))
    for value in block.values:
        name, typed = value.stat.name, value.typed
        with faults.gather(name):
            typed = _value(rulebook, value)
        if rulebook.groups and name == rulebook.groups.field:
            typed = value.typed if fold(value.typed) in groups else typed
            if typed and fold(typed) not in groups and fold(typed) not in value.stat.choices and says_no_group(typed):
                ignored.append(f"{rulebook.label(name)}: {typed}, which is read as none")
                typed = ""
        if not typed:
            emptied += [name] if value.typed else []
            continue
        first = str(written.setdefault(name, typed))
        if _meaning(rulebook, name, first) != _meaning(rulebook, name, typed):
            cause = f'"{rulebook.label(name)}" is given twice, as {quoted(first)} and as {quoted(typed)}.'
            faults.add(cause, "Keep one. If these are two fighters, start each with its name.", (name,))
    if stats and re.search(r"\w \w+: \S", given := str(written.get(NAME, ""))):
        faults.add(f"{quoted(given)} may hold more than the name.", "Put each label on a line of its own.", (NAME,))
    missing = [stat for stat in stats if stat.name not in written and stat not in _OWN]
    for note in block.notes:
        if meant := _perhaps_meant(note, missing):
            labels = either(f'"{rulebook.label(stat.name)}"' for stat in meant)
            mend = f"If it means {labels}, call it that. If not, remove it."
            faults.add(f"{quoted(note)} looks like a stat, but none has that name.", mend, (meant[0].name,))
    return Pasted(written, ignored, list(dict.fromkeys(faults.problems)), emptied)


def _value(rulebook: Rulebook, value: StatValue) -> str:
    stat, typed = value
    if stat.kind == "flag" and (ticked := yes_or_no(typed)) is not None:
        return "yes" if ticked else "no"
    if stat.name != NAME and says_nothing(typed) and fold(typed) not in stat.choices:
        return typed if stat.required else ""
    if stat.kind == "list" or (stat.fits(typed) and stat.choices):
        return ", ".join(stat.items(typed))
    return _number(rulebook, stat.name, typed) if stat.kind == "number" else typed


def _number(rulebook: Rulebook, name: str, typed: str) -> str:
    is_whole = rulebook.sheet[name].type == "whole"
    if is_whole and _THOUSANDS.fullmatch(typed):
        raise InputError(f"{quoted(typed)} could be read in two ways.", "Write it without the dot.")
    if worked := next(filter(None, (form.fullmatch(typed) for form in _WORKED_OUT)), None):
        return worked["total"] if _adds_up(rulebook, name, worked["sum"], worked["total"]) else typed
    if not (pair := _OUT_OF.fullmatch(typed)):
        return typed
    now, most = pair.groups()
    is_pool = bool(_pools_filled_by(rulebook, name))
    if int(now.replace("−", "-")) == int(most) or (is_pool and int(now.replace("−", "-")) < int(most)):
        return most if is_pool or is_whole else typed
    if is_pool or is_whole:
        raise InputError(f"{quoted(typed)} could mean {now} or {most}.", "Write just the one number.")
    return typed


def _adds_up(rulebook: Rulebook, name: str, working: str, total: str) -> bool:
    """Whether a member's working gives the total. One that names another field may hold a bonus that the rules add."""
    if set(re.findall(r"\w+", fold(working))) & {fold(rulebook.label(key)) for key in rulebook.sheet if key != name}:
        return False
    try:
        return str(roll_formula(_REMARK.sub(" ", working), GivenDice([])).total) == total
    except TussleError:
        return False


def _meaning(rulebook: Rulebook, name: str, typed: str) -> object:
    try:
        value = read_value(rulebook, rulebook.sheet[name], typed) if name in rulebook.sheet else typed
    except TussleError:
        value = typed
    return fold(value) if isinstance(value, str) else value


def _perhaps_meant(note: str, missing: list[Stat]) -> list[Stat]:
    """The missing stats whose label a note may misspell. Otherwise they would quietly take their defaults."""
    label, _, typed = (part.strip() for part in note.partition(":"))
    if not typed or len(label.split()) > 2:
        return []
    near = [
        stat
        for stat in missing
        if (stat.fits(typed) or stat.kind in ("list", "text")) and nearest(label, stat.spellings, VERY_NEAR)
    ]
    return near or [stat for stat in missing if stat.choices and stat.fits(typed)]
