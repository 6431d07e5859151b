"""The matchup calculator, odds on a challenge, and advice on a turn."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle.site.characters.presenters.history import sheet_rows
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, bout_for, community_for, seat_for
from tussle.site.core.forms import refusals
from tussle.site.core.pages import page, posted, show
from tussle.site.fights.forms.fighters import Roster, tactic_field
from tussle.site.fights.forms.terms import LimitForm
from tussle.site.models import Community, Job, Role
from tussle.site.odds.forms import MatchupForm
from tussle.site.odds.pages import show_job
from tussle.site.odds.services import odds, questions


@page("GET", "POST")
def calculator(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.PLAYER)
    everyone = characters.approved(community)
    form = MatchupForm(community, posted(request))
    form.initial["challenger"] = characters.first_own(actor, everyone)
    if form.is_valid():
        with form.attempt():
            job = odds.matchup_of_sheets(actor, community, form.fighters(), form.options(), **form.limit())
            return redirect("matchup", slug, job.pk)
    return show(request, actor, "odds/calculator", community, form.status, form=form, has_roster=everyone[:1])


@page("GET", "POST")
def calculator_of_sheets(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.PLAYER)
    account, form = actor.signed_in(), LimitForm(community, posted(request))
    form.roster = roster = Roster(community, posted(request), account, runners=False)
    for place, sheet in enumerate(roster.forms):
        sheet.fields["tactic"] = tactic_field()
        sheet.fields["name"].initial = sheet.fields["name"].initial or f"Fighter {place + 1}"
    if not roster.editing and form.is_valid():
        with form.attempt():
            job = odds.matchup_of_sheets(actor, community, roster.written(), form.options(), **form.limit())
            return redirect("matchup", slug, job.pk)
    return show(request, actor, "odds/sheets", community, form.status, form=form, roster=roster)


@page("GET")
def matchup(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    job = odds.matchup_at(actor, community_for(actor, slug), number)
    rulebook = questions.rules_of(job).rulebook
    sheets = [(sheet, list(sheet_rows(rulebook, sheet))) for sheet in job.payload["fighters"]]
    return show_job(request, actor, "odds/matchup", job, sheets=sheets)


def _fragment(request: HttpRequest, actor: Actor, community: Community, ask: Callable[[], Job]) -> HttpResponse:
    job = None
    with refusals() as caught:
        job = ask()
    return show(request, actor, "odds/answer", community, job=job, refusal=caught and caught[0].problems[0].message)


@page("GET")
def on_challenge(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout = bout_for(actor, number)
    return _fragment(request, actor, bout.community, lambda: odds.on_challenge(actor, bout))


@page("GET")
def advice(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = seat_for(actor, number)
    return _fragment(request, actor, seat.bout.community, lambda: odds.advice(actor, seat))
