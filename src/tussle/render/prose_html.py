"""A writer's prose as safe HTML for the log: its bold, italics, colours and quotes, and nothing that loads or runs.

BBCode and HTML become a few bare tags, Markdown adds its own, and nh3 then has the last word.
"""

import colorsys
import re
from html import escape

import nh3
from markdown_it import MarkdownIt
from tinycss2.color3 import RGBA, parse_color

from tussle.text.prose import QUOTES, Tag, defused, read_tags

HUES = [f"hue-{number}" for number in range(12)]
"""Each colour is shown as the nearest of these, in a shade that the style sheet picks for a light or a dark page."""
_MOST_SIGNS = 5_000
_SHOWN_AS = {
    **dict.fromkeys(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6", "heading"), "b"),
    **dict.fromkeys(("i", "em", "cite"), "i"),
    **dict.fromkeys(QUOTES, "blockquote"),
    **{name: name for name in ("u", "s", "sub", "sup")},
}
_BOXES = {"div", "p", "li", "tr", "td", "center", "centre", "left", "right", "align", "justify", "dohtml", "table"}
_BOXES |= {"ul", "ol", "list", "pre", "code", "details", "summary", "h1", "h2", "h3", "h4", "h5", "h6", "heading"}
_NOT_PROSE = {"script", "style", "head", "svg", "newclass", "comment"}
_MEDIA = {"img": "picture", "youtube": "video", "video": "video", "audio": "sound", "iframe": "embed"}
_COLOUR = re.compile(r"""(?<![\w-])colou?r *+[=:][ "']*+(#?\w++(?:\([^()]*+\))?)""", re.IGNORECASE)
_STYLED = {"b": re.compile(r"font-weight *+: *+(?:bold|[6-9]00)"), "i": re.compile(r"font-style *+: *+italic")}
_QUOTED_WRITER = re.compile(r"""(?:^|\s(?:author|name)) *+= *+["']?@?([^"',;=]{1,60}?)(?:["',;]|\s\w++=|$)""")
_QUOTED_LINES = re.compile(r"(?>^>(?![._]&lt;|:[()]|!).*+\n?)++", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_SPACE_AT_BOX = re.compile(r"(?<!\s)\s*+(</?(?:div|blockquote|hr)>|</cite>)(?:\s*\n)?|(<br>) *+\n")

_MARKDOWN = MarkdownIt("zero", {"html": True, "maxNesting": 8})
_MARKDOWN.enable(["emphasis", "strikethrough", "html_inline", "entity", "escape", "link", "image"])
_MARKDOWN.add_render_rule("image", lambda *_: "<small>(picture)</small>")
_MARKDOWN.validateLink = lambda url: url.startswith(("http:", "https:"))  # type: ignore[method-assign]
_SANITISER = nh3.Cleaner(
    tags={*_SHOWN_AS.values(), "strong", "em", "font", "small", "cite", "div", "br", "hr"},
    attributes={"*": set()},
    allowed_classes={"font": set(HUES)},
)


def _hue(tag: Tag) -> str | None:
    """None for black, white and grey, which are left in the page's own ink."""
    if not (written := _COLOUR.search(tag[0])):
        return None
    if not isinstance(colour := parse_color(written[1]) or parse_color(f"#{written[1]}"), RGBA):
        return None
    hue, saturation, value = colorsys.rgb_to_hsv(*(min(1, max(0, part)) for part in colour[:3]))
    return HUES[round(hue * len(HUES)) % len(HUES)] if saturation * value > 0.1 else None


def _pair(opener: Tag, name: str) -> tuple[str, str]:
    """The bare tags that stand for a writer's opening tag, and for its closing one."""
    if name in _NOT_PROSE and "ooc" not in opener["rest"].lower():
        return "<script>", "</script>"  # which the sanitiser drops with all that it holds
    if name in _MEDIA and opener["name"].lower() not in ("url", "email"):
        return f"<small>({_MEDIA[name]})</small><script>", "</script>"
    names = ["div"] if name in _BOXES else []
    names += [_SHOWN_AS[name]] if name in _SHOWN_AS else []
    names += [styled for styled, style in _STYLED.items() if style.search(opener["rest"])]
    opens, closes = "".join(f"<{one}>" for one in names), "".join(f"</{one}>" for one in reversed(names))
    if name in QUOTES and (writer := _QUOTED_WRITER.search(opener["rest"])):
        opens += f"<cite>{escape(writer[1])}</cite>"
    # Unlike a span, a font is carried on by the parser where tags overlap.
    return (f'{opens}<font class="{hue}">', f"</font>{closes}") if (hue := _hue(opener)) else (opens, closes)


def _alone(tag: Tag, name: str) -> str:
    """What stands for a tag that has no partner. The `[s]` of "[s]he" is prose."""
    if name in ("br", "hr"):
        return f"<{name}>"
    if name == "img":
        return "<small>(picture)</small>"
    if name in ("li", "p"):
        return "<br>• " if name == "li" else "<br>"
    return _text(tag[0]) if not tag["rest"] and (len(name) == 1 or name == "ooc") else ""


def _text(text: str) -> str:
    return re.sub(r"\\?<", "&lt;", text)


def _with_bare_tags(text: str) -> str:
    pieces, done = [], 0
    for tag, name, opener in read_tags(text):
        pieces += [
            _text(text[done : tag.start()]),
            _pair(opener, name)[tag is not opener] if opener else _alone(tag, name),
        ]
        done = tag.end()
    return "".join(pieces) + _text(text[done:])


def _blockquote(lines: re.Match[str]) -> str:
    return f"<blockquote>{re.sub(r'(?m)^(?:> ?)+', '', lines[0])}</blockquote>"


def prose_html(text: str) -> str:
    return markup_html(defused(text))


def markup_html(text: str) -> str:
    """Line ends and indents stay in the text, for a style that keeps white space."""
    text = text.strip("\n").rstrip()
    if sum(map(text.count, "[<*_~")) > _MOST_SIGNS:  # Parsers are slow on so many, and anyone can load the log.
        return escape(text)
    text = _QUOTED_LINES.sub(_blockquote, _with_bare_tags(_COMMENT.sub("", text)))
    # A paragraph at a time, so that a stray asterisk reaches no further.
    html = "\n\n".join(_MARKDOWN.renderInline(paragraph) for paragraph in text.split("\n\n"))
    return _SANITISER.clean(_SPACE_AT_BOX.sub(r"\1\2", html).replace("\n<br>", "<br>").replace("<div><br>", "<div>"))
