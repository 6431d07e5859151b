"""A request's own page, and deciding requests: by staff, a leader, a victim or a defender."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle.site.campaign.presenters.steals import steal_block
from tussle.site.campaign.services import outcomes, requests, steals
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, must_be_member_for, playable_seat
from tussle.site.core.pages import address, done, must_confirm, number_in, page, show
from tussle.site.core.picker import Picker, picked, picking
from tussle.site.fights.presenters.announcements import announcements
from tussle.site.inbox.services import queue, waiting
from tussle.site.models import Request


@page("GET")
def request_page(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = requests.request_for(actor, number)
    awaited = one.pending and one.consent == Request.Consent.AWAITED
    open_steal = one.pending and one.kind == Request.Kind.STEAL
    bout = one.bout if one.kind in Request.AFTERMATH and one.verdict == Request.Status.APPROVED else None
    for_staff = steals.for_staff(one) if open_steal else None
    able = steals.defenders(actor, one) if steals.open_to_defenders(one) else []
    return show(
        request,
        actor,
        "campaign/request",
        one.community,
        one=one,
        awaited=awaited,
        fatal=outcomes.is_fatal(one),
        block_to_paste=steal_block(one, address(request, one)),
        announcements=announcements(bout, address(request, bout)) if bout else {},
        may_withdraw=one.pending and requests.may_take_back(actor, one),
        may_consent=outcomes.may_consent(actor, one),
        open_to_defenders=steals.open_to_defenders(one),
        defenders=able,
        defender=picking("defender", Picker("Defender", characters.just(able), initial=able and able[0].pk)),
        may_decide=one.pending and queue.may_decide(actor, one),
        may_approve=not awaited and (not open_steal or steals.may_be_approved(one)),
        for_staff=for_staff,
        seen=waiting.key_of_request(one) if one.pending else "",
    )


@page("POST")
def decide(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one, sent = requests.request_for(actor, number), request.POST
    queue.must_be_able_to_decide(actor, one)
    points = number_in(sent, "points") if sent.get("points") else None
    reason, seen = sent.get("reason", ""), sent.get("seen", "")
    one = queue.decide(actor, one, approve="approve" in sent, reason=reason, points=points, seen=seen)
    if queue.may_open(actor, one.community) and one.kind != Request.Kind.STEAL:
        return done(request, f"{one.title}: {one.status}.", "queue", one.community.slug)
    return redirect(one)


@page("POST")
def consent(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one, agrees = requests.request_for(actor, number), "agree" in request.POST
    if agrees and outcomes.may_consent(actor, one):
        must_confirm(request, f"Agree to this? {one.title}.", "Yes, I agree")
    return redirect(outcomes.give_consent(actor, one, agrees=agrees))


@page("POST")
def defend(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = requests.request_for(actor, number)
    must_be_member_for(actor, one)
    defender = picked("defender", characters.roster(one.community), request.POST)
    one = steals.defend(actor, one, defender, request.POST.get("way", ""))
    return redirect(one.bout or one)


@page("POST")
def request_outcome(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    winner = playable_seat(actor, number)
    victim, outcome = request.POST.get("victim", ""), request.POST.get("outcome", "")
    must_confirm(request, f"Ask for {outcome} against {victim}? Once staff approve, it is final.", "Ask for it")
    requested = outcomes.request_outcome(actor, winner, victim, outcome)
    return done(request, "Your request is sent.", requested)


@page("POST")
def withdraw(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    return done(request, "It is withdrawn.", requests.take_back(actor, requests.request_for(actor, number)))
