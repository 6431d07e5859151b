"""Closes what a writer's prose leaves open, which would otherwise swallow or hide the result block under it."""

import re
from collections.abc import Iterator

from tussle.text.prose.tags import KNOWN, TAG, Tag, paired

_NEVER_CLOSED = {
    "[": {"a", "attach", "attr", "br", "clear", "hr", "li", "nospaces", "ooc", "p", "q", "roll", "source", "wbr"},
    "<": {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
    | {"dd", "dt", "li", "tbody", "td", "th", "thead", "tr"},  # these end with their list or table
}
_ALSO_CLOSED = {"hide", "select", "blur"}
# No tag counts inside these. The last group is empty if the text ends first.
_VERBATIM = {
    "[": re.compile(r"\[(code|noparse|nobbc|noubbc|plain)(?:=[^][]*+)?\].*?(\[/\1\]|\Z)", re.I | re.S),
    "<": re.compile(r"<(?:!--.*?(?=-->|\Z)|(script|style|textarea|xmp)\b.*?(?=</\1>|\Z))(-->|</\w+>|)", re.I | re.S),
}
_HALF_TAG = re.compile(
    r"""(?P<opens>[<\[])[a-z]++(?>\s++[\w-]++|="[^"]*+"|='[^']*+'){0,20}+"""
    r"""=(?:(?P<quote>["'])(?>(?!(?P=quote)).)*+|[^<>\[\]"']*+)\Z""",
    re.IGNORECASE | re.DOTALL,
)
_FENCE = re.compile(r"^ {0,3}(`{3,}+(?!.*`)|~{3,}+)(.*)", re.MULTILINE)


def _closer(bracket: str, name: str) -> str:
    return f"[/{name}]" if bracket == "[" else f"</{name}>"


def _needs_closing(tag: Tag, closed_elsewhere: bool) -> bool:
    """`[I think not]` and `<Run!>` are prose, and a board's own BBCode may have no closing tag."""
    name, rest = tag["name"].lower(), tag["rest"]
    if name in _NEVER_CLOSED[tag[0][0]] or rest.endswith("/") or tag.string.startswith("(http", tag.end()):
        return False
    if not tag["square"] and ("=" in rest or "hidden" in rest.split()):
        return True
    return (name in KNOWN | _ALSO_CLOSED or closed_elsewhere) and (not rest.strip() or "=" in rest) and tag[0] != "<p>"


def _left_open(text: str, bracket: str) -> Iterator[tuple[int, str]]:
    """Where each unclosed tag of one kind stands, and what closes it."""
    for found in _VERBATIM[bracket].finditer(text):
        if not found[2]:
            yield found.start(), _closer(bracket, found[1]) if found[1] else "-->"
    text = _VERBATIM[bracket].sub(lambda found: " " * len(found[0]), text)
    tags = [tag for tag in TAG.finditer(text) if tag[0][0] == bracket]
    closed = {tag["name"].lower() for tag in tags if tag["slash"]}
    pairs = paired(tags, lambda tag: tag["name"].lower())
    for tag in tags:
        if not tag["slash"] and tag not in pairs and _needs_closing(tag, (name := tag["name"].lower()) in closed):
            yield tag.start(), _closer(bracket, name)


def _open_fence(text: str) -> str:
    fence = ""
    for signs, rest in _FENCE.findall(text):
        if not fence:
            fence = signs
        elif signs.startswith(fence) and not rest.strip():
            fence = ""
    return fence


def closed(text: str, *, fences: bool) -> str:
    """The text, and after it whatever closes its open tags and comments. With `fences`, also Markdown's code."""
    if fences and (fence := _open_fence(text)):
        text += f"\n{fence}"
    if half := _HALF_TAG.search(text):
        text += (half["quote"] or "") + ("]" if half["opens"] == "[" else ">")
    closers = "".join(closer for _, closer in sorted([*_left_open(text, "["), *_left_open(text, "<")], reverse=True))
    return f"{text}\n{closers}" if closers else text
