"""Finds what would pass for a result block in a writer's prose, and puts a plain note in its place."""

import re
import unicodedata
from collections.abc import Callable
from html import unescape

from tussle.text.prose.tags import HIDDEN, TAG, read_tags

# The search runs on a copy of the same length, in which these stand for markup, and for the rest of a spelt-out sign.
_MARKUP, _REST = "\x00", "\x01"
_GAP = r"[\x00\x01\s?]*+"
_HEX = r"[0-9a-f][\x00\x01]*+"
_NAME = _GAP.join("Tussle")
_IMITATIONS = [
    (re.compile(rf"⚔{_GAP}(?i:{_NAME})\x01*+(?![a-z])|{_NAME}\x01*+(?={_GAP}·)"), "(not the result of this post)"),
    (re.compile(rf"{_GAP.join('seal')}{_GAP}(?=[a-f\x00\x01]*+[0-9])(?>{_HEX}){{8,}}+", re.IGNORECASE), "(no seal)"),
]
_LOOKALIKES = str.maketrans("ТΤтѕЅеЕΕаАΑυսӏ•∙⋅・‧🗡", "TTTsSeEEaAAuul·····⚔")
_SPELT_OUT = re.compile(r"&(?>amp;)*+#?\w{1,10};|:crossed_swords:")
_SIGNS = re.compile(r"\]\([^()\s]*+\)|[*_~`|\\\[\]]")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TOO_FAINT = re.compile(r"(?:size|opacity) *+[=:][ \"']*+0(?!\.[1-9])|transparent", re.IGNORECASE)


def _blank(found: re.Match[str]) -> str:
    return _MARKUP * len(found[0])


def _tags_blanked(text: str) -> str:
    return TAG.sub(lambda tag: tag[0] if text.startswith("(http", tag.end()) else _blank(tag), text)


def _hidden_blanked(text: str) -> str:
    pieces, done = [], 0
    for tag, name, opener in read_tags(text):
        if opener and tag is not opener and (name in HIDDEN or _TOO_FAINT.search(opener[0])) and opener.start() >= done:
            pieces += [text[done : opener.start()], _MARKUP * (tag.end() - opener.start())]
            done = tag.end()
    return _tags_blanked(_COMMENT.sub(_blank, "".join(pieces) + text[done:]))


def _spelt_out(found: re.Match[str]) -> str:
    sign = "⚔" if found[0].startswith(":") else unescape(found[0].replace("amp;", ""))
    return sign.ljust(len(found[0]), _REST) if len(sign) == 1 else found[0]


def _plain_letter(found: re.Match[str]) -> str:
    return _REST if unicodedata.category(found[0]) in ("Cf", "Mn") else unicodedata.normalize("NFKD", found[0])[0]


def _defused(text: str, blanked: Callable[[str], str], imitation: re.Pattern[str], note: str) -> str:
    seen = _SIGNS.sub(_blank, _SPELT_OUT.sub(_spelt_out, blanked(text)))
    seen = re.sub(r"[^\x00-\x7f]", _plain_letter, seen).translate(_LOOKALIKES)
    pieces, done = [], 0
    for found in imitation.finditer(seen):
        markup = (text[place] for place in range(*found.span()) if seen[place] == _MARKUP)
        pieces += [text[done : found.start()], note, *markup]
        done = found.end()
    return "".join(pieces) + text[done:]


def defused(text: str) -> str:
    """The text with a note in place of each block's opening and seal. Readers see the note, and so does the checker."""
    # Boards differ in what they show, so it is read as typed, without its tags, and without what those hide.
    for blanked in (str, _tags_blanked, _hidden_blanked):
        for imitation, note in _IMITATIONS:
            text = _defused(text, blanked, imitation, note)
    return text
