"""The roster, a character's page with its history, and what can be done from it."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from tussle.site.campaign.forms.actions import ACTIONS, CharacterActionForm, offered_actions
from tussle.site.campaign.services import requests
from tussle.site.characters.forms.search import RosterForm
from tussle.site.characters.presenters import history
from tussle.site.characters.services import characters, ledger, owners, search
from tussle.site.core.access import Actor, character_for, character_for_staff, community_for, playable_character
from tussle.site.core.errors import NotFoundError
from tussle.site.core.pages import done, must_confirm, number_in, page, page_of, posted, show
from tussle.site.models import Character, Request
from tussle.site.rankings.services import rankings

_OWN_ON_TOP = 12


@page("GET")
def roster(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community, only_yours = community_for(actor, slug), "yours" in request.GET
    form, matching = RosterForm(community, request.GET), characters.just([])
    if form.is_valid():
        with form.attempt() as typed:
            matching = search.search(community, search.RosterSearch(**{k: typed[k] for k in typed if k != "yours"}))
    yours, searched = characters.owned_by(actor, matching), bool(request.GET.keys() - {"page", "yours"})
    listed = page_of(request, yours if only_yours else matching)
    own = [] if searched or only_yours else list(yours[: _OWN_ON_TOP + 1])
    standings, rulebook = rankings.all_time(listed), community.rulebook
    cards = [
        (one, standings.get(one.pk), list(history.sheet_rows(rulebook, one.sheet or one.proposed))) for one in listed
    ]
    shown: dict[str, Any] = {"own": own[:_OWN_ON_TOP], "owns_more": len(own) > _OWN_ON_TOP, "only_yours": only_yours}
    shown |= {"listed": listed, "cards": cards, "form": form, "searched": searched, "page_name": "Roster"}
    return show(request, actor, "characters/roster", community, form.status, **shown)


def _between_fights(request: HttpRequest, actor: Actor, one: Character) -> dict[str, Any]:
    listed, actions = page_of(request, ledger.newest_first(one)), list(offered_actions(actor, one))
    return {
        "overview": history.Overview(one),
        "forum_block": history.forum_block(one),
        "actions": [action for action in actions if not action.for_staff],
        "staff_actions": [action for action in actions if action.for_staff],
        "requests": requests.pending_for(one),
        "refused": requests.recently_refused(one),
        "done_to_others": characters.maims_and_steals_by(one),
        "revision": ledger.revision(one),
        "listed": listed,
        "entries": [
            (entry, history.describe_changes(one.community, entry.changes), ledger.may_be_reversed(entry))
            for entry in listed
        ],
    }


@page("GET")
def character(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = character_for(actor, number)
    return show(
        request,
        actor,
        "characters/character",
        one.community,
        character=one,
        life=owners.STATUSES[one.state.status],
        proposed=list(history.sheet_rows(one.community.rulebook, one.proposal, one.sheet)) if one.proposal else None,
        has_left=characters.player_has_left(one),
        may_change=characters.may_change(actor, one),
        bouts=characters.recent_fights(one),
        **(_between_fights(request, actor, one) if one.sheet else {}),
    )


@page("GET", "POST")
def action(request: HttpRequest, actor: Actor, number: int, slug: str) -> HttpResponse:
    one = character_for(actor, number)
    if slug not in ACTIONS:
        raise NotFoundError("page")
    form = CharacterActionForm(ACTIONS[slug], actor, one, posted(request))
    if form.is_valid():
        with form.attempt():
            result = form.perform()
            if isinstance(result, Request):
                return done(request, "It is sent.", result)
            return done(request, history.describe_result(result), one)
    return show(request, actor, "campaign/action", one.community, form.status, character=one, form=form)


@page("POST")
def reverse_entry(request: HttpRequest, actor: Actor, number: int, entry: int) -> HttpResponse:
    one = character_for(actor, number)
    ledger.reverse(actor, one, entry, request.POST.get("reason", ""), request.POST.get("revision"))
    return done(request, "It is reversed. Both changes stay in the history.", one)


@page("POST")
def review(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one, approve = character_for_staff(actor, number), "approve" in request.POST
    version, reason = number_in(request.POST, "version"), request.POST.get("reason", "")
    one = characters.review(actor, one, version, approve=approve, reason=reason)
    return done(request, f"{one.name} is {'approved' if approve else 'sent back'}.", "queue", one.community.slug)


@page("POST")
def withdraw(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = playable_character(actor, number)
    lost = "The approved sheet stays as it is." if one.sheet else "That deletes the character."
    must_confirm(request, f"Withdraw what you sent for {one.name}? {lost}", "Withdraw it")
    characters.withdraw(actor, one, number_in(request.POST, "version"))
    return done(request, "It is withdrawn.", one if one.sheet else one.community)
