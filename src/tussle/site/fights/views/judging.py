"""A judge's pages: starting a fight, and entering and copying each round."""

from collections.abc import Sequence
from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle.engine import Action, status
from tussle.errors import TussleError
from tussle.match import BY_ITSELF, order_sheet
from tussle.render.posts import author_of, turn_remarks
from tussle.site.bosses.services import bestiary
from tussle.site.core.access import Actor, community_for
from tussle.site.core.forms import refusals, refused
from tussle.site.core.pages import address, faces_in, must_confirm, number_in, page, posted, show
from tussle.site.fights.forms.judging import JudgedFightForm
from tussle.site.fights.presenters.pages import aftermath
from tussle.site.fights.services import judging, records, seats
from tussle.site.models import Bout, Role
from tussle.widgets.orders import posted_orders, row_form
from tussle.widgets.posted import Posted
from tussle.widgets.standing import standing, told

_MOST_LEFT_OUT_SHOWN = 300


@page("GET", "POST")
def new_fight(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.JUDGE)
    form = JudgedFightForm(community, posted(request))
    form.offer(bestiary.offered(actor, community))
    if form.is_valid():
        with form.attempt() as typed:
            sides = form.sides(actor.signed_in())
            if left_out := " · ".join(form.left_out)[:_MOST_LEFT_OUT_SHOWN]:
                must_confirm(request, f"Start without these lines? They are not stats: {left_out}", "Start the fight")
            counts = bool(typed.get("counts"))
            bout = judging.start(actor, community, sides, form.terms(), faces_in(request), counts=counts)
            return redirect("fight-round", bout.pk)
    return show(request, actor, "fights/judge", community, form.status, form=form)


def _draft_name(request: HttpRequest, bout: Bout) -> str:
    return f"orders-{request.user.pk}-{bout.pk}"


def _round_page(
    request: HttpRequest,
    actor: Actor,
    bout: Bout,
    kept: Sequence[Action] | None = None,
    why: str = "",
    caught: Sequence[TussleError] = (),
) -> HttpResponse:
    fight, seated, earlier = bout.fight(), seats.seats_of(bout), "upto" in request.GET
    played, *before = judging.latest_rounds(bout, number_in(request.GET, "upto") if earlier else bout.step, 2)
    moves, link = [entry for entry in played if author_of(entry)], address(request, bout)
    rows = [] if earlier else order_sheet(fight, [*(before[0] if before else ()), *played])
    goes_on = (rows and not fight.closing) or (fight.awaits_marks and not earlier)
    by_itself = {seat.name for seat in seated if seat.run_by in BY_ITSELF and not seat.waiting}
    return show(
        request,
        actor,
        "fights/round",
        bout.community,
        **refused(caught),
        **aftermath(actor, bout, link),
        fight=fight,
        earlier=earlier,
        why=why,
        own=seats.own(actor, seated),
        played_round=moves[0].round if moves else None,
        last_move=moves[-1].step if moves else 0,
        unfinished=bool(goes_on and moves and moves[0].round == fight.round),
        step_before=before[0][-1].step if before else None,
        result=told(turn_remarks(bout.rulebook, played)),
        post=records.writer_of(bout, link).post(played),
        standing=standing(bout.rulebook, status(fight), seated, fight),
        forms=[row_form(fight, row, kept) for row in rows if row.name not in by_itself],
    )


@page("GET", "POST")
def play_round(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout = judging.judged_bout(actor, number)
    if request.method != "POST":
        draft = request.session.get(_draft_name(request, bout))
        if not draft or draft["round"] != bout.fight().round:
            return _round_page(request, actor, bout)
        why = draft["why"] if draft["step"] == bout.step else ""
        return _round_page(request, actor, bout, [Action(**one) for one in draft["left"]], why)
    orders = posted_orders(fight := bout.fight(), Posted(request.POST.lists()))
    with refusals() as caught:
        stop = judging.play_round(actor, bout, number_in(request.POST, "step"), orders, faces_in(request))
        request.session.pop(_draft_name(request, bout), None)
        if stop:
            step, left = judging.judged_bout(actor, number).step, list(map(asdict, stop.left))
            draft = {"round": fight.round, "step": step, "why": stop.why, "left": left}
            request.session[_draft_name(request, bout)] = draft
        to_mark = judging.judged_bout(actor, number).fight().awaits_marks
        return redirect("fight-marks" if to_mark else "fight-round", number)
    return _round_page(request, actor, judging.judged_bout(actor, number), orders, caught=caught)
