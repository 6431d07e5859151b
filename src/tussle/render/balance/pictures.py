"""A report's charts as PNG pictures, which fit a phone and which any forum can show."""

from collections.abc import Iterator
from io import BytesIO

from PIL import Image, ImageDraw

from tussle.odds.balance.result import Balance
from tussle.render.balance import charts
from tussle.render.balance.charts import Bar, Chart, Matrix
from tussle.render.balance.findings import assumed, change_in_words, rules_named
from tussle.render.pictures.lettering import DRAWING, FINER, INK, PAPER, SOFT, drawable, font, write

_WIDTH, _MARGIN, _SHARPER = 400, 16, 2
_TRACK, _GOOD, _BAD, _GOLD = "#f1e7d6", "#2f6b38", "#a3231d", "#b9790a"
_SHADES = ("#e8843f", "#f3b07c", "#fadcc0", "#f1eee8", "#cbe2ef", "#98c5e2", "#62a4d3")
_MOST_BARS, _MOST_LINES, _MOST_LETTERS = 40, 4, 400
_NAMES, _COLUMNS, _LARGEST_CELL = 140, 10, 34


class _Sheet:
    """A picture that is drawn from the top down, and cut off where it ends."""

    def __init__(self, width: int, most_height: int) -> None:
        self.width, self.y = width, _MARGIN
        self._image = Image.new("RGB", (width * FINER, most_height * FINER), PAPER)
        self.pen = ImageDraw.Draw(self._image)

    def paragraph(self, text: str, size: int, fill: str, weight: str = "Regular") -> None:
        face, room, lines = font(size, weight), self.width - 2 * _MARGIN, [""]
        for word in drawable(text, _MOST_LETTERS).split() if text else ():
            if lines[-1] and len(lines) < _MOST_LINES and face.getlength(f"{lines[-1]} {word}") > room * FINER:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
        for line in filter(None, lines):
            self.y += round(1.35 * size)
            write(self.pen, line, (_MARGIN, self.y - size // 3), room, face, fill=fill)

    def box(self, left: float, top: float, right: float, bottom: float, fill: str) -> None:
        if right > left:
            self.pen.rectangle([round(edge * FINER) for edge in (left, top, right, bottom)], fill)

    def png(self) -> bytes:
        height, file = self.y + _MARGIN, BytesIO()
        cut = self._image.crop((0, 0, self.width * FINER, height * FINER))
        small = cut.resize((self.width * _SHARPER, height * _SHARPER), Image.Resampling.LANCZOS)
        small.save(file, "PNG")
        return file.getvalue()


def _bar(sheet: _Sheet, bar: Bar, half: bool) -> None:
    right, room, bold = sheet.width - _MARGIN, sheet.width - 2 * _MARGIN, font(14, "Bold")
    sheet.y += 24
    write(sheet.pen, bar.text, (right, sheet.y), room, bold, fill=INK, anchor="rs")
    left = room - round(bold.getlength(bar.text) / FINER) - 8
    face, label, rest = font(14, "SemiBold"), drawable(bar.label, _MOST_LETTERS).split(), list[str]()
    while label[1:] and (face.getlength(" ".join(label)) > left * FINER or (rest and rest[0][0].isdigit())):
        rest.insert(0, label.pop())
    write(sheet.pen, " ".join(label), (_MARGIN, sheet.y), left, face, fill=INK)
    if rest:
        sheet.y += 18
        write(sheet.pen, " ".join(rest), (_MARGIN, sheet.y), room, face, fill=INK)
    top, bottom = sheet.y + 5, sheet.y + 15
    start, end = (_MARGIN + room * share for share in sorted((bar.start, bar.end)))
    sheet.box(_MARGIN, top, right, bottom, _TRACK)
    sheet.box(start, top, end, bottom, _GOLD if bar.warns else _BAD if bar.end < bar.start else _GOOD)
    if half:
        sheet.box(sheet.width / 2 - 0.75, top - 2, sheet.width / 2 + 0.75, bottom + 2, INK)
    sheet.y = bottom + 2
    sheet.paragraph(bar.note, 12, _BAD if bar.warns else SOFT)


def _bars(sheet: _Sheet, chart: Chart) -> None:
    left_out = len(chart.bars) - _MOST_BARS
    for place, bar in enumerate(chart.bars):
        if not 0 <= place - _MOST_BARS // 2 < left_out:
            _bar(sheet, bar, chart.half)
        elif place == _MOST_BARS // 2:
            sheet.y += 10
            sheet.paragraph(f"… and {left_out:,} more, then:", 14, SOFT)


def _grid(sheet: _Sheet, matrix: Matrix) -> None:
    side = min(_LARGEST_CELL, (sheet.width - 2 * _MARGIN - _NAMES) // len(matrix.rows))
    size, first = 11 if side < 24 else 12, sheet.width - _MARGIN - side * len(matrix.rows)
    sheet.y += 22
    for column, row in enumerate(matrix.rows):
        at = first + column * side + side // 2, sheet.y - 5
        write(sheet.pen, str(row.rank), at, 2 * side, font(size, "Bold"), fill=INK, anchor="ms")
    for row in matrix.rows:
        line = sheet.y + side // 2 + size // 3
        write(
            sheet.pen, drawable(f"{row.rank}. {row.name}"), (_MARGIN, line), first - _MARGIN - 4, font(size), fill=INK
        )
        for left, cell in zip(range(first, sheet.width, side), row.cells, strict=False):
            if cell:
                sheet.box(left, sheet.y, left + side - 1, sheet.y + side - 1, _SHADES[cell.shade])
                write(sheet.pen, cell.text, (left + side // 2, line), 2 * side, font(size), fill=INK, anchor="ms")
        sheet.y += side


def png_of(chart: Chart | Matrix, footer: str) -> bytes:
    with DRAWING:
        sheet = _Sheet(
            _WIDTH, 360 + 130 * (_COLUMNS if isinstance(chart, Matrix) else min(len(chart.bars), _MOST_BARS))
        )
        sheet.paragraph(chart.title, 20, INK, "Bold")
        sheet.paragraph(chart.hint, 13, SOFT)
        if isinstance(chart, Matrix):
            _grid(sheet, chart)
        else:
            _bars(sheet, chart)
        sheet.y += 14
        sheet.paragraph(footer, 11, SOFT)
        return sheet.png()


def pictures(balance: Balance) -> Iterator[tuple[str, bytes]]:
    """Each chart's picture with the name of its file. Each says what rules and play it is about."""
    rules, play = rules_named(balance), f"{assumed(balance)}. Made with Tussle."
    for study in filter(None, (balance.before, balance.after)):
        changed = f", changing {change_in_words(balance, study)}" if study is balance.after else ""
        drawn: list[Chart | Matrix] = [*charts.charts(balance, study), charts.matrix(balance, study, _COLUMNS)]
        for chart in [*drawn, charts.gains(balance, study)] if changed else drawn:
            yield chart.name, png_of(chart, f"{rules}{changed}. {play}")
