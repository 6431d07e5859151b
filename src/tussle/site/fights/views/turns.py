"""The turn page: defend, write, roll, and copy the post."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from tussle.engine import Action, timing_of
from tussle.errors import TussleError
from tussle.rulebook import DRAW, YIELD
from tussle.site.core.access import Actor, playable_seat, seat_for
from tussle.site.core.errors import StaleError
from tussle.site.core.forms import refusals, refused
from tussle.site.core.pages import address, done, faces_in, must_confirm, number_in, page, show
from tussle.site.core.receipts import repeatable
from tussle.site.fights.presenters.pages import draft_key, turn_page
from tussle.site.fights.services import acting, challenges, clocks, disputes, records, seats
from tussle.site.models import Seat
from tussle.widgets.moves import cards, laid_over, posted_action, unplayed, word_count
from tussle.widgets.posted import Posted


def _draft_name(request: HttpRequest, seat: Seat) -> str:
    """A session outlasts signing in, so a draft is stored under its writer too."""
    return f"draft-{request.user.pk}-{seat.pk}"


def _draft(request: HttpRequest, seat: Seat) -> Posted:
    """The turn's form as it was left: what the turn's earlier moves did not use, under what was sent just now."""
    kept = request.session.get(_draft_name(request, seat), {}).get(draft_key(seat), "")
    sent = Posted(request.POST.lists())
    sent.pop("paste", None)  # It is counted, and never kept.
    return laid_over(Posted(QueryDict(kept).lists()), sent)


def _turn_page(request: HttpRequest, actor: Actor, seat: Seat, caught: Sequence[TussleError] = ()) -> HttpResponse:
    view, draft = records.view_of(seat, actor), _draft(request, seat)
    return show(
        request,
        actor,
        "fights/turn",
        seat.bout.community,
        **refused(caught),
        stale=any(isinstance(error, StaleError) for error in caught),
        text=draft.one("text", view.unopened_prose),
        cards=[] if view.who is None else cards(view.fight, view.who, view.moves, draft, view.last_uses),
        **turn_page(actor, seat, view, address(request, seat.bout)),
    )


def _confirm_way_out(request: HttpRequest, action: Action, label: str) -> None:
    if action.move == YIELD:
        prose = " What you wrote goes with it, as your last post." if action.text else ""
        must_confirm(request, f"{label}? {action.by} leaves the fight for good.{prose}", label)
    elif action.move == DRAW:
        must_confirm(
            request, "Agree to a draw? The fight ends once everyone still fighting has agreed.", "Agree to a draw"
        )


def _play(request: HttpRequest, actor: Actor, seat: Seat) -> None:
    bout, text, paste = seat.bout, request.POST.get("text", ""), request.POST.get("paste", "")
    action = posted_action(bout.fight(), seat.name, Posted(request.POST.lists()))
    action = seats.with_prose(actor, seat, action, text, paste)
    _confirm_way_out(request, action, bout.rulebook.button_label(action.move))
    acting.act(actor, bout, seen := number_in(request.POST, "step"), action, faces_in(request), exact=False)
    if seat.prose_step > seen:  # A repeat, whose text is in the log by now
        return
    if action.text or timing_of(bout.rulebook, action) == "turn":
        request.session.pop(_draft_name(request, seat), None)
    elif left := unplayed(_draft(request, seat), action):
        request.session[_draft_name(request, seat)] = {draft_key(seat): urlencode(left, doseq=True)}


@repeatable
@page("GET", "POST")
def turn(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = playable_seat(actor, number)
    challenges.note_link_user(actor, seat)
    if not seat.bout.started:
        return redirect(seat.bout)
    if seat.bout.judged:
        log = f"{seat.bout.get_absolute_url()}?log"
        return redirect("fight-round", seat.bout_id) if actor.runs(seat.bout) else redirect(log)
    if request.method != "POST":
        return _turn_page(request, actor, seat)
    with refusals() as caught:
        _play(request, actor, seat)
        return redirect(seat)
    return _turn_page(request, actor, seat_for(actor, number), caught)


@repeatable
@page("POST")
def words(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    """Counts a draft's words with the counter that will judge the turn."""
    seat = playable_seat(actor, number)
    view = records.view_of(seat, actor) if seat.bout.started else None
    return HttpResponse(word_count(view, request.POST.get("text") or request.POST.get("paste", "")))


@page("POST")
def mark_posted(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = seat_for(actor, number)
    clocks.mark_posted(actor, seat, number_in(request.POST, "step") if "step" in request.POST else None)
    return done(request, "Thank you. The next player's time has started.", seat)


@page("POST")
def closing(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = seat_for(actor, number)
    acting.write_closing(actor, seat, request.POST.get("text", ""))
    return done(request, "Your closing post is in the log, and ready to copy.", seat)


@page("POST")
def ask_staff(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = playable_seat(actor, number)
    disputes.ask_staff(actor, seat, number_in(request.POST, "about"), request.POST.get("text", ""))
    return done(request, "Sent to staff. Deadlines are paused until they reply.", seat)


@page("POST")
def extend(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = seat_for(actor, number)
    clocks.must_be_able_to_extend(actor, seat)
    clocks.extend(actor, seat, number_in(request.POST, "hours"), request.POST.get("seen"))
    return done(request, f"{seat.name} has more time.", seat.bout)
