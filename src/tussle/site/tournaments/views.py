"""A community's tournaments, one tournament with its bracket, and one match with what staff can do about it."""

from django.http import HttpRequest, HttpResponse

from tussle.campaign import Draws, Format
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, character_for, community_for, must_be_member_for
from tussle.site.core.pages import address, done, number_in, page, page_of, posted, show
from tussle.site.core.picker import Picker, picked, picking
from tussle.site.models import Role
from tussle.site.tournaments import presenters
from tussle.site.tournaments.forms import TournamentForm
from tussle.site.tournaments.services import tournaments
from tussle.site.tournaments.services.tournaments import pairing_in, tournament_for


@page("GET")
def listed(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug)
    return show(request, actor, "tournaments/list", community, listed=page_of(request, tournaments.all_in(community)))


@page("GET", "POST")
def announce(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.STAFF)
    form = TournamentForm(community, posted(request))
    if form.is_valid():
        with form.attempt() as typed:
            format_, draws = Format(typed["format"]), Draws(typed["draws"])
            made = tournaments.announce(actor, community, typed["name"], format_, draws, form.terms())
            return done(request, "Sign-up is open. Tell your members with the post below.", made)
    return show(request, actor, "tournaments/new", community, form.status, form=form)


@page("GET")
def tournament(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = tournament_for(actor, number)
    shown = presenters.tournament_page(actor, one, address(request, one))
    if (able := tournaments.may_enter(actor, one))[:1]:
        shown["may_enter"] = picking("character", Picker("Character", able, initial=characters.first_own(actor, able)))
    return show(request, actor, "tournaments/tournament", one.community, **shown)


@page("POST")
def enter(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = tournament_for(actor, number)
    must_be_member_for(actor, one)
    character = picked("character", characters.roster(one.community), request.POST)
    tournaments.enter(actor, one, character)
    return done(request, f"{character.name} is in.", one)


@page("POST")
def withdraw(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one, character = tournament_for(actor, number), character_for(actor, number_in(request.POST, "character"))
    tournaments.withdraw(actor, one, character, request.POST.get("stage"))
    return done(request, f"{character.name} has withdrawn.", one)


@page("POST")
def start(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one, order = tournament_for(actor, number), None
    if request.POST.get("seeding") == "numbered":
        # An entrant who signed up after the page was shown has no number, and the service says so.
        entered = (entrant.character_id for entrant in tournaments.entrants_of(one))
        ids = [character for character in entered if f"seed-{character}" in request.POST]
        order = sorted(ids, key=lambda character: number_in(request.POST, f"seed-{character}"))
    tournaments.start(actor, one, order, request.POST.get("seen"))
    return done(request, "The tournament has started. The first challenges are sent.", one)


@page("POST")
def call_off(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = tournament_for(actor, number)
    tournaments.call_off(actor, one, request.POST.get("stage"))
    return done(request, "The tournament is called off.", one)


@page("GET")
def match(request: HttpRequest, actor: Actor, number: int, match: int) -> HttpResponse:
    one = tournament_for(actor, number)
    return show(request, actor, "tournaments/match", one.community, **presenters.match_page(pairing_in(one, match)))


@page("POST")
def award(request: HttpRequest, actor: Actor, number: int, match: int) -> HttpResponse:
    pairing = pairing_in(tournament_for(actor, number), match)
    sent = request.POST
    tournaments.award(actor, pairing, number_in(sent, "result"), sent.get("reason", ""), sent.get("seen"))
    return done(request, "Your decision is saved.", pairing)


@page("POST")
def reopen(request: HttpRequest, actor: Actor, number: int, match: int) -> HttpResponse:
    pairing = pairing_in(tournament_for(actor, number), match)
    tournaments.reopen(actor, pairing, request.POST.get("seen"))
    return done(request, "The new challenge is sent." if pairing.award is None else "It is taken back.", pairing)


@page("POST")
def overturn(request: HttpRequest, actor: Actor, number: int, match: int) -> HttpResponse:
    pairing = pairing_in(tournament_for(actor, number), match)
    tournaments.overturn(actor, pairing, request.POST.get("seen"))
    return done(request, "The bracket now follows the new result.", pairing.tournament)
