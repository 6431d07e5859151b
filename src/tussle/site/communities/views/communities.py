"""A community's front page, its list of fights, its settings, and founding and deleting one."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from tussle.site.accounts.services import invitations
from tussle.site.bosses.services import events
from tussle.site.builder.services import desks
from tussle.site.communities.forms import DeleteCommunityForm, FoundingForm, SettingsForm, StyleForm
from tussle.site.communities.presenters import TEST_POST, TESTS, sample_block
from tussle.site.communities.services import communities, deletion, fight_search
from tussle.site.core.access import Actor, community_for
from tussle.site.core.pages import address, done, page, page_of, posted, show
from tussle.site.core.receipts import repeatable
from tussle.site.fights.forms.search import FightsForm
from tussle.site.fights.services import clocks
from tussle.site.inbox.services import waiting
from tussle.site.models import Bout, Community, Role
from tussle.site.open_challenges import services as open_challenges
from tussle.site.rankings.services import rankings
from tussle.site.tournaments.services import tournaments
from tussle.site.transfer.services import transfer

_MOST_OPEN_SHOWN = 30


@page("GET")
def front(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug)
    stages = {"Under way": Bout.Stage.RUNNING, "Challenges": Bout.Stage.PROPOSED, "Finished": Bout.Stage.OVER}
    return show(
        request,
        actor,
        "communities/community",
        community,
        items=[item for item in waiting.for_member(actor) if item.community == community],
        shelves=[(title, communities.latest_fights(community, stage)) for title, stage in stages.items()],
        placed=rankings.top(community, rankings.Period(), 3),
        open_challenges=open_challenges.open_in(community)[:_MOST_OPEN_SHOWN],
        boss_events=events.open_in(community),
        tournaments=tournaments.open_in(community),
        has_fights=communities.has_fights(community),
        has_character=communities.has_character(actor, community),
    )


@page("GET")
def fights(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug)
    form = FightsForm(community, request.GET)
    shown: dict[str, Any] = {"has_old_links": transfer.has_old_links(community), "form": form}
    if form.is_valid():
        with form.attempt() as typed:
            asked = fight_search.FightSearch(**typed)
            shown["listed"] = page_of(request, fight_search.search(community, asked))
            shown["named"] = fight_search.named_in(community, asked)
    return show(request, actor, "fights/fights", community, form.status, **shown)


@page("GET", "POST")
def found(request: HttpRequest, actor: Actor) -> HttpResponse:
    invitation = request.GET.get("invitation", "")
    invitations.must_be_founder(actor, invitation)
    bench = desks.founding_bench(actor)
    form = FoundingForm(
        posted(request), request.FILES or None, communities.Settings(**bench.settings) if bench else None
    )
    if form.is_valid():
        with form.attempt():
            if form.builds:
                desks.begin_founding(actor, invitation, form.settings())
                return redirect(reverse("builder", query=request.GET))
            community = communities.found(actor, invitation, form.rules(), form.settings())
            message = f"{community.name} is created. One more thing, and you can invite people."
            return done(request, message, "markup", community.slug)
    return show(request, actor, "communities/found", status=form.status, form=form, bench=bench)


@page("GET", "POST")
def markup(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.ADMIN)
    if request.method == "POST":
        seen = {"format": request.POST.get("seen", community.format)}
        communities.change_settings(actor, community, seen, format=request.POST.get("format", ""))
        alone = len(communities.members_of(community)) == 1
        return done(request, "Posts will be written that way.", "members" if alone else "settings", slug)
    return show(request, actor, "communities/markup", community, tests=TESTS, test_post=TEST_POST)


def _style_form(community: Community, request: HttpRequest) -> StyleForm:
    return StyleForm(posted(request), initial=asdict(community.style))


def _preview(request: HttpRequest, community: Community, form: StyleForm) -> dict[str, Any]:
    """Of what the form holds, or else of what is saved."""
    shown = community.style
    if form.is_valid():
        with form.attempt() as typed:
            shown = communities.style_from(typed)
    return {"form": form, "sample": sample_block(community, shown, address(request, community))}


@page("GET", "POST")
def style(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.ADMIN)
    form = _style_form(community, request)
    if form.is_valid():
        with form.attempt() as typed:
            communities.change_settings(actor, community, asdict(community.style), **typed)
            return done(request, "Saved. Results look like this from now on.", "style", slug)
    return show(request, actor, "communities/style", community, form.status, **_preview(request, community, form))


@repeatable
@page("POST")
def style_preview(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.ADMIN)
    preview = _preview(request, community, _style_form(community, request))
    return show(request, actor, "communities/style_preview", community, **preview)


@page("GET", "POST")
def settings(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.ADMIN)
    seen = communities.settings_of(community)
    form = SettingsForm(community, seen, posted(request))
    if form.is_valid():
        with form.attempt():
            communities.change_settings(actor, community, seen, **form.changes())
            message = "The settings are saved. Fights that are already proposed keep their own."
            return done(request, message, "settings", slug)
    return show(request, actor, "communities/settings", community, form.status, form=form)


@page("GET", "POST")
def delete(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community, form = community_for(actor, slug), DeleteCommunityForm(posted(request))
    contents = deletion.contents_of(actor, community)
    if form.is_valid():
        with form.attempt() as typed:
            deletion.delete(actor, community, typed["name"])
            return done(request, f"{community.name} is deleted.", "home")
    return show(request, actor, "communities/delete", community, form.status, form=form, **contents)


@page("POST")
def pause(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    clocks.pause_community(actor, community_for(actor, slug), paused=request.POST.get("paused") == "yes")
    return redirect("queue", slug)
