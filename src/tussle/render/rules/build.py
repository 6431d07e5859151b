"""Puts a rules page together."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain

from immutabledict import immutabledict

from tussle import limits
from tussle.language import Value
from tussle.render.rules.exact import exact_topics
from tussle.render.rules.example import example_section
from tussle.render.rules.formulas import Formulas
from tussle.render.rules.page import Page, Topic, paragraph, topic
from tussle.render.rules.players import players_topics
from tussle.rulebook import Rulebook, read_options

_CUT_SHORT = paragraph("These rules are too long for one page. The rulebook itself has the rest.")


def _within_limit(topics: Iterable[Topic]) -> Iterator[Topic]:
    """Stops at the page's size limit. Topics are made lazily, so the rest cost nothing."""
    left = limits.RULES_PAGE_CHARACTERS
    for one in topics:
        left -= sum(len(piece) + 10 for piece in one.pieces())
        if left < 0:
            yield topic("And more", _CUT_SHORT, level=1)
            return
        yield one


@lru_cache(maxsize=32)
def _page(rulebook: Rulebook, chosen: immutabledict[str, Value], one_fight: bool, exact: bool) -> Page:
    settled = {name: chosen.get(name) for name, option in rulebook.options.items() if one_fight or not option.per_fight}
    code = Formulas(rulebook, settled)
    made = exact_topics(code, chosen) if exact else chain(players_topics(code, chosen), example_section(code, chosen))
    topics = tuple(_within_limit(made))
    if rulebook.credit:
        topics += (topic("Credit", paragraph(rulebook.credit), level=1),)
    return Page(rulebook.name, rulebook.about, topics, exact)


def rules_page(
    rulebook: Rulebook, options: Mapping[str, object] | None = None, one_fight: bool = False, exact: bool = False
) -> Page:
    """The players' rules, or with `exact` every step. With `one_fight`, per-fight options are settled too."""
    return _page(rulebook, read_options(rulebook, options or {}), one_fight, exact)
