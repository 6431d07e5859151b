"""A roster's columns beyond the sheet: their headings, and how each is read from a cell and written to one."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Any

from tussle import limits
from tussle.campaign import Boost, State, currency_name, has_currency, maim_names
from tussle.errors import InputError, LimitError
from tussle.importers.rosters.listing import RANKS, exact_items
from tussle.importers.stat_blocks.lines import Stat, yes_or_no
from tussle.importers.stat_blocks.nothing import NOTHING, says_nothing
from tussle.importers.tables.dates import Order, read_moment
from tussle.importers.tables.table import DASHES
from tussle.language import read_number
from tussle.rulebook import Rulebook, check_list_length
from tussle.text import clean, find, fold, quoted

OWNER, STEALING = "owner", "stealing_ranks"
PROFILE = ("pronouns", "link")
DATED = ("recoveries", "tier_changed")


# The first spelling is the heading in an export.
_COLUMNS = (
    Stat(OWNER, ("owner", "player", "played by", "writer", "player name", "owner name", "username"), "text"),
    Stat("rank", ("rank", "group rank"), "text"),
    Stat("leader", ("leader", "leads", "group leader", "is leader"), "flag"),
    Stat("status", ("status",), "text"),
    Stat("maims", ("maims", "maim", "maimings"), "list"),
    Stat("items", ("items", "item", "inventory"), "list"),
    Stat("points", ("banked points", "banked", "pts", "banked pts", "unspent points", "points banked"), "number"),
    Stat("currency", ("currency", "money"), "number"),
    Stat("recoveries", ("recovering until", "recovery", "recovery ends", "recovery end", "recovery until"), "text"),
    Stat("healed", ("healed",), "number"),
    Stat("tier_changed", ("last tier change", "tier change", "tier changed on", "last tier changed"), "text"),
    Stat("boosts", ("boosts",), "text"),
    Stat("trained_in", ("trained in",), "list"),
    Stat("healed_in", ("healed in",), "list"),
    Stat(RANKS, ("group ranks",), "list"),
    Stat(STEALING, ("stealing ranks",), "list"),
    Stat("pronouns", ("pronouns", "pronoun"), "text"),
    Stat("link", ("profile link", "profile", "forum profile", "profile url", "url", "bio link", "forum link"), "text"),
)
_STATUSES = {name: name for name in ("active", "retired", "dead")} | {"alive": "active", "deceased": "dead"}
_SEVERAL = re.compile(r"(\d{1,3}) ?[x×] (.+)|(.+?) \(?[x×] ?(\d{1,3})\)?", re.IGNORECASE)
_BOOST = re.compile(r"(\S+) ([-+]\d{1,15}) until (\S+) \((.*)\)", re.DOTALL)


def columns_of(rulebook: Rulebook) -> list[Stat]:
    """The columns beyond the sheet, without any heading that the rulebook uses for something of its own."""
    taken = {fold(t) for key, f in rulebook.sheet.items() for t in (key, rulebook.label(key), *f.also)}
    taken |= {fold(text) for key in rulebook.pools for text in (key, rulebook.label(key))}
    columns = []
    for stat in _COLUMNS:
        spellings = (*stat.spellings, stat.name)
        if stat.name == "currency" and has_currency(rulebook):
            spellings = (currency_name(rulebook), *spellings)
        free = tuple(spelling for spelling in spellings if fold(spelling) not in taken)
        name = f"character_{stat.name}" if fold(stat.name) in taken else stat.name
        columns.append(Stat(name, free or (name.replace("_", " "),), stat.kind))
    return columns


def field_of(column: str) -> str:
    return column.removeprefix("character_")


def exact_cell(items: Iterable[object]) -> str:
    return json.dumps(list(map(str, items)), ensure_ascii=False)


@dataclass(frozen=True)
class Cells:
    rulebook: Rulebook
    zone: tzinfo
    order: Order | None = None

    def read(self, field: str, typed: str) -> Any:
        """The value of one of the state's fields. An empty cell gives what a new character has."""
        exact = exact_items(typed)
        is_nothing = fold(typed) in (*NOTHING, "never") or (
            field not in (OWNER, "rank", *PROFILE) and says_nothing(typed)
        )
        if is_nothing and not exact:
            return getattr(State(), field, "" if field in (OWNER, *PROFILE) else ())
        match field:
            case "points" | "currency" | "healed":
                return read_number(typed, whole=True)
            case "leader":
                return _flag(typed)
            case "status":
                return find(typed, _STATUSES, "status")
            case "rank" | "owner":
                return clean(", ".join(exact) if exact else typed)
            case "pronouns" | "link":
                return ", ".join(exact) if exact else typed
            case "tier_changed":
                return self._moment(typed).astimezone(self.zone).date()
            case "recoveries":
                return tuple(self._moment(part) for part in _limited(typed.split(";")) if part.strip())
            case "boosts":
                return tuple(self._boost(part.strip()) for part in _limited(exact or typed.split(";")))
        known = {"maims": maim_names(self.rulebook), "items": list(self.rulebook.items)}.get(field, [])
        return tuple(_limited([_storable(item) for item in exact] if exact else _list_items(typed, known)))

    def write(self, field: str, value: Any) -> str | int:
        """The cell for a value: plain text where that reads back the same, and a JSON list otherwise."""
        if isinstance(value, bool):
            return "yes" if value else ""
        if isinstance(value, int):
            return value
        parts = [self._text(part) for part in (value if isinstance(value, tuple) else [value]) if part]
        plain = ("; " if field in ("recoveries", "boosts") else ", ").join(parts)
        try:
            is_safe = field in DATED or (self.read(field, plain) == value and is_plain(plain))
        except (InputError, LimitError):
            is_safe = False
        return plain if is_safe else exact_cell(parts)

    def _text(self, value: object) -> str:
        if isinstance(value, Boost):
            until = value.until.astimezone(self.zone).isoformat()
            return f"{value.stat} {value.amount:+} until {until} ({value.label})"
        return str(value.astimezone(self.zone) if isinstance(value, datetime) else value)

    def _moment(self, typed: str) -> datetime:
        moment = read_moment(typed, self.order)
        return moment.replace(tzinfo=moment.tzinfo or self.zone).astimezone(UTC)

    def _boost(self, typed: str) -> Boost:
        if not (parts := _BOOST.fullmatch(typed)):
            raise InputError(f"{quoted(typed)} is not a boost.", 'Write it like "STAT +2 until 2026-02-01 (Why)".')
        stat = find(parts[1], [name for name, field in self.rulebook.sheet.items() if field.type == "whole"], "stat")
        return Boost(_storable(parts[4]), stat, int(parts[2]), self._moment(parts[3]))


def is_plain(text: str) -> bool:
    """Whether reading a table leaves this text as it is."""
    return text == text.strip() and "\n" not in text and text not in DASHES


def _flag(typed: str) -> bool:
    if (ticked := True if fold(typed) == "leader" else yes_or_no(typed)) is None:
        raise InputError(f"{quoted(typed)} is neither yes nor no.", "Write yes, or leave it empty.")
    return ticked


def _limited(items: Sequence[str]) -> Sequence[str]:
    check_list_length(items)
    return items


def _storable(text: str) -> str:
    if len(text) > limits.ENTRY_CHARACTERS:
        raise LimitError(f"{quoted(text)} is too long: the limit is {limits.ENTRY_CHARACTERS:,} characters.")
    return re.sub("[\x00\ud800-\udfff]", "", text)


def _list_items(typed: str, known: Iterable[str]) -> list[str]:
    """The items in a cell, spelt as the rulebook spells those that it knows. `Thing x3` is three."""
    spelt, things = {fold(name): name for name in known}, list[str]()
    for part in filter(None, map(str.strip, _limited(re.split("[,;]", typed)))):
        several = _SEVERAL.fullmatch(part) if len(part) <= limits.NAME_CHARACTERS else None
        thing, count = (several[2] or several[3], int(several[1] or several[4])) if several else (part, 1)
        things += [spelt.get(fold(thing), " ".join(_storable(thing).split()))] * count
        _limited(things)
    return things
