"""What answers come to, for showing beside the form: a sample post, the rules page and the figures."""

from collections.abc import Mapping
from dataclasses import dataclass

from tussle.builder.building import build
from tussle.builder.trying.figures import Figures, figures
from tussle.render.markup import PLAIN, Line
from tussle.render.posts import block, round_title, turn_remarks
from tussle.render.rules.build import rules_page
from tussle.render.rules.example import sample_turn
from tussle.render.rules.page import Page
from tussle.rulebook import rulebook_from_text


@dataclass(frozen=True)
class Preview:
    digest: str
    """Of the rules, so that a page can tell when it need not be drawn again."""
    post: list[Line]
    rules: Page
    figures: Figures | None


def preview(template: str, answers: Mapping[str, object], previous: str = "", *, more: bool = False) -> Preview:
    """Raises as `build` does. The work is bounded: call it again with `more` until the figures are settled."""
    rulebook, post = rulebook_from_text(build(template, answers, previous), "rulebook.toml"), []
    if turn := sample_turn(rulebook, {}):
        post = block(rulebook, round_title(turn[0].status.round), turn_remarks(rulebook, turn), turn[-1].status, PLAIN)
    return Preview(rulebook.digest, post, rules_page(rulebook), figures(rulebook, more=more))
