"""Undo what a phone's keyboard or a word processor does to TOML and JSON.

Each character is swapped for exactly one, so every position in the result is also right for the original.
"""

import re

from tussle.text.documents.tokens import STRING

_DOUBLES, _SINGLES = '"“”„‟', "'‘’\u201a\u201b"
_OPENERS = "“„‟"
_SPACE = r"(?>[^\S\n]|[\u200b\u2060\ufeff])"
_PIECE = re.compile(
    rf"\#[^\n]*+|(?P<quote>[{_DOUBLES}{_SINGLES}])|(?P<spaces>{_SPACE}++)|(?P<word>[\w-]++)|.", re.DOTALL
)
_PROPER_STRING = re.compile(STRING, re.VERBOSE | re.DOTALL)
_AFTER_STRING = re.compile(rf"{_SPACE}*+(?:[,\]}}=:.\#\n]|\Z)")
_AFTER_KEY = re.compile(rf"{_SPACE}*+[=.]")
_QUOTES_AND_LINE_ENDS = {
    _DOUBLES: re.compile(rf"\\.|(?P<quotes>[{_DOUBLES}]++)|\n", re.DOTALL),
    _SINGLES: re.compile(rf"(?P<quotes>[{_SINGLES}]++)|\n"),
}


def retype(text: str, *, is_json: bool) -> str:
    """The text with straight quotes around strings, plain spaces between values, and small `true` and `false`."""
    pieces: list[str] = []
    index, depth, in_value = 0, 0, is_json
    while match := _PIECE.match(text, index):
        piece = match[0]
        if match.lastgroup == "quote":
            piece = _retype_string(text, index)
        elif match.lastgroup == "spaces":
            piece = " " * len(piece)
        elif in_value and piece.lower() in ("true", "false") and not _AFTER_KEY.match(text, match.end()):
            piece = piece.lower()
        elif piece in ("[", "{", "]", "}"):
            depth += 1 if piece in "[{" else -1
        elif piece in ("=", "\n"):
            in_value = piece == "=" or is_json or depth > 0
        if piece in ("", "\\"):  # broken beyond this kind of repair
            break
        pieces.append(piece)
        index += len(piece)
    return "".join(pieces) + text[index:]


def _retype_string(text: str, start: int) -> str:
    """The string that opens at `start`, with straight quotes around it. Empty if it never closes."""
    proper = _PROPER_STRING.match(text, start)
    if proper and _AFTER_STRING.match(text, proper.end()):
        return proper[0]
    family = _DOUBLES if text[start] in _DOUBLES else _SINGLES
    width = 1 if text[start : start + 3].ljust(3).strip(family) else 3
    end = _find_end(text, start + width, family, width)
    if end is None:
        return ""
    content, quote = text[start + width : end - width], family[0]
    if width == 1 and quote in content and "\\" not in content and not proper:
        quote = "'" if quote == '"' else '"'
    return quote * width + content + quote * width


def _find_end(text: str, start: int, family: str, width: int) -> int | None:
    """The end of the closing quotes. Apostrophes, and speech quoted inside the string, are passed over."""
    speeches = 0
    for match in _QUOTES_AND_LINE_ENDS[family].finditer(text, start):
        if width == 1 and match[0].endswith("\n"):
            break
        quotes = match["quotes"] or ""
        if len(quotes) < width:
            continue
        if _AFTER_STRING.match(text, match.end()) and (width == 3 or len(quotes) > speeches):
            return match.end()
        for quote in quotes:
            speeches = speeches + 1 if quote in _OPENERS else max(speeches - 1, 0)
    return None
