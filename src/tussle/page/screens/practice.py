"""A practice: starting it, the player's turn, and the review, which is worked out a move at a time."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache

from tussle.engine import Action, Setup, set_up
from tussle.links import LinkedFight
from tussle.match import SeatView
from tussle.page import memory
from tussle.page.exchange import Reply
from tussle.page.screens.reading import logged, show_fight
from tussle.page.visit import Visit
from tussle.practice import Decision, Rated, decisions, harder_than, her_turn, latest, level_named, rate, review_of
from tussle.rulebook import Sheet
from tussle.widgets.moves import posted_action
from tussle.widgets.posted import Posted
from tussle.widgets.practice import practice_cards, review_html


def begin(visit: Visit, setup: Setup, sheets: Sequence[Sheet], bonuses: bool) -> Reply:
    return memory.go_on(visit, LinkedFight.practise(setup, sheets, level_named(visit.sent.one("level")), bonuses))


def _view_after(linked: LinkedFight, held: Sequence[Action]) -> SeatView:
    match = linked.trying(*held)
    return match.view(match.fight.names[her_turn(match) or 0])


def turn(visit: Visit, linked: LinkedFight, bonuses: bool) -> Reply:
    """A link cannot hold a secret pick, so hers wait in the form until she has made them all."""
    held = [Action(**one) for one in json.loads(visit.sent.one("held", "[]"))]
    view = _view_after(linked, held)
    with visit.attempt():
        if visit.submitted:
            action = posted_action(view.fight, view.seat.name, visit.sent)
            made = [*held, action if bonuses else replace(action, claims={})]
            if not (tried := linked.trying(*made)).fight.sealed or her_turn(tried) is None:
                return memory.go_on(visit, linked.play(*made))
            held, view = made, _view_after(linked, made)
    shown = {
        "cards": practice_cards(view, bonuses, visit.sent if visit.problems else Posted()),
        "news": logged(linked, linked.match.entries[latest(linked.match) :]),
        "held": json.dumps(list(map(asdict, held))),
    }
    return show_fight(visit, linked, "practice", f"Your turn, {view.seat.name}", view=view, **shown)


@lru_cache(maxsize=4)
def _so_far(code: str) -> tuple[list[Decision], list[Rated]]:
    """Her moves, and those of them that are rated, which each request adds to."""
    return [], []


def review(visit: Visit, linked: LinkedFight) -> Reply:
    practice, (made, rated) = linked.practice, _so_far(linked.code)
    level, bonuses = (practice.level, practice.bonuses) if practice else ("easy", False)
    found = review_of(linked.match, rated, bonuses)
    if visit.part(2) == "more":
        made[:] = made or decisions(linked.match)
        rated += [rate(one, linked.opponent) for one in made[len(rated) :][:1]]
        if len(rated) < len(made):
            return visit.show("reviewing", code=linked.code, done=len(rated), whole=len(made))
        return Reply(review_html(found))
    with visit.attempt():
        if visit.submitted:
            return begin(visit, *set_up(linked.rulebook, **linked.contents.start), bonuses)
    shown = {"level": level, "harder": harder_than(level), "won": found.result == 1}
    last = logged(linked, linked.match.entries[latest(linked.match) :])[-1:] if linked.fight.over else []
    return show_fight(visit, linked, "reviewed", found.title, last=last, **shown)
