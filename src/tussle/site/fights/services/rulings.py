"""What staff do to a running fight: correct it, step in, and play for those who are absent."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db.models import QuerySet

from tussle.engine import Action, Adjust, End, Entry, Join, Mark
from tussle.match import BY_ITSELF, History, Marks, Preview, absence
from tussle.site.campaign.services import threads
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, bout_for_staff
from tussle.site.core.errors import ForbiddenError, StaleError
from tussle.site.core.texts import reason_text
from tussle.site.fights.services import clocks, disputes, records
from tussle.site.fights.services.acting import must_be_current, running
from tussle.site.fights.services.challenges import checked_run_by
from tussle.site.fights.services.journal import Journal, keeping_failed_tries, load_match, staff_marks
from tussle.site.fights.services.seats import joining
from tussle.site.models import Beast, Bout, Character, LedgerEntry, Role, Seat


def staff_bout(actor: Actor, number: int) -> Bout:
    """A started fight that this person may rule on."""
    records.must_have_started(bout := bout_for_staff(actor, number))
    return bout


def must_be_able_to_mark(actor: Actor, bout: Bout) -> None:
    """Marks decide a fight, so one who plays in it gives them only if no other staff can, or she is its judge."""
    actor.must_run(bout)
    if bout.judged or not any(map(actor.holds, bout.seats.all())):
        return
    players = bout.seats.exclude(account=None).values("account")
    staff = bout.community.members.filter(role__in=(Role.STAFF, Role.ADMIN), account__awaited_in=None)
    if any(not one.away for one in staff.exclude(account__in=players).exclude(account=actor.account)):
        raise ForbiddenError("You play in this fight, so somebody else on the staff has to mark it.")


def staff_journal(actor: Actor, bout: Bout, seen: int, faces: Sequence[int]) -> tuple[Journal, Marks]:
    """Opens a fight for whoever runs it, if it is still at the step `seen`."""
    actor.must_run(bout)
    journal = running(bout, faces)
    must_be_current(journal, seen)
    return journal, staff_marks(actor, journal.seats)


def history_of(bout: Bout) -> History:
    return load_match(bout).history(records.brief_entries(bout))


def _must_be_able_to_correct(actor: Actor, bout: Bout, action: Action | Mark | None) -> None:
    actor.must_run(bout)
    if isinstance(action, Mark):
        must_be_able_to_mark(actor, bout)


def preview_correction(
    actor: Actor,
    bout: Bout,
    step: int,
    action: Action | Mark | None,
    faces: Sequence[int] = (),
    *,
    retype: bool = False,
) -> Preview:
    _must_be_able_to_correct(actor, bout, action)
    preview = load_match(bout).preview_correction(records.brief_entries(bout), step, action, faces, retype=retype)
    threads.must_not_heal_twice(bout, preview.replay)
    return preview


def correct(
    actor: Actor,
    bout: Bout,
    seen: int,
    step: int,
    action: Action | Mark | None,
    reason: str,
    faces: Sequence[int] = (),
    *,
    retype: bool = False,
) -> Entry:
    """Replaces the action at `step`, or with None strikes it out, and plays on from there.

    The replay is worked out before the write lock is taken. If somebody moves meanwhile, it is dropped unseen.
    """
    _must_be_able_to_correct(actor, bout, action)
    read = running(bout, faces)
    must_be_current(read, seen)
    reason, entries = reason_text(reason), records.brief_entries(read.bout)
    if read.match.fight.barred:
        # Only a preview may refuse for this, since it has seen no new die.
        preview_correction(actor, read.bout, step, action, faces, retype=retype)
    worked_out = read.match.work_out_correction(entries, step, action, reason, retype=retype)
    with keeping_failed_tries():
        journal, marks = staff_journal(actor, bout, seen, faces)
        journal.take_over(read.match, read.bout)
        with journal.playing() as match:
            entry = match.write_correction(worked_out, marks)
        records.mark_corrected(journal.bout, entry)
        for seat in journal.seats:
            seat.missed = 0  # The turns that were passed for lateness may no longer stand.
        answer = f"Corrected in #{entry.step}: {reason}"
        disputes.settle_those_about(actor, journal.bout, step, marks, answer)
        if entry.status.ended != "left to staff":
            disputes.settle_outcome(journal.bout, marks, answer)
        journal.close()
    return entry


def preview_stepping_in(actor: Actor, bout: Bout, action: Adjust | End | Join) -> Preview:
    actor.must_run(bout)
    return load_match(bout).preview_step_in(action)


@keeping_failed_tries()
def step_in(actor: Actor, bout: Bout, seen: int, action: Adjust | End, faces: Sequence[int] = ()) -> Entry:
    journal, marks = staff_journal(actor, bout, seen, faces)
    action = replace(action, reason=reason_text(action.reason))
    with journal.playing() as match:
        entry = match.step_in(action, marks)
    if isinstance(action, End):
        disputes.settle_outcome(journal.bout, marks, action.reason)
    journal.close()
    return entry


def paid_for(bout: Bout) -> list[LedgerEntry]:
    """What the fight has earned so far, which a ruling may put in doubt."""
    return list(bout.entries.filter(reverses=None, reversal=None).select_related("character"))


def side_effects(actor: Actor, bout: Bout, preview: Preview) -> list[str]:
    """Says what confirming does besides the ruling itself."""
    said = []
    if preview.replaces is not None and disputes.answerable(actor, bout).filter(step=preview.replaces).exists():
        said.append(f"Your reason is also the reply to the question about #{preview.replaces}.")
    if preview.replaces is not None and bout.fight().sealed:
        said.append("The secret picks that are waiting are called off, and everyone picks again.")
    goes_on = preview.status is None or not preview.status.ended
    if goes_on and bout.seats.filter(run_by__in=(Seat.RunBy.ANSWERS, *BY_ITSELF)).exists():
        said.append("If a fighter who plays by themselves is next, they move at once.")
    if preview.status is None:
        said.append("The new dice may change who wins, and whether the fight is over.")
    return said


def could_join(bout: Bout) -> QuerySet[Character]:
    return characters.approved(bout.community).exclude(seats__bout=bout)


@keeping_failed_tries()
def add_fighter(
    actor: Actor,
    bout: Bout,
    seen: int,
    fighter: Character | Beast | Mapping[str, object],
    side: str = "",
    run_by: str = Seat.RunBy.PLAYER,
    faces: Sequence[int] = (),
) -> Seat:
    journal, _ = staff_journal(actor, bout, seen, faces)
    seat = Seat(bout=journal.bout, run_by=checked_run_by(run_by), accepted=True)
    if isinstance(fighter, Character):
        characters.must_be_approved_in(bout.community, [fighter])
        written: Mapping[str, object] = characters.sheet_in(bout, fighter, {})
        characters.must_be_fit(fighter, real=not bout.spar, game=bout.game, sheet=written)
        counts = not bout.judged or any(one.character_id for one in journal.seats)
        seat.character, seat.account = fighter if counts else None, fighter.owner
    elif isinstance(fighter, Beast):
        written, seat.run_by = characters.under_rules_of(bout, fighter.sheet, {}), fighter.run_by
    else:
        written = fighter
    return bring_in(
        journal, seat, {**written, "side": side} if side else written, staff_marks(actor, [*journal.seats, seat])
    )


def bring_in(journal: Journal, seat: Seat, written: Mapping[str, object], marks: Marks) -> Seat:
    """Adds a fighter to a running fight, and saves it all. It checks no permission."""
    join = joining(journal.match.fight, written)
    seat.name = str(written.get("name", ""))
    journal.match.fight = threads.with_healing_barred(journal.bout, [seat])
    with journal.playing() as match:
        joined = match.step_in(join, marks, seat.run_by).action
    assert isinstance(joined, Join)
    seat.sheet, seat.name = joined.fighter, str(joined.fighter["name"])
    # It takes over the row of a fighter of that name whose joining was struck out.
    seat.pk = next((one.pk for one in journal.seats if one.name == seat.name), None)
    journal.seats = [*(one for one in journal.seats if one.name != seat.name), seat]
    journal.close()
    return seat


@keeping_failed_tries()
def rule_on_absence(actor: Actor, seat: Seat, seen: int, *, forfeit: bool, faces: Sequence[int] = ()) -> Bout:
    journal, marks = staff_journal(actor, seat.bout, seen, faces)
    with journal.playing() as match:
        absence.rule_on_absence(match, seat.name, marks, forfeit=forfeit)
    return journal.close()


@keeping_failed_tries()
def close_round(actor: Actor, bout: Bout, seen: int, faces: Sequence[int] = ()) -> Bout:
    journal, marks = staff_journal(actor, bout, seen, faces)
    with journal.playing() as match:
        absence.close_round(match, marks)
    return journal.close()


@keeping_failed_tries()
def set_run_by(actor: Actor, seat: Seat, run_by: str, faces: Sequence[int] = ()) -> Bout:
    actor.must_run(seat.bout)
    journal = running(seat.bout, faces)
    with journal.playing() as match:
        match.set_run_by(seat.name, checked_run_by(run_by))
    return journal.close()


@keeping_failed_tries()
def rule_on_lateness(actor: Actor, seat: Seat, *, excused: bool, reason: str) -> None:
    """Gives a late player another turn's time, or passes the turn."""
    actor.must_run(seat.bout)
    bout = clocks.locked(seat.bout)
    seat = bout.seats.get(pk=seat.pk)
    if not seat.late:
        raise StaleError(f"{seat.name} is no longer late.")
    if excused:
        clocks.extend(actor, seat, bout.turn_hours or 1)
    elif seat.waiting:
        rule_on_absence(actor, seat, bout.step, forfeit=False)
    else:
        clocks.mark_posted(actor, seat)
    if reason:
        ruling = f"{seat.name} was late, and {'got more time' if excused else 'the fight went on'}."
        disputes.log_ruling(actor, clocks.locked(bout), bout.step, ruling, reason)
