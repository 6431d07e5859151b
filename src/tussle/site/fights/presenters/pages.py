"""What the fight page and the turn page show."""

from typing import Any

from tussle import limits
from tussle.engine import status
from tussle.match import SeatView
from tussle.render.posts import pick_text, turn_remarks
from tussle.site.core.access import Actor
from tussle.site.fights.presenters import log
from tussle.site.fights.presenters.announcements import announcements
from tussle.site.fights.presenters.chart import chart
from tussle.site.fights.services import disputes, records, seats
from tussle.site.models import Bout, Seat, StaffTicket
from tussle.widgets.standing import standing, told

_STEPS_IN_THE_LOG = 60
_STEPS_OF_NEWS = 2 * limits.FIGHTERS
"""A round of the largest fight. Past that, the page says how many more are in the log."""
_STEPS_TO_ASK_ABOUT = 20


def aftermath(actor: Actor, bout: Bout, address: str) -> dict[str, Any]:
    """What follows from the fight, which each of its pages shows."""
    return {
        "bout": bout,
        "claimable": seats.claimable(actor, bout),
        "consequences": records.requests_of(bout),
        "announcements": announcements(bout, address),
    }


def _thinker(seated: list[Seat]) -> Seat | None:
    return next((seat for seat in seated if seat.thinking_since), None)


def live_part(actor: Actor, bout: Bout, address: str, *, whole: bool) -> dict[str, Any]:
    """The part of the fight page that changes as the fight goes on."""
    seated, steps = seats.seats_of(bout), records.steps_after(bout, -1 if whole else bout.step - _STEPS_IN_THE_LOG)
    playable, tickets = {*seats.own(actor, seated), *seats.may_move(actor, seated)}, list(disputes.tickets_of(bout))
    return aftermath(actor, bout, address) | {
        "standing": standing(bout.rulebook, status(fight := bout.fight()), seated, fight),
        "playable": [seat for seat in seated if seat in playable and not bout.judged],
        "runs": actor.runs(bout),
        "thinker": _thinker(seated),
        "unposted": [seat for seat in seated if seat.must_post],
        "undone_closings": [(seat.name, text) for seat in seated for text in seat.earlier_closings],
        "closings": [seat for seat in seated if seat.closing_prose],
        "tickets": [one for one in tickets if one.kind != StaffTicket.Kind.NOTE],
        "notes": [one for one in reversed(tickets) if one.kind == StaffTicket.Kind.NOTE],
        "log": log.log(bout.rulebook, steps, seated)[::-1],
        "has_earlier": steps[0].number > 0,
        "whole": whole,
        "chart": chart(records.shares_of(bout), seated),
        "charted": bout.rulebook.label(bout.rulebook.first_bar or ""),
    }


def draft_key(seat: Seat) -> str:
    """Changes once a draft is in the log, as a turn or as closing prose, also if a correction then undoes that."""
    closings = len(seat.earlier_closings) + (1 if seat.closing_prose else 0)
    return f"{seat.pk}:{seat.prose_step}-{closings}"


def _news(seat: Seat, view: SeatView, seated: list[Seat]) -> dict[str, Any]:
    """All that the log has gained since the fighter's last post."""
    bout, numbers = seat.bout, view.news_steps
    shown = set(numbers[-_STEPS_OF_NEWS:])
    steps = [step for step in records.steps_after(bout, min(shown) - 1) if step.number in shown] if shown else []
    # Who has picked is shown beside each name, and is no news once it is over.
    seals = {step.number for step in steps if "commitment" in step.sealed}
    numbers, shown = [number for number in numbers if number not in seals], shown - seals
    steps = [step for step in steps if step.number in shown]
    since = min([*numbers, max(seat.posted_steps, default=0)])
    return {
        "news": [one for one in log.log(bout.rulebook, steps) if one.lines or one.prose],
        "others_moved": not seat.must_post and max(numbers, default=-1) > max(seat.posted_steps, default=-1),
        "news_is_read": view.turn_begun and max(numbers, default=-1) < min(seat.open_steps),
        "more_news": len(numbers) - len(shown),
        "notes": [one for one in disputes.tickets_of(bout) if one.kind == StaffTicket.Kind.NOTE and one.step >= since],
        "closings": [one for one in seated if one.closing_prose and one != seat],
    }


def turn_page(actor: Actor, seat: Seat, view: SeatView, address: str) -> dict[str, Any]:
    """`address` is that of the fight's page."""
    bout, rulebook, seated = seat.bout, seat.bout.rulebook, seats.seats_of(seat.bout)
    writer = records.writer_of(bout, address, reader=actor)
    corrected_by = records.last_correction(bout, [entry.step for entry in view.last_turn])
    closed_since = seat.closing_prose and bout.step not in seat.posted_steps
    turn_before = [entry.step for entry in view.turn_before]
    latest, own = records.steps_after(bout, bout.step - _STEPS_TO_ASK_ABOUT), seats.own(actor, seated)
    questions = list(disputes.tickets_of(seat))
    return aftermath(actor, bout, address) | {
        "seat": seat,
        "view": view,
        "as_staff": seat not in own,
        "draft_key": draft_key(seat),
        "corrected_by": corrected_by,
        "standing": standing(rulebook, status(view.fight), seated, view.fight),
        **_news(seat, view, seated),
        "so_far": told(turn_remarks(rulebook, view.turn_so_far)),
        "thinker": (thinker := _thinker(seated)),
        # The computer's move will be part of this post, so it is not yet there to copy.
        "post_waits": thinker and seat.posted_steps[-1:] == [bout.step] and not rulebook.picks,
        "post": view.post(writer),
        "picked": list(map(pick_text, view.picked)),
        "pick_note": view.pick_note(writer),
        "their_prose": [pair for pair in log.prose_by_writer(view.opened_with) if pair[0] != seat.name],
        "closing_post": view.closing_post(writer),
        "post_before": view.post_before(writer) if not records.last_correction(bout, turn_before) else None,
        "post_is_fresh": seat.must_post or (view.post_is_latest and not (corrected_by or closed_since)),
        "result": told(turn_remarks(rulebook, view.last_turn)),
        "self_played": view.self_played(writer),
        "questions": questions,
        "answered": next((one for one in reversed(questions) if one.settled), None),
        "asked": next((one for one in questions if not one.settled), None),
        "steps": [(step.number, log.gist_of(step)) for step in reversed(latest)],
        "next_seats": seats.may_move(actor, seated),
        "others_on_the_clock": [one for one in seats.may_be_given_time(actor, seated) if one not in own],
    }
