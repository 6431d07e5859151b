"""The staff's tools for one fight. Whatever changes its numbers is previewed first."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle.engine import Action, Adjust, End, Entry, Mark, choices, room_for, status
from tussle.errors import under
from tussle.language import read_number
from tussle.match import Preview
from tussle.site.bosses.services import bestiary
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, seat_for_staff
from tussle.site.core.errors import NotFoundError
from tussle.site.core.forms import refusals, refused
from tussle.site.core.pages import carried, done, faces_in, must_confirm, number_in, page, posted, show
from tussle.site.core.picker import Picker, picked, picking
from tussle.site.core.texts import reason_text
from tussle.site.fights.forms.fighters import FighterForm
from tussle.site.fights.forms.marks import MarksForm
from tussle.site.fights.presenters import log
from tussle.site.fights.services import disputes, judging, records, rulings
from tussle.site.fights.services.seats import own, seats_of
from tussle.site.inbox.services import queue
from tussle.site.models import Bout, Seat
from tussle.widgets.moves import as_posted, cards, posted_action
from tussle.widgets.posted import Posted
from tussle.widgets.standing import standing, told

_LATEST_STEPS = 40


@page("GET")
def tools(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout = rulings.staff_bout(actor, number)
    seats, fight = seats_of(bout), bout.fight()
    steps = records.steps_after(bout, 0 if "all" in request.GET else max(0, bout.step - _LATEST_STEPS))[::-1]
    return show(
        request,
        actor,
        "fights/tools",
        bout.community,
        bout=bout,
        seats=seats,
        own_fight=bool(own(actor, seats)),
        standing=standing(bout.rulebook, status(fight), seats, fight),
        tickets=[ticket for ticket in disputes.tickets_of(bout) if not ticket.settled],
        answerable=disputes.answerable(actor, bout),
        steps=[(step, log.log(bout.rulebook, [step])[0]) for step in steps],
        pools=[
            (name, bout.rulebook.label(name)) for name, pool in bout.rulebook.pools.items() if pool.show != "hidden"
        ],
        names=fight.names,
        awaited=[seat.name for seat in seats if seat.must_post or (seat.waiting and not seat.staff_run)],
        correctable=rulings.history_of(bout).counted,
        undecided=not fight.over or (fight.ending is not None and fight.ending.how == "left to staff"),
        has_room=len(fight.entrants()) + len(fight.arriving) < room_for(bout.rulebook),
        runners=Seat.RunBy.choices,
    )


def _preview_page(request: HttpRequest, actor: Actor, bout: Bout, preview: Preview) -> HttpResponse:
    return show(
        request,
        actor,
        "fights/preview",
        bout.community,
        bout=bout,
        reason=reason_text(request.POST.get("reason", "")),
        own_fight=bool(own(actor, seats_of(bout))),
        warnings=told(preview.warnings()),
        lines=told(preview.remarks(bout.rulebook)),
        also=rulings.side_effects(actor, bout, preview),
        before=standing(bout.rulebook, status(bout.fight())),
        after=standing(bout.rulebook, preview.status) if preview.status else None,
        fields=carried(request),
        paid=rulings.paid_for(bout),
    )


def _ruled(request: HttpRequest, bout: Bout, entry: Entry) -> HttpResponse:
    return done(request, "It is in the log. Paste this into the thread.", "fight-post", bout.pk, entry.step, entry.step)


@page("GET", "POST")
def correct(request: HttpRequest, actor: Actor, number: int, step: int) -> HttpResponse:
    bout = rulings.staff_bout(actor, number)
    history = rulings.history_of(bout)
    if step not in history.counted or (old := history.counted[step].action) is None:
        raise NotFoundError("action that still counts")
    before = history.offered_at(step)
    form = MarksForm(posted(request), before, old) if isinstance(old, Mark) else None
    with refusals() as caught:
        if request.method == "POST" and (form is None or form.is_valid()):
            strike = "strike" in request.POST
            moved = (
                posted_action(before, old.by, Posted(request.POST.lists()))
                if isinstance(old, Action) and not strike
                else None
            )
            action = form.action() if form else moved
            faces, retype = faces_in(request), "retype" in request.POST and not strike
            if "confirm" not in request.POST:
                preview = rulings.preview_correction(actor, bout, step, action, faces, retype=retype)
                return _preview_page(request, actor, bout, preview)
            seen, reason = number_in(request.POST, "step"), request.POST.get("reason", "")
            return _ruled(request, bout, rulings.correct(actor, bout, seen, step, action, reason, faces, retype=retype))
    offered = []
    if isinstance(old, Action):
        legal = (one for one in choices(before, old.by) if not one.refusal and history.may_replace(step, one.move))
        offered = cards(before, before.names.index(old.by), legal, Posted(request.POST.lists()) or as_posted(old))
    return show(
        request,
        actor,
        "fights/correct",
        bout.community,
        bout=bout,
        logged=log.log(bout.rulebook, records.steps_after(bout, step - 1, most=1))[0],
        cards=offered,
        marking=form.cards(judging.posts_to_mark(bout, before, step)) if form else [],
        may_retype=bout.dice_entered and bool(history.counted[step].dice),
        may_strike=history.may_strike(step),
        reason=request.POST.get("reason", ""),
        **refused(caught),
    )


@page("POST")
def step_in(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout, sent = rulings.staff_bout(actor, number), request.POST
    action: Adjust | End = End(sent.get("winner") or None, sent.get("reason", ""))
    if "pool" in sent:
        with under("amount"):
            amount = read_number(sent.get("amount", "")) * (-1 if sent.get("direction") == "take" else 1)
        action = Adjust(sent.get("target", ""), sent.get("pool", ""), amount, sent.get("reason", ""))
    if "confirm" not in sent:
        return _preview_page(request, actor, bout, rulings.preview_stepping_in(actor, bout, action))
    return _ruled(request, bout, rulings.step_in(actor, bout, number_in(sent, "step"), action, faces_in(request)))


@page("GET", "POST")
def add_fighter(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout = rulings.staff_bout(actor, number)
    beasts = bestiary.offered(actor, bout.community)
    for key, among in (("character", characters.roster(bout.community)), ("beast", beasts)):
        if key not in request.POST and request.POST.get("from") != key:
            continue
        one, side = picked(key, among, request.POST), request.POST.get("side", "")
        seat = rulings.add_fighter(actor, bout, number_in(request.POST, "step"), one, side, faces=faces_in(request))
        return done(request, f"{seat.name} is added.", bout)
    form = FighterForm(bout.community, posted(request), {}, 0)
    form.ask_who_runs_it()
    if form.is_valid():
        with form.attempt():
            seen, faces = number_in(request.POST, "step"), faces_in(request)
            seat = rulings.add_fighter(actor, bout, seen, form.written(), run_by=form.run_by(), faces=faces)
            return done(
                request, f"{seat.name} is added. If a player runs them, make their link below.", "fight-staff", number
            )
    return show(
        request,
        actor,
        "fights/add_fighter",
        bout.community,
        form.status,
        bout=bout,
        form=form,
        sources=[
            (title, picking(key, Picker(label, among)))
            for title, key, label, among in (
                ("From the roster", "character", "Character", rulings.could_join(bout)),
                ("From the bestiary", "beast", "Boss or NPC", beasts),
            )
            if among[:1]
        ],
    )


@page("POST")
def close_round(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout = rulings.staff_bout(actor, number)
    rulings.close_round(actor, bout, number_in(request.POST, "step"), faces_in(request))
    return done(request, "Those who were absent have passed.", bout)


@page("POST")
def rule_on_absence(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = seat_for_staff(actor, number)
    seen, forfeit = number_in(request.POST, "step"), "forfeit" in request.POST
    if forfeit:
        must_confirm(request, f"Forfeit for {seat.name}? It takes them out of the fight.", "Forfeit for them")
    return redirect(rulings.rule_on_absence(actor, seat, seen, forfeit=forfeit, faces=faces_in(request)))


@page("POST")
def set_run_by(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = seat_for_staff(actor, number)
    rulings.set_run_by(actor, seat, request.POST.get("run_by", ""), faces_in(request))
    return done(request, f"That is changed for {seat.name}.", "fight-staff", seat.bout_id)


@page("POST")
def settle(request: HttpRequest, actor: Actor, number: int, ticket: int) -> HttpResponse:
    bout = rulings.staff_bout(actor, number)
    disputes.settle(actor, bout, ticket, request.POST.get("reason", ""))
    back = ("queue", bout.community.slug) if queue.may_open(actor, bout.community) else ("fight-staff", number)
    return done(request, "Your reply is on the fight's page.", *back)


@page("POST")
def take_down_prose(request: HttpRequest, actor: Actor, number: int, step: int) -> HttpResponse:
    bout = rulings.staff_bout(actor, number)
    must_confirm(request, "Take this post down? It cannot be brought back.", "Take it down")
    disputes.take_down_prose(actor, bout, step, request.POST.get("reason", ""))
    return done(request, "The post is taken down. The record still verifies.", "fight-staff", number)


@page("POST")
def take_down_closing(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    seat = seat_for_staff(actor, number)
    must_confirm(request, f"Take the closing post of {seat.name} down? It cannot be brought back.", "Take it down")
    disputes.take_down_closing(actor, seat, request.POST.get("reason", ""))
    return done(request, "The closing post is taken down.", "fight-staff", seat.bout_id)
