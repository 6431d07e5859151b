"""The last table of a built rulebook: her answers, what the forms have changed since, and a digest of the rest."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import tomlkit

from tussle.builder.tables import Path, as_toml, put, value_at
from tussle.builder.template import templates
from tussle.builder.wording import key_of
from tussle.errors import TussleError
from tussle.text.documents import Document

STAMP = "builder"
TESTS = "tests"
_NOTICE = "# Your answers in the builder. Fights ignore them."
_COMMENT = re.compile(r"^\s*(#.*\S)", re.MULTILINE)


@dataclass(frozen=True)
class Built:
    template: str
    answers: dict[str, Any]
    edited: bool
    """Whether the text has changed by hand since, so that building again would lose something."""


def _read(text: str) -> dict[str, Any]:
    try:
        return Document.parse(text, "rulebook.toml").data
    except TussleError:
        return {}


def _rules(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in (STAMP, TESTS)}


def _digest(text: str) -> str:
    comments = [line for line in _COMMENT.findall(text) if line != _NOTICE]
    return hashlib.sha256(json.dumps([_rules(_read(text)), comments], default=str).encode()).hexdigest()[:16]


def stamped(rules: str, template: str, answers: Mapping[str, Any], kept: list[Path]) -> str:
    stamp = {"template": template, "digest": _digest(rules)} | ({"kept": list(map(list, kept))} if kept else {})
    listed = as_toml({"answers": {key: "" if answer is None else answer for key, answer in answers.items()}})
    return f"{rules}\n{_NOTICE}\n{as_toml({STAMP: stamp})}\n{listed.replace('[answers]', f'[{STAMP}.answers]', 1)}"


def built_from(text: str) -> Built | None:
    """The answers in a rulebook's text, or None if it has none that can be read."""
    stamp = (data := _read(text)).get(STAMP)
    if not isinstance(stamp, dict) or stamp.get("template") not in [template.name for template in templates()]:
        return None
    answers = json.loads(json.dumps(stamp.get("answers"), default=str))
    answers = answers if isinstance(answers, dict) else {}
    if isinstance(rows := answers.get("fields", []), list):
        answers |= {"fields": rows + list(added.values())} if (added := _stats_from_forms(data)) else {}
    return Built(stamp["template"], answers, stamp.get("digest") != _digest(text))


def _stats_from_forms(data: Mapping[str, Any]) -> dict[Path, dict[str, str]]:
    """Numbers that forms put on the sheet and her answers lack, as rows of `fields`, so that sums can name them."""
    rows, added = value_at(data, (STAMP, "answers", "fields")), dict[Path, dict[str, str]]()
    listed = {key_of(str(value_at(row, ("name",)))) for row in rows} if isinstance(rows, list) else set()
    for path in _kept(data):
        if path[0] == "sheet" and len(path) == 2 and isinstance(field := value_at(data, path), dict):
            name = str(field.get("label", path[1]))
            if field.get("type") in ("whole", "number") and key_of(name) == path[1] and path[1] not in listed:
                cells = {"kind": "type", "usual": "default", "least": "min", "most": "max"}
                added[path] = {"name": name} | {cell: str(field[key]) for cell, key in cells.items() if key in field}
    return added


def _kept(data: Mapping[str, Any]) -> list[Path]:
    paths = value_at(data, (STAMP, "kept"))
    listed = paths if isinstance(paths, list) else []
    return [tuple(map(str, path)) for path in listed if isinstance(path, list) and path]


def _differences(before: Any, after: Any, path: Path = ()) -> Iterator[Path]:
    if before is None and len(path) == 1 and isinstance(after, dict):
        before = {}  # The builder may come to write other entries of this table.
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _differences(before.get(key), after.get(key), (*path, key))
    elif before != after:
        yield path


def keep_changes(before: str, after: str) -> str:
    """`after`, marked so that what a form changed is no hand edit, and is kept when the rulebook is built again."""
    if not (built := built_from(before)) or not built_from(after):
        return after
    old, new = _read(before), _read(after)
    document = tomlkit.parse(Document.parse(after, "rulebook.toml").text)
    stamp: Any = document[STAMP]
    if kept := dict.fromkeys([*_kept(old), *_differences(_rules(old), _rules(new))]):
        stamp["kept"] = list(map(list, kept))
    if not built.edited:
        stamp["digest"] = _digest(after)
    return tomlkit.dumps(document)


def carry_over(previous: str, rules: dict[str, Any], as_built: Mapping[str, Any]) -> list[Path]:
    """Puts the tests of the previous text, and what forms changed in it, into newly built rules.

    Where her new answers write something other than `as_built`, they are the later word, and hold.
    """
    old, kept = _read(previous), []
    unlisted = [path for path in _stats_from_forms(old) if value_at(rules, path) is None]
    for path in [p for p in _kept(old) if p in unlisted or value_at(rules, p) == value_at(as_built, p)] + [(TESTS,)]:
        if path[1:]:
            rules.setdefault(path[0], {})
        if isinstance(value_at(rules, path[:-1]), dict):  # Otherwise the answers no longer write this entry.
            kept.append(path)
            put(rules, path, value_at(old, path))
    return kept[:-1]
