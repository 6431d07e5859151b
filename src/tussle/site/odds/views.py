"""The matchup calculator, odds on a challenge, and advice on a turn."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle.odds.play import Play
from tussle.site.characters.presenters.history import sheet_rows
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, bout_for, community_for, seat_for
from tussle.site.core.forms import refusals
from tussle.site.core.pages import page, posted, show
from tussle.site.fights.forms.fighters import Roster, tactic_field
from tussle.site.models import Community, Job, Role
from tussle.site.odds.forms import MatchupForm, OddsForm, play_in
from tussle.site.odds.pages import show_job
from tussle.site.odds.presenters import switches
from tussle.site.odds.services import odds, questions


@page("GET", "POST")
def calculator(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.PLAYER)
    everyone = characters.approved(community)
    form = MatchupForm(community, posted(request))
    form.initial["challenger"] = characters.first_own(actor, everyone)
    if form.is_valid():
        with form.attempt():
            job = odds.matchup_of_sheets(actor, community, form.fighters(), **form.asked())
            return redirect("matchup", slug, job.pk)
    return show(request, actor, "odds/calculator", community, form.status, form=form, has_roster=everyone[:1])


@page("GET", "POST")
def calculator_of_sheets(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.PLAYER)
    account, form = actor.signed_in(), OddsForm(community, posted(request))
    form.roster = roster = Roster(community, posted(request), account, runners=False)
    for place, sheet in enumerate(roster.forms):
        sheet.fields["tactic"] = tactic_field()
        sheet.fields["name"].initial = sheet.fields["name"].initial or f"Fighter {place + 1}"
    if not roster.editing and form.is_valid():
        with form.attempt():
            job = odds.matchup_of_sheets(actor, community, roster.written(), **form.asked())
            return redirect("matchup", slug, job.pk)
    return show(request, actor, "odds/sheets", community, form.status, form=form, roster=roster)


@page("GET")
def matchup(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    community = community_for(actor, slug)
    if "play" in request.GET:
        return redirect("matchup", slug, odds.matchup_with(actor, community, number, play_in(request.GET)).pk)
    job = odds.matchup_at(actor, community, number)
    rulebook = questions.rules_of(job).rulebook
    sheets = [(sheet, list(sheet_rows(rulebook, sheet))) for sheet in job.payload["fighters"]]
    return show_job(
        request, actor, "odds/matchup", job, sheets=sheets, play=odds.play_of(job), switches=[*switches(job)]
    )


def _fragment(request: HttpRequest, actor: Actor, community: Community, ask: Callable[[Play], Job]) -> HttpResponse:
    job = None
    with refusals() as caught:
        job = ask(play_in(request.GET))
    shown: dict[str, Any] = {"switches": [*switches(job)]} if job else {"refusal": caught[0].problems[0].message}
    return show(request, actor, "odds/answer", community, job=job, in_place=True, **shown)


@page("GET")
def on_challenge(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout = bout_for(actor, number)
    return _fragment(request, actor, bout.community, partial(odds.on_challenge, actor, bout))


@page("GET")
def advice(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = seat_for(actor, number)
    return _fragment(request, actor, seat.bout.community, partial(odds.advice, actor, seat))
