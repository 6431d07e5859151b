"""Reads one answer, or one cell of a grid, into plain JSON."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Self

from tussle import limits
from tussle.builder.template import Question
from tussle.builder.units import IN_A_CELL
from tussle.builder.wording import shield
from tussle.errors import InputError
from tussle.language import number_text, read_number, shown
from tussle.text import clean, find, fold, quoted, suggestion

_LONGEST_NAME = 40
_LONGEST_TEXT = 500
_YES, _NO = ("true", "yes", "y", "on", "1", "x", "✓", "✔"), ("false", "no", "n", "off", "0")
_SIGNS_IN_NAMES = re.compile('[{}\\\\,;"“”„\uff02\ufdd0\ufdd1]')
_BRACES = str.maketrans("{}", "\uff5b\uff5d")
_NOTHING = ("0", "-", "--", "–", "—", "none", "miss")
_UNIT = rf"(?i)(?<=\d) ?(?:{IN_A_CELL})\s*$"
_FACES = r"\d{1,7}(?:(?:, ?| or )\d{1,7})+"
_OR_MORE = r" ?\+| (?:or|and) (?:more|up|above|over|higher)"
_RANGE = re.compile(
    rf"(-?\d{{1,7}})(?: ?(?:-|to) ?(-?\d{{1,7}})|({_OR_MORE})"
    r"|( (?:or|and) (?:less|fewer|below|under|lower)))?"
)


@dataclass(frozen=True)
class Range:
    """Whole numbers from one to another. None is an open end."""

    low: int | None
    high: int | None

    @classmethod
    def read(cls, text: str) -> Self:
        faces = [int(face) for face in re.split(r", ?| or ", text)] if re.fullmatch(_FACES, text) else []
        if faces and faces == list(range(faces[0], faces[0] + len(faces))):
            return cls(faces[0], faces[-1])
        if not (found := _RANGE.fullmatch(re.sub("[–—−]", "-", text.lower()))):
            raise InputError(f"{quoted(text)} is not a range.", "Write it like 5, 2-9, 15+ or 3 or less.")
        low, high = sorted((int(found[1]), int(found[2] or found[1])))
        return cls(None if found[4] else low, None if found[3] else high)

    @property
    def start(self) -> float:
        return -inf if self.low is None else self.low

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"{self.high} or less" if self.low is None else f"{self.low}+"
        return str(self.low) if self.low == self.high else f"{self.low}{' to ' if self.low < 0 else '-'}{self.high}"


def is_blank(typed: object) -> bool:
    return typed is None or typed == [] or (isinstance(typed, str) and not typed.strip())


def is_given(typed: object) -> bool:
    """Whether a cell says anything. A box that is not ticked does not."""
    return typed is not False and not is_blank(typed)


def _line(typed: object) -> str:
    if isinstance(typed, bool) or not isinstance(typed, str | int | float):
        raise InputError(f"{shown(typed)} does not fit here.", "Type the answer in.")
    if len(str(typed)) > _LONGEST_TEXT:
        raise InputError(f"This is too long: the limit is {_LONGEST_TEXT} characters.")
    seen = "".join(c for c in str(typed) if c.isspace() or c.isprintable() or c == "\u200d")
    return " ".join(seen.split())


def _number(question: Question, typed: object) -> int | str:
    if isinstance(typed, str):  # A phone's number pad may have only a comma.
        typed = re.sub(r"^(\s*[-+]?\d+),(\d\d?\s*)$", r"\1.\2", re.sub(_UNIT, "", typed))
        typed = re.sub(rf"(?<=\d)(?:{_OR_MORE})\s*$", "", typed) if question.or_more else typed
    number = read_number(typed, whole=not question.decimals and question.type == "number")
    if number < question.min:
        raise InputError(f"{number_text(number)} is too low.", f"The least is {question.min:,}.")
    if number > question.max:
        raise InputError(f"{number_text(number)} is too high.", f"The most is {question.max:,}.")
    if (number * 10_000).denominator > 1:
        raise InputError(f"{shown(typed)} has too many decimals.", "Use up to four.")
    return number if isinstance(number, int) else number_text(number)


def _amount(question: Question, typed: object) -> int | str:
    text = _line(typed).replace("–", "-")
    if question.or_more and re.fullmatch(rf"\d+(?:{_OR_MORE})", text):
        return f"{_number(question, text)}+"
    return f"{_number(question, text[:-1])}%" if text.endswith("%") else _number(question, text)


def _name(typed: object, allowed: Sequence[str] | None) -> str:
    name = clean(_line(typed))
    if allowed is not None:
        try:
            return find(name, allowed, "name")
        except InputError:
            mend = suggestion(name, allowed) or "Add it above first."
            raise InputError(f"{quoted(name)} is not one of the choices.", mend) from None
    if sign := _SIGNS_IN_NAMES.search(name):
        raise InputError(f"A name can't have {sign[0]} in it.", "Leave that sign out.")
    if len(name) > _LONGEST_NAME:
        raise InputError(f"This name is too long: the limit is {_LONGEST_NAME} characters.")
    return name


def _names(typed: object, allowed: Sequence[str] | None) -> list[str]:
    items = typed if isinstance(typed, list) else re.split("[,;]", _line(typed))
    if len(items) > limits.FIELDS:
        raise InputError(f"This list is too long: the limit is {limits.FIELDS} names.")
    if allowed is not None:
        known = set(map(fold, allowed))
        parts = ([item] if fold(item) in known else re.split(r"/|&| and ", item) for item in map(_line, items))
        items = [part for split in parts for part in split if fold(part) in known or fold(part) not in ("", "none")]
    names = [_name(item, allowed) for item in items if not is_blank(item)]
    return list({fold(name): name for name in names}.values())


def _tick(typed: object) -> bool:
    if (word := str(typed).strip().lower()) not in _YES + _NO:
        raise InputError(f"{shown(typed)} is neither yes nor no.", "Write yes or no.")
    return word in _YES


def _choice(question: Question, typed: object) -> str:
    spellings = {label: key for key, label in question.choices.items()} | {key: key for key in question.choices}
    try:
        return find(_line(typed), spellings, "choice", prefixes=True)
    except InputError:
        mend = suggestion(_line(typed), question.choices.values())
        raise InputError(f"{shown(typed)} is not one of the choices.", mend) from None


def read_cell(question: Question, typed: object, allowed: Sequence[str] | None = None) -> Any:
    """The tidy answer. A decimal is a text, so that it stays exact."""
    if is_blank(typed) or (question.zero_is_empty and str(typed).strip().lower() in _NOTHING):
        if question.type == "tick" or question.optional:
            return {"tick": False, "names": []}.get(question.type)
        raise InputError("This needs an answer.")
    match question.type:
        case "number":
            return _number(question, typed)
        case "amount":
            return _amount(question, typed)
        case "range":
            return str(Range.read(_line(typed)))
        case "name":
            return _name(typed, allowed)
        case "names":
            return _names(typed, allowed) or read_cell(question, None)
        case "choice":
            return _choice(question, typed)
        case "tick":
            return _tick(typed)
        case "steps":
            return str(typed).replace("\r\n", "\n").strip("\n").rstrip()
        case _:
            return _line(typed) or read_cell(question, None)


def as_text(question: Question, text: str) -> str:
    """Her words, with braces that a rulebook cannot take for blanks, except for those that the question offers."""
    text = shield(text).translate(_BRACES)
    for blank in question.blanks:
        text = text.replace(f"\uff5b{blank}\uff5d", f"{{{blank}}}")
    return text
