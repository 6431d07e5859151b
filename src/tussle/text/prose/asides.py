"""Out-of-character notes: `((...))`, `(OOC: ...)`, `OOC:` lines, and a template's footer."""

import re

_OOC = r"(?:ooc|o\.o\.c)\b"
# Spelt out, it needs a sign after it: "Out of character, she wept" is prose.
_SPELT_OUT = r"out[ -]of[ -]character(?: notes?)?(?= *+(?:[:\])}|]|[-–—] |$))"
_LINE_START = r"^[^\w\n]*+"

_DOUBLE_BRACKETS = re.compile(r"(\(\(|\)\))")
_BRACKETED_LABEL = re.compile(rf"^ *+\(\( *+{_OOC}[.: ]*+\)\)", re.IGNORECASE | re.MULTILINE)
_BRACKETED_NOTES = [
    re.compile(rf"\{opens} *+{_OOC}[^\w{signs}]*+\w(?>[^{signs}]++|\{opens}[^{signs}]*+\{closes})*+\{closes}", re.I)
    for opens, closes, signs in (("(", ")", "()"), ("[", "]", r"\[\]"), ("{", "}", "{}"))
]
_REST_OF_LINE = re.compile(
    rf"(?:{_LINE_START}(?:{_OOC}|{_SPELT_OUT})|\b{_OOC}\.? *+:)(?>(?!\bb?ic:).)*+(?:b?ic:)?",
    re.IGNORECASE | re.MULTILINE,
)
_HEADING = re.compile(rf"{_LINE_START}(?:{_OOC}|out[ -]of[ -]character)(?: notes?| comments?)?[^\w,]*+$", re.I)
_FOOTER = re.compile(
    rf"{_LINE_START}(?:(?:word ?count|words|wc) *+[:=] *+~?\d|(?:tag(?:s|ged|ging)?"
    rf"|notes|a/n|author['’]s notes?) *+:).*+|{_LINE_START}\d++ words[^\w\n]*+$",
    re.IGNORECASE | re.MULTILINE,
)
_IN_CHARACTER_LABEL = re.compile(rf"{_LINE_START}(?:b?ic|in[ -]character) *+(?:[:\])]|$)", re.IGNORECASE | re.MULTILINE)


def without_asides(text: str) -> str:
    text = _without_double_brackets(_BRACKETED_LABEL.sub("OOC:", text))
    text = _without_headed_notes(text)
    for aside in (*_BRACKETED_NOTES, _REST_OF_LINE, _FOOTER, _IN_CHARACTER_LABEL):
        text = aside.sub(" ", text)
    return text


def _without_headed_notes(text: str) -> str:
    """The text without the paragraph under a label that has its line to itself, or all up to an `IC:` after it."""
    kept: list[str] = []
    note_ends: int | None = None  # in `kept`, where the last note was
    has_prose = in_note = has_begun = False
    for line in text.split("\n"):
        if _HEADING.match(line):
            in_note, has_begun, note_ends = True, False, len(kept)
        elif note_ends is not None and _IN_CHARACTER_LABEL.match(line):
            kept[note_ends:], in_note, note_ends = [line], False, None
        elif not in_note:
            kept.append(line)
            has_prose = has_prose or bool(line.strip())
        elif line.strip():
            has_begun = True
        elif has_begun or not has_prose:  # above the post, it may be a template's empty box
            in_note = False
    return "\n".join(kept)


def _without_double_brackets(text: str) -> str:
    """The text without `((...))`. Each `))` closes the nearest `((`, so one left open takes nothing with it."""
    kept: list[str] = []
    opened = []
    for piece in _DOUBLE_BRACKETS.split(text):
        if piece == "((":
            opened.append(len(kept))
        kept.append(piece)
        if piece == "))" and opened:
            kept[opened.pop() :] = [" "]
    return "".join(kept)
