"""A practice, shaped for its page."""

from dataclasses import replace
from typing import Any

from tussle.engine import Fight, status
from tussle.match import Match
from tussle.practice import Rated, decisions, harder_than, latest, review_of
from tussle.render.markup import Line
from tussle.render.posts import turn_remarks, turns_of
from tussle.site.models import Practice
from tussle.site.practice.services import practices
from tussle.text import counted
from tussle.widgets.practice import review_html
from tussle.widgets.standing import standing, told


def _turns(match: Match, since: int) -> list[list[tuple[bool, Line]]]:
    turns = turns_of(entry for entry in match.entries[since:] if not entry.commitment)
    return [lines for turn in turns if (lines := told(turn_remarks(match.fight.setup.rulebook, turn)))]


def _left(fight: Fight) -> str:
    """What is left of the limit, with the round or turn that is under way."""
    turns = None if fight.turns_left is None else fight.turns_left + len(fight.acting)
    count, unit = (turns, "turn") if fight.rounds_left is None else (fight.rounds_left, "round")
    return "" if count is None else f"{counted(count, unit)} left" if count > 1 else f"Last {unit}"


def fight_so_far(practice: Practice, match: Match) -> dict[str, Any]:
    fight, now = match.fight, status(match.fight)
    if practices.is_over(practice, match):
        now = replace(now, waiting_for=())
    return {
        "practice": practice,
        "names": fight.names,
        "left": _left(fight) if now.waiting_for else "",
        "standing": standing(fight.setup.rulebook, now, practices.pictured(practice, fight.names)),
        "news": _turns(match, latest(match)),
        "log": _turns(match, 0),
    }


def ending(practice: Practice, match: Match) -> dict[str, Any]:
    review = review_of(match, [Rated(*one) for one in practice.rated], practice.bonuses)
    shown: dict[str, Any] = {"title": review.title, "won": review.result == 1, "harder": harder_than(practice.level)}
    shown["played_out"] = match.fight.over
    if practice.reviewed:
        return shown | {"review": review_html(review)}
    return shown | {"moves_to_rate": len([*decisions(match)])}
