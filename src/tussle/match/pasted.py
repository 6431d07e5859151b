"""What a pasted text says, once markup and a forum's changes are set aside. It knows nothing of a block's wording."""

import re
import unicodedata
from collections.abc import Sequence
from html import unescape

from tussle.render.markup import BEFORE_TAGS

_ENTITY = re.compile(r"&(?>amp;)*+(#?\w{1,10};)?")
_MARKDOWN_OR_UNSEEN = re.compile(r"[\\*\xad\u200b-\u200d\u2060\u2063\ufe0e\ufe0f\ufeff]")
_PARTING = "br|p|div|li|tr|quote|blockquote|code|pre|spoiler|center|left|right|align|indent"
_INLINE = "a|b|i|u|em|strong|span|font|size|colou?r|url|img"
_TAG = r"\[/?(?:{0})(?:(?: \w+)?=[^][\n]*)?\]|</?(?:{0})(?: [\w-]+=[^<>\n]*| ?/)?>"
_RESPELT = [
    (re.compile(pattern, re.IGNORECASE), spelling)
    for pattern, spelling in {
        _TAG.format(_PARTING) + r"|```|[\r\x0b\x0c\x85\u2028\u2029]": "\n",
        _TAG.format(_INLINE) + "|`": "",
        # Typographers, such as Discourse's.
        "[‘’]": "'",
        "[“”]": '"',
        r"[.…]{2,}": "…",
        "[-–—]+": "-",
        "->": "→",
        "<-": "←",
        r"\+-": "±",
        r"\(c\)": "©",
        r"\(r\)": "®",
        r"\(tm\)": "™",
        r"!{2,}": "!",
        r",{2,}": ",",
    }.items()
]
_SAYS_NOTHING = re.compile(r"[\s_?\ufffd]")
"""With the signs that a database puts for a character that it cannot store."""
_PICTURED = re.compile(r"([\u2600-\u27bf\U00010000-\U0010ffff])|([8B:;]-?\)|:-?(?:\(|[DPpo]\b))")
"""An emoji or a smiley, which a forum may drop, or turn into a picture that is copied as its name or not at all."""
_SHORT_NAME = ":[a-z][a-z0-9]{1,40}:"
_SMILEY = rf"{_SHORT_NAME}|8-\)|[\u263a\U0001f600-\U0001f644]|(?i:cool|smiley?|wink|sad|cheesy|tongue|razz)"
_TIME = r"[0-9]{1,2}:[0-9]{2}(?:[AP]M)?"
_BOT = r"[^0-9]{0,32}?(?:APP|BOT)"
_BETWEEN_LINES = rf"(?:\[{_TIME}\](?:(?:APP|BOT)[^0-9:]{{1,32}}:)?|{_BOT}-[^:]{{0,20}}?{_TIME})?>*(?:-#)?"
"""The heading that Discord copies between two messages, and the signs of a quotation or of small print."""
_SHOWN_CHARACTERS = 200
_MOST_IN_TAGS, _WORDS_IN_A_NAME = 600, 3
_IN_NO_NAME = re.compile("[,;:/=]")


def _without_markup(text: str) -> str:
    text = _MARKDOWN_OR_UNSEEN.sub("", _ENTITY.sub(lambda found: unescape(f"&{found[1] or ''}"), text))
    for pattern, spelling in _RESPELT:
        text = pattern.sub(spelling, text)
    return unicodedata.normalize("NFC", text)


def said(text: str) -> str:
    """The text in the one form in which the log and a paste are compared."""
    return _SAYS_NOTHING.sub("", _without_markup(text))


def pattern_of(text: str) -> str:
    """A pattern for what a forum can leave of this text. A picture may be lost, but never swapped for other text."""
    parts = _PICTURED.split(_without_markup(text))
    pattern = re.escape(said(parts[0]))
    for emoji, smiley, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        pattern += f"(?>{re.escape(emoji or smiley)}|{_SHORT_NAME if emoji else _SMILEY}|){re.escape(said(rest))}"
    return pattern


def _could_be_tags(shown: str, tags: Sequence[str]) -> bool:
    """`tags` are today's, one for each who is next. Any may have changed, or be shown as a name of a few words."""
    unseen = 0
    for tag in sorted(tags, key=len, reverse=True):
        name = re.escape(_without_markup(tag).strip('@[]"'))
        rest = re.sub(rf'@[\["]?{name}[]"]?(?![\w.-])', " ", shown, flags=re.IGNORECASE) if name else shown
        unseen, shown = unseen + (rest == shown), rest
    return len(shown.split()) <= _WORDS_IN_A_NAME * unseen and not _IN_NO_NAME.search(shown)


class Paste:
    """What a text says, with where each character of that stood."""

    def __init__(self, text: str) -> None:
        self._text = _without_markup(text)
        self._places = [place for place, character in enumerate(self._text) if not _SAYS_NOTHING.match(character)]
        self.said = _SAYS_NOTHING.sub("", self._text)

    def end_of(self, pattern: str, offset: int) -> int | None:
        """Where the line that starts here ends, if it fits the pattern."""
        found = re.compile(_BETWEEN_LINES + pattern).match(self.said, offset)
        return found.end() if found else None

    def after_tags(self, offset: int, following: str, tags: Sequence[str]) -> int:
        """Passes the tags that start here and last until their line ends, if they can be these."""
        if not self.said.startswith(label := said(BEFORE_TAGS), offset):
            return offset
        for place in range(offset + len(label), offset + _MOST_IN_TAGS):
            line_ends = self.breaks_before(place) and not self.said.startswith("@", place)
            if line_ends or self.end_of(following, place) is not None:
                shown = self._text[self._places[offset + len(label) - 1] + 1 : self._places[place - 1] + 1]
                return place if _could_be_tags(shown, tags) else offset
        return offset

    def line_at(self, offset: int) -> str:
        if offset >= len(self._places):
            return ""
        start = self._places[offset]
        return self._text[start : start + _SHOWN_CHARACTERS].partition("\n")[0].strip("> ")

    def breaks_before(self, offset: int) -> bool:
        return offset >= len(self._places) or "\n" in self._text[self._places[offset - 1] : self._places[offset]]
