"""xlsx files, read and written. openpyxl is slow to load, so it is imported only when one is met.

openpyxl parses with defusedxml, which refuses XML entities, since they can multiply without bound.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from tussle import limits
from tussle.errors import InputError, LimitError, TussleError
from tussle.importers.tables.grids import Grid, UnreadableCell, error_cell, filled

_SAVE_AS = "Save it as .xlsx or .csv, without a password."
_MAKE_SMALLER = "Copy the roster into a new file, or save it as .csv."
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})"')
_LONGEST_CELL = 32_767
_WIDEST = 40

# It warns of each style and drawing that it skips. The filter is set once, since all threads share the filters.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old Excel or Word file, or it has a password.", _SAVE_AS)
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes) -> list[Grid]:
    try:
        _check_archive(data)
        return list(_grids(data))
    except TussleError:
        raise
    except Exception:  # a damaged file can fail anywhere in the zip, XML and workbook readers
        raise InputError("This is not an xlsx spreadsheet, or it is damaged.", _SAVE_AS) from None


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
            cause = f"Unpacked, the spreadsheet is larger than the limit of {limits.WORKBOOK_BYTES:,} bytes."
            raise LimitError(cause, _MAKE_SMALLER)
        if archive.testzip():
            raise zipfile.BadZipFile("a part is not what the archive says")


def _grids(data: bytes) -> Iterator[Grid]:
    from openpyxl import load_workbook

    # One reading has each formula's last result. Only the other tells a formula without one from an empty cell.
    results, formulas = (load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False))
    left = limits.WORKBOOK_CELLS

    def spend(cells: int) -> None:
        nonlocal left
        if (left := left - cells) < 0:
            cause = f"The spreadsheet spans too many cells: the limit is {limits.WORKBOOK_CELLS:,}."
            raise LimitError(cause, _MAKE_SMALLER)

    def rows(shown: Any, typed: Any) -> Iterator[tuple[int, list[str]]]:
        # The size that a file states is often wrong.
        shown.reset_dimensions()
        typed.reset_dimensions()
        for number, (values, sources) in enumerate(zip(shown.iter_rows(), typed.iter_rows(), strict=True), 1):
            spend(len(values) + 1)
            if values:
                yield number, [_text(value, source) for value, source in zip(values, sources, strict=True)]

    for shown, typed in zip(results.worksheets, formulas.worksheets, strict=True):
        if shown.sheet_state != "visible":
            yield Grid([], shown.title, hidden=True)
            continue
        kept = dict(filled(rows(shown, typed)))
        for column, top, bottom in _merged_down(shown):
            spend(abs(bottom - top))
            value = "".join(kept.get(top, [])[column : column + 1])
            for cells in (kept[number] for number in range(top + 1, bottom + 1) if value and number in kept):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = value
        yield Grid(list(kept.items()), shown.title)


def _merged_down(sheet: Any) -> Iterator[tuple[int, int, int]]:
    """The column, top and bottom of each cell merged downwards, which openpyxl's streaming reader does not report."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        for letters, top, bottom in _MERGED.findall(source.read()):
            yield column_index_from_string(letters.decode()) - 1, int(top), int(bottom)


def _text(cell: Any, source: Any) -> str:
    value = cell.value
    if value is None:
        is_unworked = source.data_type == "f" and cell.data_type not in ("s", "str")
        return UnreadableCell("The cell holds a formula whose result was not saved.") if is_unworked else ""
    if cell.data_type == "e":
        return error_cell(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as a spreadsheet shows
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value).strip()


def as_workbook(title: str, rows: Sequence[Sequence[str | int]]) -> bytes:
    """The rows as an xlsx file, with the first as its header. Every text is stored as text, even `=1+1`."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "B2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell: Any = sheet.cell(number, column)
            if isinstance(value, int):
                cell.value = value
            elif len(value) > _LONGEST_CELL:
                raise LimitError(f"Row {number} has more text than an xlsx cell can hold.", "Use CSV.")
            elif value:
                cell.value = ILLEGAL_CHARACTERS_RE.sub("", value)
                cell.data_type, cell.quotePrefix = "s", True
    for column, cells in enumerate(zip(*rows, strict=True), 1):
        sheet.cell(1, column).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = min(_WIDEST, 3 + max(len(str(c)) for c in cells))
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
