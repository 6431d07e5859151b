"""Players ask staff, and staff answer. Prose that must go is taken down here too."""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tussle.errors import IllegalActionError, InputError
from tussle.site.channels import outbox
from tussle.site.core.access import Actor, row_in, storable_id
from tussle.site.core.errors import StaleError
from tussle.site.core.texts import reason_text, short_text, storable
from tussle.site.fights.models import LEFT_TO_STAFF
from tussle.site.fights.services import changes, clocks
from tussle.site.fights.services.journal import staff_marks
from tussle.site.models import Bout, Role, Seat, StaffTicket


def tickets_of(about: Bout | Seat) -> QuerySet[StaffTicket]:
    return about.tickets.select_related("seat")


@transaction.atomic
def ask_staff(actor: Actor, seat: Seat, step: int, text: str) -> StaffTicket:
    """Stops the fight's clocks and holds it until staff have answered."""
    actor.must_play(seat)
    bout, text = clocks.locked(seat.bout), short_text(text, "text", needed="Say what staff should look at.")
    if not 0 <= step <= bout.step:
        raise InputError("This fight has no move with that number.", path=("step",))
    if seat.tickets.filter(settled=None).exists():
        raise IllegalActionError(f"Staff have not replied yet to what {seat.name} asked before.")
    ticket = changes.open_ticket(bout, step, text, seat)
    clocks.follow_pauses(bout)
    return ticket


@transaction.atomic
def report_rule_fault(bout: Bout, text: str) -> None:
    """Tells staff that a rule failed: once a step, however often the player tries again."""
    bout, opening = clocks.locked(bout), "A rule failed."
    if not bout.tickets.filter(kind=StaffTicket.Kind.REPORT, step=bout.step, text__startswith=opening).exists():
        changes.open_ticket(bout, bout.step, f"{opening} {storable(text)}")
        changes.save(bout)


def _settle(tickets: Iterable[StaffTicket], marks: Mapping[str, object], answer: str) -> int:
    by = changes.signature(str(marks["staff"]), own_fight="own_fight" in marks)
    for ticket in (waiting := [one for one in tickets if not one.settled]):
        ticket.settled, ticket.settled_by, ticket.answer = timezone.now(), by, answer
        ticket.save()
        outbox.ticket_answered(ticket)
    return len(waiting)


def answerable(actor: Actor, bout: Bout) -> QuerySet[StaffTicket]:
    """Finds the open tickets that one who runs the fight may settle. A player's question about a judge is for staff."""
    waiting = tickets_of(bout).filter(settled=None)
    return waiting if actor.is_staff(bout.community) else waiting.exclude(kind=StaffTicket.Kind.DISPUTE)


def settle_those_about(actor: Actor, bout: Bout, step: int, marks: Mapping[str, object], answer: str) -> None:
    about = answerable(actor, bout).filter(step=step)
    _settle(about.exclude(kind=StaffTicket.Kind.REPORT, text=LEFT_TO_STAFF), marks, answer)


def settle_outcome(bout: Bout, marks: Mapping[str, object], answer: str) -> None:
    """Settles the report that asks staff to say who won."""
    _settle(bout.tickets.filter(kind=StaffTicket.Kind.REPORT, text=LEFT_TO_STAFF), marks, answer)


@transaction.atomic
def settle(actor: Actor, bout: Bout, number: int, answer: str) -> StaffTicket:
    actor.must_run(bout)
    bout = clocks.locked(bout)
    ticket = row_in(bout.tickets.all(), "question", pk=number)
    if ticket.kind == StaffTicket.Kind.DISPUTE:
        actor.must_be(Role.STAFF, bout.community)
    if ticket.needs_outcome:
        raise IllegalActionError("This fight still needs an outcome.", "End the fight, with a winner or as a draw.")
    if not _settle([ticket], staff_marks(actor, list(bout.seats.all())), reason_text(answer)):
        raise StaleError("Somebody has already replied to this.")
    clocks.follow_pauses(bout)
    changes.after_turn(bout)
    return ticket


def log_ruling(actor: Actor, bout: Bout, step: int, what: str, reason: str) -> None:
    """Puts on the fight's page what staff did outside its record, and why."""
    _settle([changes.open_ticket(bout, step, what)], staff_marks(actor, list(bout.seats.all())), reason_text(reason))
    changes.save(bout)


@transaction.atomic
def take_down_prose(actor: Actor, bout: Bout, number: int, reason: str) -> None:
    """Deletes a step's prose. The record keeps its hash and word count, so it still verifies."""
    actor.must_be(Role.STAFF, bout.community)
    bout = clocks.locked(bout)
    step = bout.steps.filter(number=storable_id(number)).first()
    if step is None or step.sealed.pop("text", None) is None:
        raise InputError("That move has no post.", path=("step",))
    step.save()
    log_ruling(actor, bout, number, f"The post for #{number} was taken down.", reason)


@transaction.atomic
def take_down_closing(actor: Actor, seat: Seat, reason: str) -> None:
    actor.must_be(Role.STAFF, seat.bout.community)
    bout = clocks.locked(seat.bout)
    if (
        not bout.seats.filter(pk=seat.pk)
        .exclude(closing_prose="", earlier_closings=[])
        .update(closing_prose="", earlier_closings=[])
    ):
        raise InputError(f"{seat.name} has no closing post.")
    log_ruling(actor, bout, bout.step, f"The closing post of {seat.name} was taken down.", reason)
