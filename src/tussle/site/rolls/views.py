"""Free rolls: rolling one, its permanent page, and the public lists."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle.site.core.access import Actor, community_for
from tussle.site.core.pages import address, page, page_of, posted, show
from tussle.site.models import Community, Role
from tussle.site.rolls import services as rolls
from tussle.site.rolls.forms import ContestForm, RollForm
from tussle.site.rolls.presenters import post_of


def _listing(request: HttpRequest, community: Community, account: int | None = None) -> dict[str, Any]:
    listed = page_of(request, rolls.rolls_in(community, account))
    return {"listed": listed, "worked": [(one, rolls.worked(one)) for one in listed]}


@page("GET", "POST")
def all_rolls(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    form = RollForm(posted(request), initial={"formula": "d20"})
    community = community_for(actor, slug, Role.PLAYER if form.is_bound else None)
    if form.is_valid():
        with form.attempt() as typed:
            return redirect(rolls.roll(actor, community, typed["formula"], typed["label"]))
    return show(request, actor, "rolls/rolls", community, form.status, form=form, **_listing(request, community))


@page("GET", "POST")
def contest(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.PLAYER)
    form = ContestForm(community, posted(request))
    if form.is_valid():
        with form.attempt() as typed:
            first, second = typed["first"], form.opponent()
            return redirect(rolls.contest(actor, community, first, second, typed["stat"], typed["label"]))
    return show(request, actor, "rolls/contest", community, form.status, form=form)


@page("GET")
def member_rolls(request: HttpRequest, actor: Actor, slug: str, account: int) -> HttpResponse:
    community = community_for(actor, slug)
    roller = rolls.roller(community, account)
    return show(request, actor, "rolls/rolls", community, roller=roller, **_listing(request, community, account))


@page("GET")
def roll(request: HttpRequest, actor: Actor, slug: str, account: int, number: int, mark: str = "") -> HttpResponse:
    community = community_for(actor, slug)
    if mark:
        one = rolls.marked_roll(community, number, mark)
    else:
        meant, certain = rolls.rolls_meant(community, account, number)
        if not certain:
            return show(request, actor, "rolls/which", community, meant=meant)
        one = meant[0]
    worked, post = rolls.worked(one), post_of(one, address(request, one))
    return show(request, actor, "rolls/roll", community, roll=one, worked=worked, post=post)
