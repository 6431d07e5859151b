"""Tables as people really save them: finds the header among titles and notes, and reads each row under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice, zip_longest

from tussle import limits
from tussle.errors import LimitError, Problem
from tussle.importers.stat_blocks.lines import NAME, Stat
from tussle.importers.stat_blocks.nothing import says_nothing
from tussle.importers.tables.grids import SEPARATORS, Grid, UnreadableCell, check_row_count, read_grid
from tussle.importers.tables.headers import Header, Headings
from tussle.importers.tables.workbooks import is_workbook, read_workbook
from tussle.text import decode, fold, plain_lines, quoted

_ROWS_ABOVE_A_HEADER = 50
_ANY_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_SUMS = ("total", "totals", "grand total", "sum", "average", "averages", "avg")
DASHES = ("-", "--", "–", "—")
_TICKS = {"x": "yes", "1": "yes", "1.0": "yes", "0": "no", "0.0": "no"}
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}(?:([, '’\u00a0\u202f])\d{3})(?>\1\d{3})*+(?:\.\d++)?")
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]{1,15})?[eE][-+]?[0-9]{1,2}")
_WIDE_DIGITS = {0xFF10 + digit: str(digit) for digit in range(10)}
_DECIMAL_COMMA = re.compile(r"[-+−]?[1-9]\d{0,2}(?:[. \u00a0\u202f]\d{3})*,\d{1,2}|[-+−]?\d++,\d{1,2}")
_DOUBTFUL = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_NUMERAL = re.compile(r"[-+−]?[\d.,]++")


@dataclass
class TableRow:
    """What one row says."""

    place: str
    line: int | None = None
    cells: dict[str, str] = field(default_factory=dict)
    """By the name of each known column that the table has. An empty cell is an empty text."""
    problems: list[Problem] = field(default_factory=list)
    """Each one's path is its column."""


@dataclass
class Table:
    rows: list[TableRow] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_table(content: bytes | str, stats: Sequence[Stat]) -> Table | str:
    """The table in a file or a paste. Where there is none, its text, which may hold stat blocks."""
    if len(content) > limits.TABLE_BYTES:
        cause = f"This is larger than the limit of {limits.TABLE_BYTES:,} bytes."
        raise LimitError(cause, "Leave out pictures and other worksheets, or split it.")
    headings = Headings(stats)
    if isinstance(content, bytes) and is_workbook(content):
        return _from_workbook(read_workbook(content), headings)
    text = decode(content) if isinstance(content, bytes) else plain_lines(content)
    grid = read_grid(text, _likely_header(text, headings))
    if not (found := _find_header(grid, headings)):
        return text
    if grid.fault:
        raise grid.fault
    table = Table()
    found.read_into(table, headings, "")
    return table


def _likely_header(text: str, headings: Headings) -> str:
    """The first of the top lines that has the most known headings, whatever parts them."""
    lines = (line for line in text.split("\n") if _ANY_SEPARATOR.search(line.strip(SEPARATORS + " ")))
    top = islice(lines, _ROWS_ABOVE_A_HEADER)
    return max(top, key=lambda line: headings.count(_ANY_SEPARATOR.split(line, limits.TABLE_COLUMNS)), default="")


def _from_workbook(grids: list[Grid], headings: Headings) -> Table | str:
    table, found = Table(), [_find_header(grid, headings) for grid in grids]
    if not any(found):
        return "\n\n".join("\n".join("\t".join(cells) for _, cells in grid.rows) for grid in grids)
    # A list of members or prices also has names in it. Characters are on the worksheets that have their stats.
    required = {stat.name for stat in headings.stats if stat.required}
    if any(one and one.header.names & required for one in found):
        found = [one if one and one.header.names & required else None for one in found]
    for grid, one in zip(grids, found, strict=True):
        if one:
            one.read_into(table, headings, f" of {quoted(grid.title)}" if len(grids) > 1 else "")
        elif grid.rows or grid.hidden:
            table.ignored.append(f"The worksheet {quoted(grid.title)}: {'hidden' if grid.hidden else 'no roster'}")
    check_row_count(len(table.rows))
    return table


@dataclass(frozen=True)
class _HeadedGrid:
    grid: Grid
    start: int
    header: Header
    unit: str = "Row"

    def read_into(self, table: Table, headings: Headings, where: str) -> None:
        header, extra = self.header, dict[str, None]()
        for position, (number, cells) in enumerate(self.grid.rows):
            place = f"{self.unit} {number}{where}"
            line = number if self.unit == "Row" else None
            if position == self.start or (position > self.start and _is_new_header(cells, header, headings)):
                header = header if cells == header.cells else headings.read(cells)
                doubts = list(header.doubts)
                if NAME not in header.names:
                    doubts.append(('No column is headed "Name".', "Put that above the characters' names."))
                table.problems += [Problem(f"{place}: {cause}", mend, line=line) for cause, mend in doubts]
                continue
            row = TableRow(place, line)
            if position > self.start:
                self._fill(row, header, cells)
            if NAME not in header.names:
                continue
            if _is_aside(row, cells) or _is_spare(row, header):
                table.ignored.append(f"{place}: {quoted(' '.join(filter(None, cells)))}")
                continue
            table.rows.append(row)
            for column, (heading, cell) in enumerate(zip_longest(header.cells, cells, fillvalue="")):
                if column not in header.columns and (heading or cell):
                    extra[quoted(heading) if heading else f"number {column + 1}, which has no heading"] = None
        table.ignored += [f"The column {heading}{where}" for heading in extra]

    def _fill(self, row: TableRow, header: Header, cells: list[str]) -> None:
        if self.grid.separator in (",", ";") and any(cells[len(header.cells) :]):
            mend = f'If a cell has a "{self.grid.separator}" in it, put that cell in quotation marks.'
            row.problems.append(Problem("There are more cells than headings.", mend))
        for column, stat in header.columns.items():
            cell = cells[column] if column < len(cells) else ""
            if isinstance(cell, UnreadableCell):
                row.problems.append(Problem(str(cell), "Type its value in.", (stat.name,)))
                cell = ""
            elif stat.kind == "number" and self.grid.separator == ";" and _DOUBTFUL.fullmatch(cell):
                cause = f"{quoted(cell)} could be read in two ways."
                row.problems.append(Problem(cause, "Write it in digits alone.", (stat.name,)))
            cell = _tidied(stat, cell)
            first = row.cells[stat.name] = row.cells.get(stat.name) or cell
            if cell and fold(first) != fold(cell):
                cause = f"Two columns give it, as {quoted(first)} and as {quoted(cell)}."
                row.problems.append(Problem(cause, "Remove or rename one of them.", (stat.name,)))


def _tidied(stat: Stat, cell: str) -> str:
    if stat.name != NAME and cell in DASHES:
        return ""
    if stat.kind == "flag":
        return _TICKS.get(cell.lower(), cell)
    if stat.kind == "list":
        return ", ".join(filter(None, (line.strip(" ,;•") for line in cell.splitlines()))) if "\n" in cell else cell
    return _plain_number(cell.translate(_WIDE_DIGITS).removeprefix("'")) if stat.kind == "number" else cell


def _plain_number(cell: str) -> str:
    if grouped := _GROUPED.fullmatch(cell):
        return cell.replace(grouped[1], "")
    if _DECIMAL_COMMA.fullmatch(cell):
        return re.sub(r"[.\s]", "", cell).replace(",", ".")
    return f"{Decimal(cell.replace(',', '.')).normalize():f}" if _EXPONENT.fullmatch(cell) else cell


def _is_aside(row: TableRow, cells: list[str]) -> bool:
    """Whether a row is a title, a remark or sums. A lone name is left to the caller, who may know that character."""
    said = {name: cell for name, cell in row.cells.items() if cell}
    if not said:
        return not row.problems
    if sum(map(bool, cells)) == 1:
        return NAME not in said and not _NUMERAL.fullmatch("".join(said.values()))
    is_sum = fold(said.pop(NAME, "") or next(filter(None, cells))).rstrip(":") in _SUMS
    return is_sum and all(_NUMERAL.fullmatch(cell) or fold(cell).rstrip(":") in _SUMS for cell in said.values())


def _is_spare(row: TableRow, header: Header) -> bool:
    """Whether a row waits for a character: it has no name and no stats, but only what its formulas and boxes show."""
    stats = {stat.name for stat in header.columns.values() if stat.required} or row.cells.keys()
    cells = (row.cells.get(name, "") for name in stats)
    is_blank = all(says_nothing(cell) or cell.lower() in ("0", "0/0", "false") for cell in cells)
    return is_blank and not row.cells.get(NAME, "").strip("-–—") and all(p.path[:1] != (NAME,) for p in row.problems)


def _is_new_header(cells: list[str], header: Header, headings: Headings) -> bool:
    """Whether a row is another header, as rosters often have for each section."""
    if cells == header.cells:
        return True
    known = {stat.name for cell in cells if cell and not cell[0].isdigit() and (stat := headings.exact(cell))}
    return NAME in known and len(known) > sum(map(bool, cells)) / 2 and len(known) > 2


def _find_header(grid: Grid, headings: Headings) -> _HeadedGrid | None:
    if found := _header_among(grid, headings):
        return found
    # Some keep a character a column. With only one, that is a stat block, unless it was saved as CSV.
    rows = [cells for _, cells in grid.rows[: limits.TABLE_COLUMNS + 1]]
    labels = [stat for cells in rows if (stat := headings.exact(cells[0]))]
    names = next((cells[1:] for cells in rows if (stat := headings.exact(cells[0])) and stat.name == NAME), [])
    least = 1 if grid.separator in (",", ";") and len(labels) > 2 else 2
    if len(labels) != len(set(labels)) or sum(map(bool, names)) < least or headings.count(names):
        return None
    if any(headings.count(cells[2:3]) and _NUMERAL.fullmatch(cells[1]) for cells in rows):
        return None  # labels and values take turns across each row
    columns = enumerate(map(list, zip_longest(*rows, fillvalue="")), 1)
    found = _header_among(Grid([pair for pair in columns if any(pair[1])], grid.title), headings)
    return found and _HeadedGrid(found.grid, found.start, found.header, "Column")


def _header_among(grid: Grid, headings: Headings) -> _HeadedGrid | None:
    nameless = None
    for start, (_, cells) in enumerate(grid.rows[:_ROWS_ABOVE_A_HEADER]):
        if not headings.count(cells) or sum(map(bool, cells)) < 2:
            continue
        number, below = grid.rows[start + 1] if start + 1 < len(grid.rows) else (0, [])
        header = headings.read(cells)
        if _is_second_header_row(header, below, headings):
            joined = [lower or upper for upper, lower in zip_longest(cells, below, fillvalue="")]
            rows = [*grid.rows[:start], (number, joined), *grid.rows[start + 2 :]]
            return _HeadedGrid(replace(grid, rows=rows), start, headings.read(joined))
        if _is_labels_with_values(header, below, headings):
            continue
        if NAME in header.names and len(header.names) + len(header.doubts) > 1:
            return _HeadedGrid(grid, start, header)
        if sum(stat.required for stat in header.columns.values()) > 1 and len(below) > 1:
            nameless = nameless or _HeadedGrid(grid, start, header)
    # A stat block may hold a small table under its name.
    return nameless if nameless and len(grid.rows) > nameless.start + 2 and grid.separator != "|" else None


def _is_second_header_row(header: Header, below: list[str], headings: Headings) -> bool:
    """Whether one heading spans the stats, and their own headings stand under it."""
    names = [place for place, stat in header.columns.items() if stat.name == NAME]
    return bool(names) and not any(below[names[0] : names[0] + 1]) and headings.count(below) > 1


def _is_labels_with_values(header: Header, below: list[str], headings: Headings) -> bool:
    """Whether a row is a stat block's labels, each with its value, as in `Name, Ash, X, 5`."""
    places = [place for place in sorted(header.columns) if header.cells[place]]
    following = [cell for place in places for cell in header.cells[place + 1 : place + 2]]
    if any(place + 1 in header.columns for place in places) or len(following) < len(places):
        return False
    under = [cell for place in places for cell in below[place : place + 1]]
    is_more_labels = bool(headings.count(under[:1])) and not any(map(_NUMERAL.fullmatch, under))
    return is_more_labels or any(map(_NUMERAL.fullmatch, following))
