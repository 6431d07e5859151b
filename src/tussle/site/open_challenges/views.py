"""Posting an open challenge, and its page."""

from django.http import HttpRequest, HttpResponse

from tussle.site.characters.presenters.history import sheet_rows
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, community_for
from tussle.site.core.pages import address, done, page, posted, show
from tussle.site.models import Role
from tussle.site.open_challenges import presenters, services
from tussle.site.open_challenges.forms import OpenChallengeForm, TakeForm


@page("GET", "POST")
def new(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    own = services.own_fighters(actor, community := community_for(actor, slug))
    form = OpenChallengeForm(community, posted(request), own)
    form.initial["mine"] = characters.first_own(actor, own)
    if form.is_valid():
        with form.attempt() as typed:
            made = services.post(actor, community, typed["mine"], form.terms(), typed["wanted"])
            return done(request, "Your challenge is open.", made)
    return show(
        request, actor, "open_challenges/new", community, form.status, form=form, own=own[:1], days=services.DAYS
    )


@page("GET", "POST")
def open_challenge(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    community = community_for(actor, slug, Role.PLAYER if request.method == "POST" else None)
    one, own = services.numbered(community, number), characters.just(characters.played_by(actor, community))
    form = TakeForm(posted(request), own)
    form.initial["mine"] = characters.first_own(actor, own)
    if form.is_valid():
        with form.attempt() as typed:
            bout = services.take(actor, one, typed["mine"], request.POST.get("digest"))
            return done(request, f"You were first! It starts once {one.character.name}'s player accepts.", bout)
    return show(
        request,
        actor,
        "open_challenges/open_challenge",
        community,
        form.status,
        one=one,
        form=form,
        own=own[:1],
        digest=services.digest(one),
        is_open=services.is_open(one),
        fight=services.fight_of(one),
        why_not=services.why_not(actor, one),
        may_withdraw=services.may_withdraw(actor, one),
        terms=list(presenters.rows_of(one)),
        thread=services.terms_of(one).thread,
        rows=list(sheet_rows(community.rulebook, characters.fighting_sheet(one.character))),
        to_paste=presenters.block_of(one, address(request, one)),
    )


@page("POST")
def withdraw(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    community = community_for(actor, slug)
    services.withdraw(actor, services.numbered(community, number))
    return done(request, "The open challenge is withdrawn.", community)
