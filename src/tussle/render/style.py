"""How a community's result blocks look: a markup, how much they show, and the board's own markup around them."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tussle import limits
from tussle.errors import Faults
from tussle.render.markup import BBCODE, HTML, MARKDOWN, PLAIN, Markup
from tussle.text import suggestion
from tussle.text.prose import BLOCK_CLOSES, BLOCK_OPENS, defused, uncounted, words_in

MARKUPS = {"bbcode": BBCODE, "markdown": MARKDOWN, "html": HTML, "plain": PLAIN}
_STAND_IN = f"{BLOCK_OPENS}\n{BLOCK_CLOSES}"
_LAST_LINE_IS_TAGS = re.compile(r"(?:\A|\n)(?>\[[^][\n]*+\]|<[^<>\n]*+>)++\Z")


@dataclass(frozen=True)
class Style:
    """Plain data, which can be stored or sent as it is. Making one refuses what would not work."""

    format: str = "bbcode"
    compact: bool = False
    health_bars: bool = False
    before_block: str = ""
    after_block: str = ""

    def __post_init__(self) -> None:
        faults = Faults()
        if self.format not in MARKUPS:
            faults.add("This is not one of the choices.", suggestion(self.format, list(MARKUPS)), ("format",))
        for key in ("before_block", "after_block"):
            if len(text := getattr(self, key)) > limits.WRAPPER_CHARACTERS:
                faults.add(f"This is too long: the limit is {limits.WRAPPER_CHARACTERS:,} characters.", path=(key,))
            elif defused(text) != text:
                faults.add("This looks like the start of a result block.", f'Leave out "{BLOCK_OPENS}".', (key,))
        faults.raise_any()

    @property
    def markup(self) -> Markup:
        base = MARKUPS[self.format]
        return replace(base, compact=self.compact, bars=self.health_bars, wrapper=_wrapper(self))


@lru_cache(maxsize=64)
def _wrapper(style: Style) -> tuple[str, str]:
    """What goes before and after a block, which always has its lines to itself."""
    before, after = style.before_block.strip(), style.after_block.strip()
    inner_before, inner_after = MARKUPS[style.format].wrapper
    # Markdown needs a blank line. Elsewhere a line end beside a tag would show as an empty line.
    gap = {"markdown": "\n\n", "html": ""}.get(style.format, "\n")
    ends_in_tags = _LAST_LINE_IS_TAGS.search(before) and "Tussle" not in words_in(before + _STAND_IN + after)
    if before and (style.format == "markdown" or not ends_in_tags):
        before += gap
    if after and (style.format == "markdown" or not after.startswith(("[/", "</"))):
        after = gap + after
    before, _, after = uncounted(f"{before}{inner_before}{_STAND_IN}{inner_after}{after}").partition(_STAND_IN)
    return before, after
