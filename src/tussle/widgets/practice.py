"""A practice's turn form and its review, shaped for templates."""

from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from tussle.match import SeatView
from tussle.practice import Rated, Review, usual_actions
from tussle.render.odds import percent, roughly
from tussle.widgets.html import widget
from tussle.widgets.moves import Card, cards
from tussle.widgets.posted import Posted

_WIDTH, _HEIGHT = 1000, 100
_MOST_DOTS = 30


class Dot(NamedTuple):
    x: str
    y: str
    costliest: bool


def practice_cards(view: SeatView, bonuses: bool, posted: Posted) -> list[Card]:
    """Both sides get the same: the cards start with the usual bonuses ticked, or offer none."""
    assert view.who is not None
    if bonuses:
        return cards(view.fight, view.who, view.moves, posted, usual_actions(view.known, view.who))
    return cards(view.fight, view.who, [replace(choice, claims=()) for choice in view.moves], posted)


def _dots(review: Review, worst: Rated | None) -> list[Dot]:
    chances = [(turn.chance, worst is not None and turn.number == worst.turn) for turn in review.turns]
    if review.result is not None:
        chances.append((review.result, False))
    gaps = max(1, len(chances) - 1)
    return [
        Dot(f"{_WIDTH * place / gaps:.1f}", f"{_HEIGHT * (1 - chance):.1f}", costliest)
        for place, (chance, costliest) in enumerate(chances)
    ]


def review_html(review: Review) -> Markup:
    chance = percent if review.exact else roughly
    worst = next(iter(review.mistakes), None)
    dots = _dots(review, worst)
    slight = worst is not None and chance(worst.with_played) == chance(worst.with_best)
    shown = {"dots": dots, "dotted": len(dots) <= _MOST_DOTS, "worst": worst, "slight": slight}
    return widget("review", review=review, turns=review.turns, chance=chance, **shown)
