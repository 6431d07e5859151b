"""Changes keys in a rulebook's text, and leaves the rest as its author wrote it, comments and all."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from tussle.builder.tables import Path, dotted, inline, lines_of, put, value_at
from tussle.errors import InputError

Changes = dict[Path, Any]
"""The new value of each key. None removes one."""

_STRING = r'"""(?:[^\\]|\\.)*?"{3,5}|' + r"'''.*?'{3,5}|" + r'"(?:[^"\\]|\\.)*"|' + r"'[^']*'"
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[][{{}}=,\n]", re.DOTALL)


@dataclass(frozen=True)
class _Line:
    """A heading, a key with its value, a comment or a blank. A value may go on over line ends."""

    text: str
    table: Path
    key: Path = ()
    is_heading: bool = False

    @property
    def path(self) -> Path:
        return self.table + self.key if self.key or self.is_heading else ()


def _marks(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each string, comment and sign, with how many brackets are open after it."""
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        yield token, depth


@lru_cache(maxsize=4096)
def _path(written: str) -> Path:
    table, path = tomllib.loads(written), []
    while table and isinstance(table, dict):
        [(key, table)] = table.items()
        path.append(key)
    return tuple(path)


def _key_text(text: str) -> str:
    return text[: next(token.start() for token, _ in _marks(text) if token[0] == "=")]


def _split(text: str) -> list[_Line]:
    lines, start = [], 0
    table: Path = ()
    for token, depth in _marks(text):
        if token[0] == "\n" and not depth:
            line, start = text[start : token.end()], token.end()
            first = line.strip()[:1]
            table = _path(line.strip()) if first == "[" else table
            key = () if first in "[#" else _path(f"{_key_text(line)}= 0")
            lines.append(_Line(line, table, key, first == "["))
    return lines


def _comments(text: str) -> list[str]:
    return [token[0] for token, _ in _marks(text) if token[0].startswith("#")]


def _rewritten(line: _Line, value: Any) -> str:
    """The line with a new value. A comment at its end stays there, and others go above it."""
    comments, key = _comments(line.text), _key_text(line.text)
    last = re.search(rf"[ \t]*{re.escape(comments.pop())}\n\Z", line.text) if comments else None
    above = "".join(f"{comment}\n" for comment in (comments if last else _comments(line.text)))
    written = inline(value) if isinstance(value, Mapping) else next(lines_of({"k": value})).removeprefix("k = ")
    return f"{above}{key}= {written}{last[0] if last else chr(10)}"


def _inserted(lines: list[_Line], path: Path, value: Any) -> list[_Line]:
    """Puts a new key after the line that is most like it."""
    likeness = [sum(line.path[:n] == path[:n] for n in range(1, len(path) + 1)) for line in lines]
    best = max(likeness, default=0)
    is_entry = len(path) == 2 and isinstance(value, Mapping)
    # Only under these headings can the key be written.
    within = [n for n, line in enumerate(lines) if line.path and line.table == path[: len(line.table)]]
    place = max(within, key=lambda n: (len(lines[n].table), likeness[n], n))
    if len(path) > 1 and (not likeness[place] or (is_entry and not lines[place].key)):
        table, body = (path, value) if is_entry else (path[:-1], {path[-1]: value})
        place = max(
            n for n, line in enumerate(lines) if line.path and likeness[n] == best and line.table[:1] != ("builder",)
        )
        while place + 1 < len(lines) and lines[place + 1].key:
            place += 1
        text = "\n".join(("", f"[{dotted(*table)}]", *lines_of(body)))
    else:
        table = lines[place].table
        text = "\n".join(lines_of({path[-1]: value}, path[len(table) : -1]))
    return [*lines[: place + 1], _Line(f"{text}\n", table), *lines[place + 1 :]]


def _changed(text: str, path: Path, value: Any, data: Mapping[str, Any]) -> str:
    lines = _split(text)
    for place, line in enumerate(lines):
        if line.key and line.path == path[: len(line.path)] and (value is not None or line.path != path):
            lines[place] = replace(line, text=_rewritten(line, value_at(data, line.path)))
            return "".join(line.text for line in lines)
    kept: list[_Line] = []
    for line in lines:
        if line.path[: len(path)] != path:
            kept.append(line)
            continue
        if line.is_heading and kept and not kept[-1].text.strip():
            kept.pop()
        if value is not None:
            kept += (_Line(f"{comment}\n", line.table) for comment in _comments(line.text))
    return "".join(line.text for line in (kept if value is None else _inserted(kept, path, value)))


def _bare(part: Any) -> Any:
    """Without its empty tables, which a text may or may not spell out."""
    if not isinstance(part, dict):
        return part
    return {key: bare for key, value in part.items() if (bare := _bare(value)) != {}}


def with_changes(text: str, changes: Changes) -> str:
    text = text if text.endswith("\n") else f"{text}\n"
    try:
        data = tomllib.loads(text, parse_float=Decimal)
        for path, value in changes.items():
            put(data, path, deepcopy(value))
            text = _changed(text, path, value, data)
        if _bare(tomllib.loads(text, parse_float=Decimal)) == _bare(data):
            return text
    except tomllib.TOMLDecodeError:
        pass
    raise InputError("This part is laid out in a way that the form can't change.", "Change it in the text.")
