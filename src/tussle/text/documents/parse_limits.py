"""Limits on nesting, digits and list lengths, and other checks that the TOML and JSON parsers do not make."""

import json
import re
from decimal import Decimal, InvalidOperation
from itertools import islice
from typing import Any

from tussle import limits
from tussle.errors import InputError, KeyPath, LimitError, Problem
from tussle.text.documents.tokens import STRING, Token, nesting_change, problem_at, tokens
from tussle.text.names import quoted

_TOO_LARGE = 10**limits.DIGITS
_TOO_DEEP = (f"Lists and tables are nested more than {limits.FILE_NESTING} deep.", "Remove some of the brackets.")
_TOO_LONG = (f"This number has more than {limits.DIGITS} digits.", "Use a shorter one.")
_TOO_DOTTED = (f"This key has more than {limits.NESTING} dotted parts.", "Use fewer.")
_LINE_OF_MANY_DOTS = re.compile(rf"^(?:[^.\n]*+\.){{{limits.NESTING}}}", re.MULTILINE)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_DIGITS = re.compile(r"[+-]?[0-9_]++")
_LEVELS_IN_AN_ITEM = 3
# The parsers' hooks are not told where they are, so they leave marks for `check_values` to find.
REPEATED_KEY, _LONG_NUMBER = object(), object()


def read_decimal(written: str) -> object:
    try:
        number = Decimal(written)
    except InvalidOperation:
        return _LONG_NUMBER
    return _LONG_NUMBER if len(written) > limits.DIGITS + 2 or abs(number.adjusted()) >= limits.DIGITS else number


def _read_pairs(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        table = {}
        for key, value in pairs:
            table[key] = REPEATED_KEY if key in table else value
    return table


JSON = json.JSONDecoder(parse_float=read_decimal, parse_constant=Decimal, object_pairs_hook=_read_pairs)


def check_dotted_keys(text: str) -> None:
    """Refuse a key of very many parts before `tomllib` spends quadratic time on it."""
    if not _LINE_OF_MANY_DOTS.search(text):
        return
    first: Token | None = None
    dots, after_dot = 0, False
    for token in tokens(text):
        is_dot = token[0] == "."
        if first is None or is_dot == after_dot:
            first, dots = token, 0
        dots, after_dot = dots + is_dot, is_dot
        if dots >= limits.NESTING:
            raise LimitError([problem_at(text, first.start(), _TOO_DOTTED)])


def check_list_length(text: str, key: str, most: int) -> None:
    """Refuse a list of more than `most` tables without parsing it, which takes seconds in a large text."""
    headings = re.compile(rf"\[\[[ \t]*+{key}[ \t]*+\]\]").finditer(text)
    start = next(islice(headings, most, None), None)
    if not start and (start := re.search(rf"""{key}["']?\s*+[=:]\s*+\[""", text)):
        filler = rf"""[^"'\#\[\]{{}}]++ | {STRING} | \#[^\n]*+"""
        inside = filler
        for _ in range(_LEVELS_IN_AN_ITEM):
            inside = rf"{filler} | [\[{{] (?>{inside})*+ [\]}}]"
        item = re.compile(rf"(?>{filler})*+ \{{ (?>{inside})*+ \}}", re.VERBOSE | re.DOTALL)
        end = start.end()
        for _ in range(most + 1):
            if not (found := item.match(text, end)):
                return
            end = found.end()
    if start:
        cause = f"There are too many {key}: the limit is {most:,}."
        raise LimitError([problem_at(text, start.start(), (cause, "Use fewer."), (key,))])


def too_deep(text: str) -> LimitError:
    """The refusal for a text that made a parser run out of stack."""
    depth = 0
    for token in tokens(text):
        depth += nesting_change(token)
        if depth > limits.FILE_NESTING:
            return LimitError([problem_at(text, token.start(), _TOO_DEEP)])
    return LimitError(*_TOO_DEEP)


def too_many_digits(text: str) -> LimitError:
    """The refusal for a text with a whole number that Python would not convert."""
    for token in tokens(text):
        if len(token[0]) > limits.DIGITS and _DIGITS.match(token[0]):
            return LimitError([problem_at(text, token.start(), _TOO_LONG)])
    return LimitError(*_TOO_LONG)


def check_values(container: dict[str, Any] | list[Any], path: KeyPath = ()) -> None:
    if len(path) >= limits.FILE_NESTING:
        raise LimitError(*_TOO_DEEP, path[:1])
    for key, value in container.items() if isinstance(container, dict) else enumerate(container):
        if isinstance(key, str) and not key.isascii():
            _check_characters(key, path, is_key=True)
        if isinstance(value, str):
            if not value.isascii():
                _check_characters(value, (*path, key), is_key=False)
        elif isinstance(value, dict | list):
            check_values(value, (*path, key))
        elif value is _LONG_NUMBER or (isinstance(value, int) and abs(value) >= _TOO_LARGE):
            raise LimitError(*_TOO_LONG, (*path, key))
        elif value is REPEATED_KEY:
            raise InputError(f"The key {quoted(str(key))} is given twice.", "Remove one of them.", (*path, key))
        elif isinstance(value, Decimal) and not value.is_finite():
            raise InputError(f"{value} is not a number that can be used.", "Write it in digits.", (*path, key))


def _check_characters(text: str, path: KeyPath, *, is_key: bool) -> None:
    if half := _HALF_CHARACTER.search(text):
        cause = f"{'A key' if is_key else 'This text'} holds half of a character (\\u{ord(half[0]):04x})."
        raise InputError([Problem(cause, "Remove it, or type it again.", path, None if is_key else half.start())])
