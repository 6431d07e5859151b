"""Reads a record's file a piece at a time, so that neither a long record nor a malformed one fills the memory."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from tussle import limits
from tussle.errors import InputError, LimitError
from tussle.text.documents import Document, parse_limits

_SPACE = re.compile(r"[ \t\r\n]*+")
_CHUNK = 2**16
_MEND = "Download the record again."


def _whole_again(value: Any) -> Any:
    """Some tools save 8 as 8.0, which is no forgery."""
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(part, dict | list | Decimal):
                value[key] = _whole_again(part)
    return int(value) if isinstance(value, Decimal) and value == int(value) else value


class _PackedSteps(Sequence[Any]):
    """A correction's replayed steps, compressed until they are read. Version 0.1.0 could write 100 MB of them."""

    def __init__(self) -> None:
        self._packed: list[bytes] = []

    def append(self, text: str) -> None:
        self._packed.append(zlib.compress(text.encode(), 1))

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, place: Any) -> Any:
        return _whole_again(parse_limits.JSON.decode(zlib.decompress(self._packed[place]).decode()))


class _Start(int):
    """Where a file's entries start."""


class _Reader:
    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self._at, self._dropped = file, "", 0, 0

    def _malformed(self) -> InputError:
        return InputError(f"This cannot be read as a record, from character {self._dropped + self._at + 1:,}.", _MEND)

    def _read_more(self, size: int = _CHUNK) -> bool:
        more = self._file.read(size)
        self._text, self._dropped, self._at = self._text[self._at :] + more, self._dropped + self._at, 0
        return bool(more)

    def peek(self) -> str:
        """The next character that is no space, or "" at the end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _take(self, signs: str) -> str:
        if not (sign := self.peek()) or sign not in signs:
            raise self._malformed()
        self._at += 1
        return sign

    def value(self, room: int) -> tuple[Any, str]:
        """The next value and its text, which may have up to `room` characters."""
        self.peek()
        while True:
            try:
                value, end = parse_limits.JSON.raw_decode(self._text, self._at)
            except json.JSONDecodeError:
                value, end = None, None
            except (ValueError, RecursionError):
                raise self._malformed() from None
            length = (end or len(self._text)) - self._at
            if length > room:
                cause = f"Part of this file is malformed, or larger than {limits.RECORD_PART_BYTES:,} characters."
                raise LimitError(cause, _MEND)
            # A number may go on past what has been read, as "8." or "8e+" does.
            if end and len(self._text) - end > len("e+"):
                break
            if not self._read_more(max(_CHUNK, min(3 * length, room - length + 1))):
                break
        if end is None:
            raise self._malformed()
        text, self._at = self._text[self._at : self._at + length], self._at + length
        return value, text

    def parts(self, brackets: str) -> Iterator[None]:
        """Stops before each part of a list or a table, for the caller to read it."""
        self._take(brackets[0])
        if self.peek() == brackets[1]:
            self._take(brackets[1])
            return
        yield
        while self._take(f",{brackets[1]}") == ",":
            yield

    def table(self, path: tuple[str, ...], entries_before: int = 0) -> dict[str, Any]:
        """Reads a record without its entries, or an entry, or its correction."""
        table: dict[str, Any] = {}
        room = limits.RECORD_PART_BYTES
        for _ in self.parts("{}"):
            key, text = self.value(room)
            if not isinstance(key, str) or key in table:
                raise self._malformed()
            self._take(":")
            room -= len(text)
            match (*path, key, self.peek()):
                case ("entries", "["):
                    table[key] = self._entries()
                case ("entry", "correction", "{"):
                    table[key] = self.table((*path, key), entries_before)
                case ("entry", "correction", "replay", "["):
                    table[key] = self._replay(entries_before)
                case _:
                    table[key], text = self.value(room)
                    parse_limits.check_values({key: table[key]})
                    table[key], room = _whole_again(table[key]), room - len(text)
        return table

    def _replay(self, entries_before: int) -> _PackedSteps:
        steps = _PackedSteps()
        for _ in self.parts("[]"):
            if len(steps) > entries_before:
                raise self._malformed()
            step, text = self.value(limits.RECORD_PART_BYTES)
            parse_limits.check_values([step])
            steps.append(text)
        return steps

    def each_entry(self) -> Iterator[dict[str, Any]]:
        for before, _ in enumerate(self.parts("[]")):
            entry = self.table(("entry",), before)
            if not entry.keys() >= {"step", "round", "action", "source", "dice", "events", "hash"}:
                raise self._malformed()
            yield entry

    def _entries(self) -> _Start:
        """Checks that the entries can be read, and gives the character at which they start."""
        start = _Start(self._dropped + self._at)
        for _ in self.each_entry():
            pass
        return start

    def whole(self) -> dict[str, Any]:
        record = self.table(())
        if self.peek():
            raise self._malformed()
        return record


def _entries_from(path: Path, start: int) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8-sig") as file:
        for skipped in range(0, start, _CHUNK):
            file.read(min(_CHUNK, start - skipped))
        yield from _Reader(file).each_entry()


def read_record(path: Path) -> dict[str, Any]:
    """Reads a record for `verify`. A large one's `entries` are read again from the file, once, as they are needed."""
    try:
        if path.is_file() and path.stat().st_size > limits.RECORD_PART_BYTES:
            with path.open(encoding="utf-8-sig") as file:
                record = _Reader(file).whole()
            start = record.get("entries")
            return record | {"entries": _entries_from(path, start)} if isinstance(start, _Start) else record
    except UnicodeError:
        raise InputError("This is not text in UTF-8, as a record is.", _MEND) from None
    except OSError as error:
        raise InputError(f"This cannot be read: {error.strerror}.") from None
    # Read whole, a small file's faults can be named by line and column.
    small: dict[str, Any] = _whole_again(Document.read(path, limits.RECORD_PART_BYTES).data)
    return small
