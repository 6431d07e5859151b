"""Balance reports are asked for here, and worked out as jobs."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from tussle.errors import InputError
from tussle.odds.balance.question import Question, games_of
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, storable_id
from tussle.site.core.errors import NotFoundError
from tussle.site.models import Community, Job, Role
from tussle.site.odds.services.questions import Kind, ask
from tussle.text import either

BALANCE = Kind("balance", days_kept=90, most_waiting=1)
_REPORTS_LISTED = 10


def study_balance(
    actor: Actor,
    community: Community,
    *,
    of_roster: bool,
    best_moves: bool,
    options: Mapping[str, object],
    rounds: int | None = None,
    turns: int | None = None,
) -> Job:
    """Asks for a balance report. Where `options` differ from the house rules, it compares the two."""
    actor.must_be(Role.STAFF, community)
    # Their own sheets: wounds and boosts of the day say nothing about the rules.
    roster = [one.state for one in characters.approved(community)] if of_roster else []
    asked: dict[str, Any] = {
        "roster": [state.sheet for state in roster] if of_roster else None,
        "options": community.options,
        "rounds": rounds,
        "turns": turns,
        "best_moves": best_moves,
    }
    games = games_of(Question(community.rulebook, **asked, change=options))
    asked["change"] = options if len(games) > 1 else {}
    if unfit := [state.name for state in roster if not all(game.fits(state) for game in games)]:
        asked |= {"roster": [state.sheet for state in roster if state.name not in unfit], "unfit": unfit}
        if len(asked["roster"]) < 2:
            raise InputError("Fewer than 2 sheets fit these rules.", f"Change those of {either(unfit[:10], 'and')}.")
    return ask(actor, BALANCE, community, community.rules, asked)


def _reports(actor: Actor, community: Community) -> QuerySet[Job]:
    actor.must_be(Role.STAFF, community)
    return community.jobs.filter(kind=BALANCE.name).order_by("-pk")


def latest_reports(actor: Actor, community: Community) -> QuerySet[Job]:
    return _reports(actor, community).defer("result", "payload")[:_REPORTS_LISTED]


def can_study_roster(community: Community) -> bool:
    return characters.approved(community).count() > 1


def report_at(actor: Actor, community: Community, number: int) -> Job:
    if job := _reports(actor, community).filter(pk=storable_id(number)).first():
        return job
    raise NotFoundError("report")
