"""Keeps what a fight has paid in step with its result, however often that is corrected."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from tussle.campaign import aftermath, condition
from tussle.campaign.aftermath import Due
from tussle.reading.phrasing import counted
from tussle.site.models import Bout, Character, LedgerEntry, Request
from tussle.site.services import ledger, requests, steals
from tussle.site.services.access import Actor
from tussle.site.services.ledger import THE_RULES
from tussle.site.services.signals import fight_changed

_DAY = timedelta(days=1)
_CORRECTED = "The fight was corrected"
Kind, Status = Request.Kind, Request.Status


def approve_reward(actor: Actor, request: Request) -> LedgerEntry:
    character, stakes = ledger.locked(request.character), request.details["stakes"]
    state = replace(character.state, points=character.state.points + (request.points or 0))
    state = replace(state, items=(*state.items, f"Stakes: {stakes}")) if stakes else state
    thread, title = request.thread, request.bout.title if request.bout else ""
    return ledger.write(actor, character, state, "reward", f"From {title}", bout=request.bout, thread=thread)


def _reward_title(character: Character, points: int, stakes: str) -> str:
    earned = [counted(points, "point")] * bool(points) + [f"the stakes ({stakes})"] * bool(stakes)
    return f"{character.name} earns {' and '.join(earned)}"


def _follow_reward(bout: Bout, character: Character, due: Due | None) -> None:
    owed: dict[str, Any] = {
        "points": due.points if due else 0,
        "stakes": bout.stakes if due and due.won and not bout.spar else "",
    }
    request, was_paid = requests.from_fight(bout, Kind.REWARD).filter(character=character).first(), False
    if request and request.details != owed:
        was_paid = request.entry is not None and request.entry.stands
        requests.withdraw(request, _CORRECTED)
        request = None
    if request is None and any(owed.values()):
        title = _reward_title(character, **owed)
        more = {"bout": bout, "thread": bout.thread, "points": owed["points"], "details": owed}
        request = requests.open_request(Kind.REWARD, character, title, **more)
    routine = bout.community.auto_rewards and not owed["stakes"] and not bout.held
    if request and request.pending and (was_paid or routine):
        request.entry = approve_reward(THE_RULES, request)
        requests.close(request, THE_RULES, Status.APPROVED, _CORRECTED if was_paid else "A routine reward")


def _follow_recovery(bout: Bout, character: Character, due: Due | None) -> None:
    until = bout.ended + due.recovery if bout.ended and due and due.recovery else None
    reason = f"Needs {counted(round(due.recovery / _DAY), 'day')} to recover" if due and until else None
    # One that staff reversed by hand is not written again unless the result changes.
    last = character.entries.filter(bout=bout, kind="recovery").last()
    if last and last.reason == reason and (last.stands or last.reversal.by != ledger.name_of(THE_RULES)):
        return
    ledger.take_back(THE_RULES, last, _CORRECTED)
    if until and reason:
        character = ledger.locked(character)
        state = condition.start_recovery(character.state, until, timezone.now())
        ledger.write(THE_RULES, character, state, "recovery", reason, bout=bout, thread=bout.thread)


def _follow_death(bout: Bout, character: Character, due: Due | None) -> None:
    """A death is only ever proposed."""
    proposed, dead = requests.from_fight(bout, Kind.DEATH).filter(character=character).first(), due and due.dead
    if proposed and not dead:
        requests.withdraw(proposed, _CORRECTED)
    elif dead and not proposed:
        notes = ["This was only a spar."] * bout.spar + ["Approve to mark it dead, or refuse to let it live."]
        requests.open_request(Kind.DEATH, character, f"{character.name} died in {bout.title}", bout=bout, notes=notes)


@receiver(fight_changed)
def follow(bout: Bout, **_: object) -> None:
    if bout.stage != Bout.Stage.OVER and bout.ended is None:
        return
    fight = bout.fight()
    decided = fight.ending is not None and fight.ending.how != "left to staff"
    bout.ended = (bout.ended or timezone.now()) if decided else None
    bout.save(update_fields=["ended"])
    dues: dict[str, Due] = {}
    if decided and bout.changes_sheets and bout.seats.filter(character__isnull=False).exists():
        dues = aftermath.dues(
            fight, aftermath.events_that_count(step.entry for step in bout.steps.all()), spar=bout.spar
        )
    for seat in bout.seats.select_related("character"):
        for follow_up in (_follow_reward, _follow_recovery, _follow_death) if seat.character else ():
            follow_up(bout, seat.character, dues.get(seat.name))
    for claimed in requests.from_fight(bout, Kind.OUTCOME):
        if claimed.details["winner"] not in fight.winners:
            requests.withdraw(claimed, _CORRECTED)
    steals.follow_fight(bout, fight.winners if decided else None)
