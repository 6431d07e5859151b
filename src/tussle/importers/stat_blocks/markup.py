"""Takes the markup off a pasted stat block, and keeps its rows, cells and bullets."""

import re
from dataclasses import dataclass

from tussle.importers.stat_blocks.lines import COMMON_LABELS
from tussle.text import plain_lines
from tussle.text.prose import QUOTES, Tag, TagReader, without_links

_BAR = "\ufdd0"  # stands for Markdown's `\|` until the cells are cut
_CUT = "\ufdd1"  # parts two cells, and is not shown
_UNSEEN = re.compile(f"\x1b\\[[0-9;]*+m|[\u00ad\u200b\u200e\u200f\u2060\ufeff{_BAR}{_CUT}]")
_LABEL_END = re.compile(r":(?:\*\*|[<\[]/\w++[>\]])? *+\Z")
_VALUE_END = re.compile(r" *+(?:[|\n]|\Z)")
_FENCE = re.compile(r"^```[a-z]*+$|```")
_MARGIN = re.compile(r"(?>(?:>++|#{1,6}+|-#) ++)*+(?P<bullet>[-*+–—] ++|[•·◦▪‣●] *+|[0-9]{1,2}[.)] ++)?")
_EMPHASIS = re.compile(r"(?<!\\)(\*{1,3}+|`|\|\|)(?=\S)(.{1,300}?)\1|(?<![\w\\])(_{1,3}+)(?=\S)(.{1,300}?)\3(?![^\W_])")
_CELL = re.compile(r"(?<!:)//++|[|•·│¦┃║‖\uff5c∙⋅]|(?<= )(?:(?<!\b[Nn] )[/~](?= ++[^\d ])|(?:::|[✦✧❖◆◇♦⋆★☆])(?= ))")
# A label that is marked out as one ends the value before it, whatever its words.
_OPEN, _CLOSE = r"(?:\*\*|__|[<\[](?:b|strong|u)[>\]])", r"(?:\*\*|__|[<\[]/\w++[>\]])"
_LABEL = r"[^\W\d][\w ]{0,30}+"
_MARKED_LABEL = re.compile(
    rf"(?:(?<=[^\s|]) ++|(?<=[^\W_]))(?={_OPEN}(?:{_LABEL}(?::{_CLOSE}|{_CLOSE}:)|(?:{COMMON_LABELS}){_CLOSE} ))"
    rf"|(?<=\w) ++(?={_OPEN}{_LABEL}{_CLOSE} \d)"
    rf"|(?<=[^\W_])  ++(?={_LABEL}: )",
    re.IGNORECASE,
)
_ALIGNED = re.compile(r"^ *+[\w/]++(?>  ++[\w/]++){2,}+ *+$", re.MULTILINE)  # a table made with spaces


@dataclass(frozen=True)
class Row:
    text: str
    cells: list[str]
    bulleted: bool = False


class _BlockReader(TagReader):
    hidden = TagReader.hidden - QUOTES  # a quote box is a common frame for stats
    _cell_end: int | None = None

    def mark(self, name: str, *, opens: bool) -> str:
        if name == "s":
            return "~~"  # so that an old value that is struck out is never read as the present one
        if name == "li" and opens:
            return "\n• "
        if name == "td" and not opens:
            self._cell_end = len(self.pieces)
        elif name == "td" and (end := self._cell_end) is not None:
            self._cell_end = None
            if not "".join(self.pieces[end + 1 :]).strip():
                del self.pieces[end:]
                return " | "
        return super().mark(name, opens=opens)

    def shortest_box(self, tag: Tag) -> float:
        return 1 if tag.string[tag.start() - 1].isdigit() else 2

    def is_text(self, tag: Tag, name: str) -> bool:
        """Also takes a lone tag for a name, where it is a label's whole value or is followed by `'s`."""
        text, start, end = tag.string, tag.start(), tag.end()
        is_value = _LABEL_END.search(text, max(start - 20, 0), start) and _VALUE_END.match(text, end)
        is_name = bool(is_value) or text.startswith(("'s ", "’s "), end)
        is_bare = not tag["rest"] and name not in ("br", "hr", "p", "img", "li", "tr", "td")
        return (is_name and is_bare) or super().is_text(tag, name)


def rows_of(text: str) -> list[Row]:
    text = _UNSEEN.sub("", plain_lines(text)).replace("\t", " | ")
    text = _ALIGNED.sub(lambda line: " | ".join(line[0].split()), text)
    text = _BlockReader().read(_MARKED_LABEL.sub(f" {_CUT}", text))
    return [_row(line) for line in text.split("\n")]


def _row(line: str) -> Row:
    line = _FENCE.sub("", line.strip()).strip()
    margin = _MARGIN.match(line)
    assert margin, "every part of it is optional"
    line = line[margin.end() :].replace("\\|", _BAR)
    for _ in range(3):  # bold inside underline inside a spoiler
        line = _EMPHASIS.sub(lambda pair: pair[2] or pair[4], line)
    line = without_links(line.strip().replace("\\'", "\\\\'"))  # a backslash before an apostrophe ends a name
    cells = [cell.strip().replace(_BAR, "|") for cell in _CELL.split(line.lstrip(_CUT).strip("|").replace(_CUT, "|"))]
    return Row(line.replace(_BAR, "|").replace(_CUT, ""), cells, bool(margin["bullet"]))
