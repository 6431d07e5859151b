"""Fills the blanks in an author's words, such as {cooldown}, with figures from the rules beside them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from tussle import limits
from tussle.errors import KeyPath
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.parts import parts
from tussle.rulebook.schema.declarations import Section
from tussle.rulebook.schema.tables import RulebookFile
from tussle.text import quoted

BLANK = re.compile(r"\{([^{}\n]+)\}")
OPTIONS = "options."
"""What the blank of a house rule starts with. The rules page fills those, since each community sets its own."""


def _figure(table: Any, key: str) -> str:
    for name in key.split("."):
        table = table.get(name) if isinstance(table, dict) else None
    items = table[: limits.NAME_CHARACTERS] if isinstance(table, list) else [table]
    text = "/".join(str(item) for item in items if isinstance(item, str | int | Decimal))
    return text if len(text) <= limits.NAME_CHARACTERS else ""


def with_figures(data: dict[str, Any]) -> dict[str, Any]:
    """A copy of the file's tables with their blanks filled. Braces that name no figure stay as they are."""

    glossary: object = data.get("glossary")

    def fill(text: str, table: dict[str, Any]) -> str:
        def figure(blank: re.Match[str]) -> str:
            key = blank[1]
            return blank[0] if key.startswith(OPTIONS) else _figure(table, key) or _figure(data, key) or blank[0]

        return BLANK.sub(figure, text)

    def copy(part: Any) -> Any:
        if isinstance(part, list):
            return [copy(item) for item in part]
        if not isinstance(part, dict):
            return part
        words = set(part) if part is glossary else {"about", "guide"}
        filled = {key: fill(text, part) for key, text in part.items() if key in words and isinstance(text, str)}
        return {key: value if key == "rows" else copy(value) for key, value in part.items()} | filled

    return dict(copy(data))


def _guides(file: RulebookFile) -> Iterator[tuple[KeyPath, str]]:
    yield from (((*path, "guide"), section.guide) for path, section in parts(file, Section))
    yield from ((("glossary", term), text) for term, text in file.glossary.items())


def check_blanks(file: RulebookFile, faults: FewFaults) -> None:
    """Reports the blanks of guides and the glossary that are still empty, and name no house rule either."""
    for path, text in _guides(file):
        for key in dict.fromkeys(BLANK.findall(text)):
            if not key.startswith(OPTIONS):
                mend = "Name a key that holds a number or a short text, like {options.die} or {creation.points}."
                faults.add(f"The blank {quoted(key)} names no figure in this file.", mend, path)
            else:
                faults.check_known("option", key.removeprefix(OPTIONS), file.options, path)
