"""Pays a fight's rewards and starts its recoveries, and redoes them whenever its result is corrected."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from tussle.campaign import (
    Consequences,
    Reward,
    Tally,
    condition,
    consequences,
    corrected_events,
    derive,
    given_by,
    is_decided,
    reads_record,
    with_added,
    with_given,
)
from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.match import reward_dice
from tussle.render.announcements import earnings, gets, rolled
from tussle.rulebook import Rulebook
from tussle.site.campaign.services import both_sides, outcomes, requests, results, steals
from tussle.site.characters.services import characters, ledger
from tussle.site.characters.services.ledger import THE_RULES
from tussle.site.core.access import Actor
from tussle.site.fights.services import changes, records
from tussle.site.models import Bout, Character, LedgerEntry, Request, StaffTicket

_log = logging.getLogger(__name__)
_NOTHING: dict[str, Any] = {"points": 0, "currency": 0, "adds": {}, "stakes": "", "rolls": []}
_CORRECTED = "The fight was corrected"
Kind, Status = Request.Kind, Request.Status


def _renamed(bout: Bout, fields: dict[str, Any]) -> dict[str, Any]:
    """Gives sheet fields of the fight's rules as today's rules name them."""
    for renames in characters.renames_since(bout) if fields else ():
        fields = renames.table("sheet", fields)
    return fields


def _reward_title(rulebook: Rulebook, character: Character, owed: Mapping[str, Any]) -> str:
    return earnings(rulebook, character.name, **(_NOTHING | dict(owed)))


def approve_reward(actor: Actor, request: Request) -> LedgerEntry:
    character, bout, owed = ledger.locked(request.character), request.bout, _owed_by(request)
    assert bout is not None
    # Staff may have corrected the points, and a number at its most rises no further.
    state, owed["adds"] = with_added(character.community.game, character.state, _renamed(bout, owed["adds"]))
    owed["points"] = request.points or 0
    state = replace(state, points=state.points + owed["points"], currency=state.currency + owed["currency"])
    state = replace(state, items=(*state.items, f"Stakes: {owed['stakes']}")) if owed["stakes"] else state
    request.title = _reward_title(character.community.rulebook, character, owed)
    return requests.carry_out(actor, request, state, "reward", f"From {bout.title}")


def _owed_by(request: Request) -> dict[str, Any]:
    return {key: request.details.get(key, nothing) for key, nothing in _NOTHING.items()}


def _follow_reward(bout: Bout, character: Character, due: Consequences | None, flags: list[str]) -> None:
    reward, rules = due.reward if due else Reward(), bout.rulebook.rewards
    stakes = bout.stakes if due and due.won and not bout.spar else ""
    paid = {"points": reward.points, "currency": reward.currency, "adds": dict(reward.adds), "stakes": stakes}
    owed = paid | {"rolls": rolled(bout.rulebook, reward.rolls)}
    request, was_paid = requests.from_fight(bout, Kind.REWARD).filter(character=character).first(), False
    if request and _owed_by(request) != owed:
        was_paid = request.entry is not None and ledger.last_reversal(request.entry)[1]
        requests.withdraw(request, _CORRECTED)
        request = None
    if request is None and any(owed.values()):
        points = reward.points if rules and rules.points else None
        more = {"bout": bout, "thread": bout.thread, "points": points, "details": owed}
        request = requests.open_request(Kind.REWARD, character, _reward_title(bout.rulebook, character, owed), **more)
    if request is None or not request.pending:
        return
    if not any(paid.values()):
        requests.close(request, THE_RULES, Status.APPROVED, "The roll is kept, and there is nothing to pay.")
        return
    requests.flag(request, flags)
    routine = bout.community.auto_rewards and not stakes
    if (was_paid or routine) and not request.details.get("flags") and not bout.held:
        request.entry = approve_reward(THE_RULES, request)
        requests.close(request, THE_RULES, Status.APPROVED, _CORRECTED if was_paid else "A routine reward")


def approve_condition(actor: Actor, request: Request) -> LedgerEntry:
    character, bout, name = outcomes.check_death(request), request.bout, request.details["name"]
    assert bout is not None
    if gives := request.details["gives"]:
        state = with_given(character.community.game, character.state, _renamed(bout, gives))
    else:
        state = replace(character.state, maims=(*character.state.maims, name))
    return requests.carry_out(actor, request, state, "condition", f"{name}, from {bout.title}")


def _notes_for_staff(bout: Bout, character: Character, due: Consequences) -> list[str]:
    rolls = [f"{character.name} rolled {one}." for one in rolled(bout.rulebook, due.reward.rolls)]
    return [*rolls, "This was only a spar."] if bout.spar else rolls


def _follow_conditions(bout: Bout, character: Character, due: Consequences | None) -> None:
    """Proposes each scar or condition to staff once, and withdraws those that a correction has undone."""
    proposed = {
        one.details["name"]: one for one in requests.from_fight(bout, Kind.CONDITION).filter(character=character)
    }
    holding = due.conditions if due else ()
    for name, request in proposed.items():
        if name not in holding:
            requests.withdraw(request, _CORRECTED)
    for name in holding:
        if due and name not in proposed and character.life != "dead":
            notes = [*_notes_for_staff(bout, character, due), f"From {bout.title}. Approve to put it on the sheet."]
            details = {"name": name, "gives": given_by(bout.rulebook, name)}
            more = {"bout": bout, "thread": bout.thread, "notes": notes, "details": details}
            requests.open_request(Kind.CONDITION, character, gets(character.name, name), **more)


def _follow_recovery(bout: Bout, character: Character, due: Consequences | None) -> None:
    until = bout.ended + due.recovery if bout.ended and due and due.recovery else None
    last = character.entries.filter(bout=bout, kind="recovery").last()
    latest, in_force = ledger.last_reversal(last) if last else (None, False)
    # One that staff reversed by hand is not written again unless the result changes.
    settled = in_force or (latest and latest.by != ledger.name_of(THE_RULES))
    if last and settled and until in derive([last.changes]).recoveries:
        return
    healed = ledger.locked(character).state.healed
    ledger.take_back(THE_RULES, last, _CORRECTED)
    if until and due:
        character, now = ledger.locked(character), timezone.now()
        state = condition.start_recovery(character.state, until, now)
        if in_force:
            # It is the same wound with another end, so what was healed stays healed.
            state = condition.with_healing(character.community.game, state, healed, now)
        days = due.recovery_days
        reason = f"Needs {days:g} {'day' if days == 1 else 'days'} to recover"
        ledger.write(THE_RULES, character, state, "recovery", reason, bout=bout, thread=bout.thread)


def _follow_death(bout: Bout, character: Character, due: Consequences | None) -> None:
    """Proposes a death to staff, or withdraws one that a correction has undone."""
    proposed = requests.from_fight(bout, Kind.DEATH).filter(character=character).first()
    if proposed and not (due and due.dead):
        requests.withdraw(proposed, _CORRECTED)
    elif due and due.dead and not proposed and character.life != "dead":
        notes = [*_notes_for_staff(bout, character, due), "Approve to mark them dead, or refuse to let them live."]
        requests.open_request(Kind.DEATH, character, f"{character.name} died in {bout.title}", bout=bout, notes=notes)


def _report(bout: Bout, fault: str) -> None:
    text = f"Part of what follows from this fight could not be done, so check it by hand. {fault}"
    # Answering the report tries again, and must not raise the same one anew.
    if not bout.tickets.filter(kind=StaffTicket.Kind.REPORT, step=bout.step, text=text).exists():
        changes.open_ticket(bout, bout.step, text)


@contextmanager
def _reporting_faults(bout: Bout) -> Iterator[None]:
    """Reports any fault inside to staff. Raising it would undo the fight's last action and let its dice be rerolled."""
    try:
        with transaction.atomic():
            yield
    except TussleError as error:
        _report(bout, str(error))
    except Exception:
        _log.exception("Could not follow up fight %s", bout.pk)
        _report(bout, "The fault is Tussle's, and the server's log has it.")


def _dues(bout: Bout, fight: Fight, cast: Mapping[str, Character]) -> dict[str, Consequences]:
    def record(name: str) -> Tally:
        return results.record_of(cast[name], before=bout) if name in cast else Tally()

    events = corrected_events(records.brief_entries(bout))
    dice = reward_dice(bout.head, partial(records.entries_of, bout))
    uncounted = () if bout.spar else set(bout.seats.filter(result="").values_list("name", flat=True)) & cast.keys()
    return consequences(fight, events, spar=bout.spar, dice=dice, record=record, uncounted=uncounted)


def follow_fight(bout: Bout) -> None:
    if bout.stage == Bout.Stage.CALLED_OFF:
        steals.follow_call_off(bout)
    if bout.stage != Bout.Stage.OVER and bout.ended is None:
        return
    fight, ended_before = bout.fight(), bout.ended
    decided = is_decided(fight)
    bout.ended = (bout.ended or timezone.now()) if decided else None
    bout.save(update_fields=["ended"])
    seats = list(bout.seats.select_related("character").exclude(character=None))
    cast, recounted = {seat.name: seat.character for seat in seats if seat.character}, results.store(bout, fight, seats)
    with _reporting_faults(bout):
        results.follow_in_rankings(bout, recounted, is_new=ended_before is None)
    dues: dict[str, Consequences] = {}
    flags: list[str] = []
    if decided and bout.changes_sheets and cast:
        with _reporting_faults(bout):
            flags = both_sides.flags_for(bout)
            dues = _dues(bout, fight, cast)
    for name, character in cast.items():
        for fault in dues[name].faults if name in dues else ():
            _report(bout, str(fault))
        for follow_up in (partial(_follow_reward, flags=flags), _follow_recovery, _follow_conditions, _follow_death):
            with _reporting_faults(bout):
                follow_up(bout, character, dues.get(name))
    for outcome in requests.from_fight(bout, Kind.OUTCOME):
        if outcome.details["winner"] not in fight.winners:
            with _reporting_faults(bout):
                requests.withdraw(outcome, _CORRECTED)
    with _reporting_faults(bout):
        steals.follow_fight(bout, fight.winners if decided else None, flags)
    # Another result here can make a later win the third, or no longer so.
    for later in results.later_fights(bout, ended_before, recounted) if ended_before and recounted else ():
        if reads_record(later.rulebook):
            follow_fight(later)
