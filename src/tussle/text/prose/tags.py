"""BBCode and HTML as text. Each tag of either kind is written as plain HTML, which `html.parser` then reads."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from html.parser import HTMLParser

Tag = re.Match[str]


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


QUOTES = _names("quote blockquote")
# What these enclose is an address, a note or a board's dice, or is not shown.
HIDDEN = _names(
    "ooc img image youtube video audio media embed flash attach attachment iframe script style svg head newclass"
    " roll comment title template noscript"
)
_LINES = (
    QUOTES
    | HIDDEN - {"img", "image"}
    | _names(
        "align article aside body caption center centre code dd details div dl dohtml dt figcaption figure footer h1 h2"
        " h3 h4 h5 h6 header heading hr html indent justify left li list ol pre right section summary table tbody td"
        " thead tr ul"
    )
)
KNOWN = _LINES | _names(
    "a abbr attr b bgcolor big br cite color colour em email font glow highlight i icode img ins ispoiler kbd mark"
    " clear nobbc nobr noparse nospaces p plain q s shadow size small source span spoiler strong sub sup tt u url"
    " user wbr"
)
_SYNONYMS = {"*": "li", "row": "tr", "cell": "td", "th": "td", "break": "br", "image": "img", "del": "s", "strike": "s"}
_DICE = re.compile(r"(?:roll|dice)(?:roll|r|v|er|result)?[0-9]*+")

# Only a quoted value may hold a bracket. The bound keeps a long run of half-open tags from being read again and again.
TAG = re.compile(
    r"""
    (?: (?P<square>\[) | < ) (?P<slash>/?) (?P<name> [a-z][a-z0-9-]*+ | (?<=[\[/])\* ) (?>:[a-z0-9]++)*+
    (?P<rest> (?> [^<>\[\]=]++ | ="[^"]*+" | ='[^'\n]*+' | = ){0,64}+ ) (?(square)\]|>)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FLAGS = r"(?>\s++(?:open|controls|autoplay|loop|muted|noshade|nowrap|hidden|allowfullscreen|scoped)\b)*+"
_ATTRIBUTES = re.compile(rf"{_FLAGS}(?:\s*+/?\Z|\s*+=|\s++[\w:-]++\s*+=)", re.IGNORECASE)
_SETTING = re.compile(r"""\s++[\w:-]++=["']|=[^\s\d]""")
_UNSHOWN = re.compile(
    r"""display *+: *+none|visibility *+: *+hidden|\shidden\s*+\Z|=["']?(?:ooc|out of character)\b""", re.IGNORECASE
)
_STYLE_SHEET = re.compile(r"(?>\s*+(?:[^\[<{}:;]{1,80}+\{\s*+)?[a-z-]++ *+:[^\[<;{}\n]++[;}][\s}]*+)++[\[<]/")
_NAMES_SOMEBODY = re.compile(r"^\s*+=|cite|author|name|user|quote", re.IGNORECASE)
# To the parser, the prose "salt&notes" holds an entity. So does "\&amp;", which is Markdown's way to write it out.
_BARE_AMPERSAND = re.compile(r"(?<=\\)&|&(?!(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});|nbsp)")

# Stand-ins, until it is known whether a typed line end stands beside them.
_NEW_LINE, _BREAK, _PARAGRAPH = "\x01", "\x02", "\x03"
_STAND_INS = re.compile("[\x01-\x03]")
_GAP = re.compile(r"[\s\x01-\x03]++")
_MARKS = dict.fromkeys(_LINES, _NEW_LINE) | {"br": _BREAK, "p": _PARAGRAPH, "img": " "}


def without_tags(text: str, margins: int = 0) -> str:
    """What a reader sees of the author's own text: no tags, images or quoted posts, and entities spelt out.

    Up to `margins` deep, a blockquote that names nobody is a margin, and its text is kept.
    """
    return TagReader(margins).read(text)


def is_tag_name(name: str) -> bool:
    return _SYNONYMS.get(name.lower(), name.lower()) in KNOWN or bool(_DICE.fullmatch(name.lower()))


class TagReader(HTMLParser):
    """Reads one text. A subclass may change what is hidden, what a tag leaves behind, and what counts as a tag."""

    CDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]  # tags are paired beforehand, even inside <style>
    hidden = HIDDEN | QUOTES

    def __init__(self, margins: int = 0) -> None:
        super().__init__()
        self._margins = margins
        self.pieces: list[str] = []
        self._hidden_depth = 0

    def read(self, text: str) -> str:
        page, end, rest = self._as_html(_STAND_INS.sub("", text)).rpartition("-->")
        self.feed(page + end + rest.replace("<!--", "&lt;!--"))  # a comment that is never closed is text
        self.close()
        return _GAP.sub(_line_ends, "".join(self.pieces))

    def mark(self, name: str, *, opens: bool) -> str:
        """What a tag leaves in the text."""
        return _MARKS.get(name, "")

    def is_text(self, tag: Tag, name: str) -> bool:
        """Whether a tag without a partner is text after all: the label of a note, or the words of a Markdown link."""
        return name == "ooc" or tag.string.startswith("(http", tag.end())

    def shortest_box(self, tag: Tag) -> float:
        """How much a tag must hold for its neighbour to start a new word."""
        return math.inf if _name(tag) == "span" else 3

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_data(self.mark(tag, opens=True))
        if tag in self.hidden:
            self._hidden_depth += 1

    def handle_endtag(self, tag: str) -> None:
        if tag in self.hidden and self._hidden_depth:
            self._hidden_depth -= 1
        self.handle_data(self.mark(tag, opens=False))

    def handle_data(self, data: str) -> None:
        if data and not self._hidden_depth:
            self.pieces.append(data)

    def _as_html(self, text: str) -> str:
        """The text with each tag as bare HTML, and all else escaped. The parser is slow on broken HTML."""
        pieces, done, depth = [], 0, 0
        for tag, name, opener in read_tags(text):
            if opener and name == "blockquote" and not _NAMES_SOMEBODY.search(opener["rest"]):
                depth -= tag is not opener
                name = "div" if depth < self._margins else name
                depth += tag is opener
            if not opener and self.is_text(tag, name):
                continue
            # One that would hide its content, but has no partner, is more likely a name: it starts no new line.
            html = " " if name in self.hidden and not opener else f"<{tag['slash']}{name}>"
            # Two boxes of a board's own making stand apart. A letter or two in each is coloured text.
            if opener and name == "span" and tag is not opener and tag.start() - opener.end() >= self.shortest_box(tag):
                html += " " * text.startswith((f"[{tag['name']}", f"<{tag['name']}"), tag.end())
            pieces += [_escaped(text[done : tag.start()]), html]
            done = tag.end()
        return "".join(pieces) + _escaped(text[done:])


def read_tags(text: str) -> Iterator[tuple[Tag, str, Tag | None]]:
    """Each tag, with the known name that it acts as, and the opening tag of its pair if it has a partner."""
    tags = _tags_in(text)
    openers = paired(tags, _name)
    for tag in tags:
        yield tag, _meaning(openers.get(tag, tag), is_paired=tag in openers), openers.get(tag)


def _name(tag: Tag) -> str:
    name = tag["name"].lower()
    return "roll" if _DICE.fullmatch(name) else _SYNONYMS.get(name, name)


def _tags_in(text: str) -> list[Tag]:
    """The brackets that are tags. Boards invent tags, so any name will do that is closed. `[I think not]` is prose."""
    candidates = list(TAG.finditer(text))
    closed = {_name(tag) for tag in candidates if tag["slash"]}
    known, quotes = KNOWN | closed, QUOTES & closed
    return [
        tag
        for tag in candidates
        if _SETTING.match(tag["rest"])
        or _name(tag) in quotes
        or (_name(tag) in known and _ATTRIBUTES.match(tag["rest"]))
    ]


def paired(tags: list[Tag], name_of: Callable[[Tag], str]) -> dict[Tag, Tag]:
    """The opening tag of each pair, by either of the two."""
    unclosed: defaultdict[str, list[Tag]] = defaultdict(list)
    openers = {}
    for tag in tags:
        if not tag["slash"]:
            unclosed[name_of(tag)].append(tag)
        elif waiting := unclosed[name_of(tag)]:
            opener = waiting.pop()
            openers[tag] = openers[opener] = opener
    return openers


def _meaning(tag: Tag, *, is_paired: bool) -> str:
    """The known name that a tag acts as."""
    name = _name(tag)
    if name in ("url", "email") and is_paired and not tag["rest"]:
        return "img"  # it too encloses an address
    if is_paired and (_UNSHOWN.search(tag["rest"]) or _holds_styles(tag)):
        return "comment"
    is_wrapper = tag["square"] and (name in ("title", "template") or (name == "style" and tag["rest"]))
    return name if name in KNOWN and not is_wrapper else "span"


def _holds_styles(tag: Tag) -> bool:
    """Whether it is a board's own tag for a style sheet."""
    return (_name(tag) == "style" or _name(tag) not in KNOWN) and bool(_STYLE_SHEET.match(tag.string, tag.end()))


def _escaped(text: str) -> str:
    return re.sub("<(?!!--)", "&lt;", _BARE_AMPERSAND.sub("&amp;", text))


def _line_ends(match: re.Match[str]) -> str:
    """A gap as a space or as line ends. Forums write one line end as `<br>`, as a newline, or as both."""
    gap = match[0]
    count = max(gap.count("\n"), gap.count(_BREAK), int(_NEW_LINE in gap), 2 if _PARAGRAPH in gap else 0)
    return "\n" * count or " "
