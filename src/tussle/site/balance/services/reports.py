"""Balance reports are asked for here, and worked out as jobs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.fields.json import KT

from tussle.errors import InputError
from tussle.odds.balance.question import Question, games_of
from tussle.rulebook import Rulebook
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, storable_id
from tussle.site.core.errors import NotFoundError
from tussle.site.models import Community, Job, Role
from tussle.site.odds.services.questions import Kind, ask
from tussle.site.rulebooks.services import carrying, rulebooks
from tussle.text import either

BALANCE = Kind("balance", days_kept=90, most_waiting=1)
_REPORTS_LISTED = 10


class Studied(NamedTuple):
    """The rules that a report is asked for."""

    rulebook: Rulebook
    options: Mapping[str, object]
    version: str
    draft: str = ""


def rules_to_study(actor: Actor, community: Community, *, draft: bool) -> Studied:
    """The published rules, or the draft if that is asked for and there is one."""
    actor.must_be(Role.STAFF, community)
    if draft and (text := rulebooks.draft_of(actor, community)) == community.draft:
        rulebook = rulebooks.loaded(text)
        return Studied(rulebook, carrying.options_under(community, rulebook), "draft", text)
    return Studied(community.rulebook, community.options, f"version {rulebooks.editions_of(community)[0].number}")


def study_balance(
    actor: Actor,
    community: Community,
    *,
    of_roster: bool,
    options: Mapping[str, object],
    all_builds: bool = False,
    draft: bool = False,
    best: bool = True,
    claims: bool = False,
    rounds: int | None = None,
    turns: int | None = None,
) -> Job:
    """Asks for a balance report. Where `options` differ from the house rules, it compares the two."""
    rules = rules_to_study(actor, community, draft=draft)
    # Their own sheets: wounds and boosts of the day say nothing about the rules.
    roster = [one.state for one in characters.approved(community)] if of_roster else []
    asked: dict[str, Any] = {
        "roster": [state.sheet for state in roster] if of_roster else None,
        "options": rules.options,
        "rounds": rounds,
        "turns": turns,
        "version": rules.version,
    }
    games = games_of(Question(rules.rulebook, **asked, change=options))
    asked["change"] = options if len(games) > 1 else {}
    if unfit := [state.name for state in roster if not all(game.fits(state) for game in games)]:
        asked |= {"roster": [state.sheet for state in roster if state.name not in unfit], "unfit": unfit}
        if len(asked["roster"]) < 2:
            raise InputError("Fewer than 2 sheets fit these rules.", f"Change those of {either(unfit[:10], 'and')}.")
    asked |= {"best_moves": best, "claims": claims} | ({"draft": rules.draft} if rules.draft else {})
    asked |= {"all_builds": True, "best_moves": False} if all_builds else {}
    return ask(actor, BALANCE, community, community.rules, asked)


def _reports(actor: Actor, community: Community) -> QuerySet[Job]:
    actor.must_be(Role.STAFF, community)
    found = community.jobs.filter(kind=BALANCE.name).order_by("-pk")
    # Only admins may see a draft.
    return found if actor.is_at_least(Role.ADMIN, community) else found.exclude(payload__has_key="draft")


def latest_reports(actor: Actor, community: Community) -> QuerySet[Job]:
    found = _reports(actor, community).annotate(version=KT("payload__version"))
    return found.defer("result", "payload")[:_REPORTS_LISTED]


def can_study_roster(community: Community) -> bool:
    return characters.approved(community).count() > 1


def report_at(actor: Actor, community: Community, number: int) -> Job:
    if job := _reports(actor, community).filter(pk=storable_id(number)).first():
        return job
    raise NotFoundError("report")


def rules_since(community: Community, job: Job) -> str:
    """Says which rules a report is on, and whether they have changed since."""
    editions, draft = rulebooks.editions_of(community), job.payload.get("draft")
    if draft == community.draft:
        return "This is on the draft, which has not changed since."
    edition = editions.filter(
        **{"rules__text": draft} if draft else {"rules__digest": job.payload.get("rules")}
    ).first()
    if not edition:
        return "This is on an earlier draft, which has changed since." if draft else ""
    rules = f"the draft that became version {edition.number}" if draft else f"version {edition.number} of the rules"
    newest = editions[0].number
    return f"This is on {rules}." + ("" if edition.number == newest else f" You now play by version {newest}.")
