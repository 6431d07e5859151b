"""Writes the rules that an admin chose from choices.toml, and knows them again in any rulebook."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from textwrap import dedent, indent
from typing import Any

from tussle.builder.parts.editing import Changes
from tussle.builder.parts.form import Ask, Row
from tussle.builder.parts.names import Names, as_code, as_written
from tussle.builder.tables import Path
from tussle.builder.wording import group

BY_HAND = "by_hand"
_BLANK = re.compile(r"\{(\w+)\}")
_TERMS = {"term": "amount", "second_term": "second"}
"""The blanks that put a sum in brackets."""
_SUMS = ("amount", "second")
_CHANGED = ("changes", "losses", "gains")
_EITHER = ("blocks", "forbids")
_STEP = re.compile(r"\n(?=\S)(?!else\b)")
_CONDITIONAL = re.compile(r"if (?:(.+?)(?: and |(?=:)))??(?:d100 <= (\d+))?:(?: (.+)|\n((?: +.*\n?)+))")


@cache
def catalogue() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("choices.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Item:
    """One step with its block, one change, or one value of a key."""

    path: Path
    text: str
    when: str = ""
    chance: str = ""
    written: Any = field(default=None, compare=False)
    """As the file has it, if it comes from there."""

    @property
    def is_step(self) -> bool:
        return self.path[0] in ("steps", "on")

    def to_write(self) -> Any:
        if self.written is not None:
            return self.written
        if self.path[0] in _CHANGED:
            lines = [line.split(" ", 1) for line in self.text.split("\n")] + [["when", self.when]] * bool(self.when)
            return {key: as_written(value) for key, value in lines}
        if test := " and ".join(filter(None, (self.when, self.chance and f"d100 <= {self.chance}"))):
            return f"if {test}:\n{indent(self.text, '    ')}"
        return as_written(self.text)


def _steps(path: Path, text: str, conditions: Mapping[str, str]) -> Iterator[Item]:
    for step in _STEP.split(dedent(text).strip()) if text.strip() else ():
        found = _CONDITIONAL.fullmatch(step.strip())
        if found and (not found[1] or found[1] in conditions):
            yield Item(path, dedent(found[3] or found[4]), found[1] or "", found[2] or "", step)
        else:
            yield Item(path, step.strip(), written=step)


def items_in(table: Mapping[str, Any], conditions: Mapping[str, str], above: Path = ()) -> Iterator[Item]:
    for key, value in table.items():
        path = (*above, key)
        if path[0] in _CHANGED and len(path) == 2:
            for change in value if isinstance(value, list) else [value]:
                when = change["when"] if change.get("when") in list(conditions) else ""
                lines = (f"{name} {as_code(change[name])}" for name in sorted(change) if name != "when" or not when)
                yield Item(path, "\n".join(lines), when, written=change)
        elif isinstance(value, Mapping):
            yield from items_in(value, conditions, path)
        elif path[0] in ("steps", "on"):
            yield from _steps(path, value, conditions)
        elif key in _EITHER and isinstance(value, str) and not re.search(r"[(\[#\n]| or [^']*'", value):
            yield from (Item(path, part, written=part) for part in value.split(" or "))
        else:
            yield Item(path, as_code(value), written=value)


def keys_of(items: Sequence[Item]) -> Changes:
    """The keys that hold these items."""
    keys: Changes = {}
    for path in dict.fromkeys(item.path for item in items):
        own = [item for item in items if item.path == path]
        values = [item.to_write() for item in own]
        if own[0].is_step:
            steps = "\n".join(values)
            keys[path] = f"{steps}\n" if "\n" in steps else steps
        elif len(values) > 1 and path[-1] in _EITHER:
            keys[path] = " or ".join(map(as_code, values))
        else:
            keys[path] = values if len(values) > 1 and path[0] in _CHANGED else values[-1]
    return keys


def _fill(text: str, values: Mapping[str, str]) -> str:
    return _BLANK.sub(lambda found: group(values[_TERMS[found[1]]]) if found[1] in _TERMS else values[found[1]], text)


class Choices:
    """Those that one rulebook can use, for its moves or for its effects. `own` fills the blanks that no form asks."""

    def __init__(self, names: Names, section: str, /, **own: str) -> None:
        self._names, self._section, self._own = names, section, own
        self.options = {blank: dict(options) for blank, options in names.blanks.items()}

    def _can_use(self, choice: Mapping[str, Any]) -> bool:
        blanks = _BLANK.findall(choice["says"])
        return self._names.declared.issuperset(choice.get("needs", ())) and all(
            self.options.get(b, True) for b in blanks
        )

    @cached_property
    def offered(self) -> dict[str, dict[str, Any]]:
        return {key: choice for key, choice in catalogue()[self._section].items() if self._can_use(choice)}

    @cached_property
    def conditions(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for one in catalogue()["conditions"]:
            if one.get("only", self._section) == self._section and self._can_use(one):
                [blank] = _BLANK.findall(one["says"])
                options = self._names.blanks[blank].items()
                found |= {
                    _fill(one["rule"], {blank: code}): _fill(one["says"], {blank: said}) for code, said in options
                }
        return found

    def _patterns(self, key: str) -> list[Item]:
        return list(items_in(self.offered[key]["writes"], {}))

    def _asks(self, key: str) -> list[str]:
        """The cells of a row with this choice."""
        first, *more = self._patterns(key)
        is_steps = all(item.is_step for item in (first, *more))
        further = ["chance", "when"] if is_steps else ["when"] if first.path[0] in _CHANGED else []
        return [*_BLANK.findall(self.offered[key]["says"]), *further]

    def grid(self, asks: str, about: str = "", *, by_hand: bool = False) -> Ask:
        pools = list(self._names.blanks["pool"].values())
        shown = dict.fromkeys(catalogue()["blanks"], "…") | {"amount": "N", "second": "M", "stat": "a stat"}
        shown |= {"number": "a stat", "effect": "an effect", "move": "a move", "element": "an element"}
        shown |= {"effect_tag": "tagged", "move_tag": "tagged", "pool": " or ".join(pools[:2])}
        labels = {key: _fill(choice["says"], shown) for key, choice in self.offered.items()}
        if by_hand:
            labels[BY_HAND] = "Steps written by hand (code)"
        columns = {"what": Ask(type="choice", asks="What happens", choices=labels)}
        cells = {
            **{key: blank | {"choices": self.options.get(key, {})} for key, blank in catalogue()["blanks"].items()},
            "chance": {"type": "number", "asks": "Chance in %", "min": 1, "max": 100, "default": 100},
            "when": {"type": "choice", "asks": "Only if", "choices": self.conditions, "optional": True},
        }
        cells["pool"]["default"] = next(iter(self.options["pool"]), None)
        for key, cell in cells.items():
            users = [one for one in self.offered if key in self._asks(one)]
            if users and (cell["type"] == "sum" or cell.get("choices") != {}):
                columns[key] = Ask(**cell, only_for=users)
        if by_hand:
            about_steps = "Written by hand, and kept as it is unless you change it here."
            columns["steps"] = Ask(type="steps", asks="Steps", help=about_steps, only_for=[BY_HAND])
        return Ask(type="grid", asks=asks, help=about, optional=True, default=[], columns=dict(columns))

    def _matches(self, patterns: Sequence[Item], items: Sequence[Item]) -> Row | None:
        """The cells that make these items of those patterns, if any do."""
        seen: set[str] = set()

        def blank(found: re.Match[str]) -> str:
            name = _TERMS.get(found[1], found[1])
            if name in self._own:
                return re.escape(self._own[name])
            body = (
                f"(?P={name})"
                if name in seen
                else f"(?P<{name}>{'|'.join(map(re.escape, self.options[name])) if name in self.options else '.+?'})"
            )
            seen.add(name)
            return rf"(?P<{found[1]}_open>\()?{body}(?({found[1]}_open)\))" if found[1] in _TERMS else body

        def whole(some: Sequence[Item]) -> str:
            return "\n\n".join(f"{'.'.join(item.path)}\n{item.text}" for item in some)

        found = re.fullmatch(re.sub(r"\\\{(\w+)\\\}", blank, re.escape(whole(patterns))), whole(items))
        if not found or len({(item.when, item.chance) for item in items}) > 1:
            return None
        row = {name: self._names.words(found[name]) if name in _SUMS else found[name] for name in seen}
        if None in row.values() or whole(self._filled(patterns, row)).replace(" ", "") != whole(items).replace(" ", ""):
            return None
        return row | {key: cell for key in ("when", "chance") if (cell := getattr(items[0], key))}

    def _first_row(self, items: Sequence[Item]) -> tuple[Row, Sequence[Item]] | None:
        """The choice that the first of these items belongs to, and all its items."""
        for key in self.offered:
            patterns = self._patterns(key)
            if self._section == "moves":  # Steps run in order, so those of one choice stand together.
                first = items[0]
                inner = [
                    Item(one.path, one.text, first.when, first.chance) for one in _steps(first.path, first.text, {})
                ]
                tries: Any = [(inner, items[:1]), (items[: len(patterns)],) * 2]
            else:
                places = ([item for item in items if item.path[0] == one.path[0]] for one in patterns)
                tries = ((some, some) for some in product(*places) if any(item is items[0] for item in some))
            for some, taken in tries:
                if (row := self._matches(patterns, some)) is not None and set(row) <= set(self._asks(key)):
                    return {"what": key} | row, taken
        return None

    def read(self, table: Mapping[str, Any]) -> Iterator[Row | Item]:
        """A row for each choice that the table holds, and as they are, the items that are none."""
        items = list(items_in(table, self.conditions))
        while items:
            row, taken = self._first_row(items) or (None, items[:1])
            yield row or items[0]
            items = [item for item in items if all(item is not one for one in taken)]

    def _filled(self, patterns: Sequence[Item], row: Row) -> list[Item]:
        values = self._own | row | {key: self._names.formula(row[key]) for key in _SUMS if key in row}
        return [Item(tuple(_fill(key, values) for key in one.path), _fill(one.text, values)) for one in patterns]

    def write(self, row: Row) -> list[Item]:
        if row["what"] == BY_HAND:
            return [Item(("steps",), row["steps"])]
        items, when, chance = self._filled(self._patterns(row["what"]), row), row.get("when") or "", _chance(row)
        return [Item(items[0].path, "\n".join(item.text for item in items), when, chance)] if when or chance else items

    def says(self, row: Row) -> str:
        """The row as a sentence for players."""
        said: Row = {key: self.options.get(key, {}).get(cell, cell) for key, cell in row.items()}
        notes = (_chance(row) and f"{row['chance']}% chance", row.get("when") and f"if {self.conditions[row['when']]}")
        text = _fill(self.offered[row["what"]]["says"], said).replace("+-", "−").replace(" 1 turns", " 1 turn")
        return f"{text} ({', '.join(filter(None, notes))})." if any(notes) else f"{text}."


def _chance(row: Row) -> str:
    return "" if row.get("chance") in (None, 100) else str(row["chance"])
