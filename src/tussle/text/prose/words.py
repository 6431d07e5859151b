"""How many words of a post are its author's own prose."""

import re
import unicodedata

from tussle import limits
from tussle.text.files import check_length, plain_lines
from tussle.text.names import TERMINAL_CODES
from tussle.text.prose.asides import without_asides
from tussle.text.prose.block import without_blocks
from tussle.text.prose.markdown import without_links
from tussle.text.prose.tags import without_tags

_OTHER_LINE_ENDS = re.compile("[\x85\u2028\u2029]")
_OTHER_SPACES = re.compile(r"[^\S\n ]")
_QUOTE_SIGN = r"^ *+>(?![._]<|:[()]|!)"  # but not a face such as >.< or a >!spoiler!<
_QUOTED_LINE = re.compile(rf"{_QUOTE_SIGN}.*+", re.MULTILINE)
_MARGIN = re.compile(_QUOTE_SIGN, re.MULTILINE)
_ATTRIBUTION = re.compile(r"\s*+(?:.{1,80} (?:wrote|said): *+\n|\W*+originally posted by)", re.IGNORECASE)
_DEEPEST_MARGIN = 4
_INLINE_ROLL = re.compile(r"\[\[?[0-9]*+d[0-9]++[-+ 0-9dkhl]*+\]\]?", re.IGNORECASE)
_LINE_MARKER = re.compile(r"^ *+(?:(?:```|~~~)[\w+-]*+ *+$|[0-9]{1,3}[.)] |[-*+] \[[xX]\] )", re.MULTILINE)
_DISCORD_CODE = re.compile(r"<(?:@[!&]?|#|a?:\w++:|t:)[0-9]++(?::[a-zA-Z])?>")
_EMOJI_NAME = re.compile(r"(?<![^\W_]):(?:[a-z][a-z0-9_+-]*+|[+-]1|100):(?![^\W_])")
_EMPHASIS = re.compile(r"[*_`]|~~|\|\|")  # it leaves no gap, because it may stand inside a word
_PATH = r'[^\s<>"“”\[\]—…]*+'
_URL = re.compile(rf"(?:(?:https?|ftp)://|\bwww\.(?=\w)|\bmailto:){_PATH}", re.IGNORECASE)
# With no scheme, only a path or a well-known ending tells an address from a full stop that lacks its space.
_BARE_DOMAIN = re.compile(
    rf"(?<![\w-])(?<![\w-]\.)(?:[\w-]++\.)+(?:[a-z]{{2,4}}/{_PATH}|(?:com|net|org|edu|gov|info|io|gg|uk)(?![\w-]))"
)
_EMAIL = re.compile(r"(?<![\w+-])(?<![\w+-]\.)[\w+-]++(?>\.[\w+-]++)*+@[\w-]++(?>\.[\w-]++)++")
# Unicode calls these letters or digits: blank fillers, the information sign and keycap emoji.
_FALSE_LETTERS = re.compile("[\u115f\u1160\u3164\uffa0\u2139]|[0-9]\ufe0f?\u20e3")
_NOT_PLAIN = re.compile(r"[^\w\s!-~]")

# Chinese and Japanese put no spaces between words, so each character is one, as in a word processor.
_UNSPACED = "\u3041-\u3096\u30a1-\u30fa\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"[^\W{_UNSPACED}]"
_JOINT = r"['’‘\u00b4\u2010\u2011\u00b7&-]|(?<=\d)[.,:/](?=\d)"
_INITIALS = rf"{_LETTER}(?>\.{_LETTER}(?!\w))++"
_WORD = re.compile(rf"[{_UNSPACED}]\u30fc*+|(?:{_INITIALS}|{_LETTER}++)(?>(?:{_JOINT}){_LETTER}++)*+")

_NOT_HERS = "\u2063"  # an invisible separator, after each word of a board's markup around a block
_MOST_MARKS_TRIED = 100  # Each try reads the whole text again.
_BOARDS_WORD = re.compile(rf"(?<!\S)\S*{_NOT_HERS}")


def uncounted(text: str) -> str:
    """Marks each word that would be counted, so that none is. Tags, addresses and style sheets stay as they are."""
    words, marks, tries = words_in(text), 0, 0
    for found in re.finditer(r"[^\W_]++", text):  # Tags may split a word, as when each letter has its colour.
        if words and tries < _MOST_MARKS_TRIED and any(word.endswith(tuple(words_in(found[0])[-1:])) for word in words):
            tries += 1
            marked = f"{text[: found.end() + marks]}{_NOT_HERS}{text[found.end() + marks :]}"
            if len(left := words_in(marked)) < len(words):
                text, words, marks = marked, left, marks + 1
    return text


def count_words(text: str) -> int:
    return len(words_in(text))


def words_in(text: str) -> list[str]:
    """The post's words, without markup, quoted posts, addresses, out-of-character notes and our result blocks."""
    check_length(text, limits.PROSE_CHARACTERS, "Shorten it, or split it into several posts.")
    text = _OTHER_LINE_ENDS.sub("\n", plain_lines(TERMINAL_CODES.sub("", text)))
    text = text.lstrip().removeprefix(">>> ")  # Discord's blockquote of a whole message
    # A blockquote with no prose beside it is the post's margin.
    for margins in range(1 + _DEEPEST_MARGIN * (">" in text or "[blockquote" in text.lower())):
        shown = _OTHER_SPACES.sub(" ", without_tags(text, margins))
        if margins and _ATTRIBUTION.match(shown := _MARGIN.sub("", shown)):
            break
        if words := _words(shown):
            return words
    return []


def _words(text: str) -> list[str]:
    # Blocks go early, since a fighter's name in one may look like the start of a note.
    text = _INLINE_ROLL.sub(" ", without_blocks(text))
    text = without_links(_LINE_MARKER.sub(" ", _QUOTED_LINE.sub("", text)))
    text = _EMOJI_NAME.sub(" ", _DISCORD_CODE.sub(" ", _BOARDS_WORD.sub(" ", text)))
    text = without_asides(_EMPHASIS.sub("", _bare_letters(text)))
    for address in (_URL, _EMAIL, _BARE_DOMAIN):
        text = address.sub(" ", text)
    return _WORD.findall(text)


def _bare_letters(text: str) -> str:
    """Drop accents, vowel signs and invisible characters, which `re` would take for the end of a word."""

    def bare(sign: re.Match[str]) -> str:
        return "" if unicodedata.category(sign[0]) in ("Mn", "Mc", "Me", "Cf") else sign[0]

    return _NOT_PLAIN.sub(bare, _FALSE_LETTERS.sub("", text))
