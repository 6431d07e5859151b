"""The cells of a small pasted table, wherever it was copied from."""

import re

from tussle import limits
from tussle.errors import InputError, LimitError
from tussle.importers.stat_blocks.markup import rows_of
from tussle.importers.tables.grids import UnreadableCell, read_grid
from tussle.text import plain_lines

_FORUM_TABLE = re.compile(r"[<\[]t[dh]\b", re.IGNORECASE)
_HEADING_TAG = re.compile(r"([<\[]/?)th\b", re.IGNORECASE)
_RULE = re.compile(r"[-:|\s]*")


def pasted_cells(text: str) -> list[list[str]]:
    """The rows of spreadsheet cells, CSV, or a table in BBCode, HTML or Markdown. Plain lines are one cell each."""
    if len(text) > limits.STAT_BLOCK_CHARACTERS:
        raise LimitError(f"The paste is too long: the limit is {limits.STAT_BLOCK_CHARACTERS:,} characters.")
    text = plain_lines(text)
    if _FORUM_TABLE.search(text):
        rows = [[cell.strip() for cell in row.text.split("|")] for row in rows_of(_HEADING_TAG.sub(r"\1td", text))]
        return [cells for cells in rows if any(cells)]
    # The rarest separator in the text parts the cells: a comma may be inside one.
    if not (separator := next((sign for sign in "\t|;," if sign in text), "")):
        return [[line.strip()] for line in text.split("\n") if not _RULE.fullmatch(line)]
    grid = read_grid(text, f"a{separator}b")
    if grid.fault:
        raise grid.fault
    if unreadable := [(n, cell) for n, cells in grid.rows for cell in cells if isinstance(cell, UnreadableCell)]:
        raise InputError("Row {}: {}".format(*unreadable[0]), "Type its value in.")
    return [[re.sub(r"^\*\*(.+)\*\*$", r"\1", cell) for cell in cells] for _, cells in grid.rows]
