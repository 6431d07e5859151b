"""A TOML or JSON file, read exactly, that can say where in its text a problem lies."""

import json
import re
import tomllib
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from tussle import limits
from tussle.errors import InputError, KeyPath, Problem, in_file, rewriting
from tussle.text.documents import parse_limits, syntax
from tussle.text.documents.positions import Positions
from tussle.text.documents.retyping import retype
from tussle.text.files import plain_lines, read_text

_OPENS_WITH_BRACE = re.compile(r"\s*+\{")
_FENCE = re.compile(r"\s*+(```\w*+) *+\n")
_QUICK_TO_PARSE = 200_000


@dataclass(frozen=True)
class Document:
    name: str
    text: str = field(repr=False)
    """The text as it was understood: with plain line ends, and with a phone's quotes put straight."""
    data: dict[str, Any] = field(repr=False)

    @classmethod
    def read(cls, path: Path, limit: int, longest: Mapping[str, int] | None = None) -> Self:
        """Reads a file. `longest` limits lists of tables by key, only to refuse sooner, so check them again."""
        text = read_text(path, limit)
        if longest and len(text) > _QUICK_TO_PARSE:
            with in_file(str(path)):
                for key, most in longest.items():
                    parse_limits.check_list_length(text, key, most)
        return cls.parse(text, str(path))

    @classmethod
    def parse(cls, text: str, name: str) -> Self:
        text = _without_fence(plain_lines(text))
        with in_file(name):
            document = cls(name, *_load_forgivingly(text, is_json=_is_json(text, name)))
        with document.placing():
            parse_limits.check_values(document.data)
        return document

    def locate(self, problem: Problem) -> Problem:
        """The problem with this file's name, and with a line and column if any of its path is in the text."""
        if problem.file:
            return problem
        path, value = _as_far_as_written(self.data, problem.path)
        if value is parse_limits.REPEATED_KEY:
            self._positions.read_all()
        index = self._positions.find(path, problem.offset if path == problem.path else None)
        if index is None:
            return replace(problem, file=self.name)
        line = bisect_right(self._line_starts, index)
        return replace(problem, file=self.name, line=line, column=index - self._line_starts[line - 1] + 1)

    def placing(self) -> AbstractContextManager[None]:
        """Locate the problems of any refusal raised inside."""
        return rewriting(self.locate)

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self.text, is_json=_is_json(self.text, self.name))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(line_end.end() for line_end in re.finditer("\n", self.text))]


def _as_far_as_written(value: Any, path: KeyPath) -> tuple[KeyPath, object]:
    """The part of `path` that exists, and its value. Looking for the rest would read the whole text."""
    for depth, part in enumerate(path):
        if part not in (value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()):
            return path[:depth], value
        value = value[part]
    return path, value


def _without_fence(text: str) -> str:
    """The text with spaces in place of a chat's code fence, so that positions stay right."""
    opening, rest = _FENCE.match(text), text.rstrip()
    if not opening or not rest.endswith("\n```"):
        return text
    return text[: opening.start(1)] + " " * len(opening[1]) + rest[opening.end(1) : -len("```")]


def _is_json(text: str, name: str) -> bool:
    return name.lower().endswith(".json") or bool(_OPENS_WITH_BRACE.match(text))


def _load_forgivingly(text: str, *, is_json: bool) -> tuple[str, dict[str, Any]]:
    try:
        return text, _load(text, is_json=is_json)
    except InputError as error:
        # Retyping is slow, and what lies more than the longest string past the fault cannot mend it.
        fault = syntax.index_of(text, error.problems[0].line or 1, error.problems[0].column or 0)
        start = text[: fault + 1 + limits.PROSE_CHARACTERS]
        if retype(start, is_json=is_json) == start:
            raise
    retyped = retype(text, is_json=is_json)
    return retyped, _load(retyped, is_json=is_json)


def _load(text: str, *, is_json: bool) -> dict[str, Any]:
    try:
        return _load_json(text) if is_json else _load_toml(text)
    except json.JSONDecodeError as error:
        raise InputError([syntax.explain_json(text, error)]) from None
    except tomllib.TOMLDecodeError as error:
        raise InputError([syntax.explain_toml(text, error)]) from None
    except RecursionError:
        raise parse_limits.too_deep(text) from None
    except ValueError:
        raise parse_limits.too_many_digits(text) from None


def _load_json(text: str) -> dict[str, Any]:
    data = parse_limits.JSON.decode(text)
    if not isinstance(data, dict):
        cause = f"The file holds {'a list' if isinstance(data, list) else 'a single value'}, not a table of keys."
        raise InputError([Problem(cause, 'Write keys and values in braces: {"key": 1}.', line=1, column=1)])
    return data


def _load_toml(text: str) -> dict[str, Any]:
    parse_limits.check_dotted_keys(text)
    return tomllib.loads(text, parse_float=parse_limits.read_decimal)
