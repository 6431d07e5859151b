"""Loads a `Match` from a fight's rows, and stores what it made."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from django.db import transaction
from django.utils import timezone

from tussle.engine import Chain, Entry, Renewal, events, status
from tussle.errors import FailedTryError, TussleError
from tussle.match import (
    MOST_TACTIC_STEPS,
    EnteredFaces,
    Marks,
    Match,
    ServerDice,
    ServerRollsError,
    read_chain,
    save_fight,
)
from tussle.render.narration import side_title
from tussle.render.posts import action_text, matchup
from tussle.render.standing import outcome
from tussle.site.campaign.services import threads
from tussle.site.core import jobs
from tussle.site.core.access import Actor
from tussle.site.core.errors import StaleError
from tussle.site.core.keys import new_chain_secret
from tussle.site.fights.models import LEFT_TO_STAFF
from tussle.site.fights.services import changes, clocks, records
from tussle.site.models import Account, Bout, Seat, StaffTicket, Step

RULE_FAILED = "A rule failed."
THINK = "boss move"
"""The kind of job in which the computer chooses a fighter's move."""
# Without this, a thread that serves somebody else waits for Python's lock anew after each of its queries.
_let_others_run = partial(time.sleep, 0.0001)


def failed_try(cause: str) -> FailedTryError:
    mend = "Its dice are in the log and do not count. Staff have been told. You can try again."
    return FailedTryError(f"A rule of this game failed after the roll: {cause}", mend)


@contextmanager
def keeping_failed_tries() -> Iterator[None]:
    """A transaction that commits even if a try fails after rolling. No other transaction may be around it."""
    with transaction.atomic():
        try:
            yield
            return
        except FailedTryError as error:
            failure = error
    raise failure


def staff_marks(actor: Actor, seats: Sequence[Seat]) -> Marks:
    holds = {"judge": not actor.is_staff(seats[0].bout.community), "own_fight": any(map(actor.holds, seats))}
    return {"staff": actor.signed_in().username, **{mark: True for mark in holds if holds[mark]}}


def load_dice(bout: Bout, chain: Chain | None, faces: Sequence[int]) -> ServerDice | EnteredFaces:
    if chain is None:
        return EnteredFaces(faces)
    return ServerDice(chain, bout.secret, new_chain_secret, bout.links_spent, cast(Renewal, bout.renewal_due) or None)


def load_match(bout: Bout, seats: Sequence[Seat] = (), faces: Sequence[int] = ()) -> Match:
    records.must_have_started(bout)
    dice, by_name = load_dice(bout, read_chain(bout.head), faces), {seat.name: seat.state() for seat in seats}
    fight, now = threads.with_healing_barred(bout), timezone.now()
    match = Match(bout.head, fight, bout.step, bout.last_hash, dice, by_name, now, bout.prose_on_forum, _let_others_run)
    match.picks, match.can_think = bout.held_picks(), bout.can_think
    return match


class Journal:
    """Holds a locked fight while one request adds to it. Use it inside a transaction, and `close` it."""

    match: Match
    """Missing until the fight has started."""

    def __init__(self, bout: Bout, faces: Sequence[int] = ()) -> None:
        self.bout = clocks.locked(bout)
        if faces and not self.bout.dice_entered:
            raise ServerRollsError
        self.seats = list(self.bout.seats.all())
        if self.bout.started:
            self.match = load_match(self.bout, self.seats, faces)

    def take_over(self, match: Match, read_as: Bout) -> None:
        """Goes on with a match that was loaded from `read_as` before the lock was taken, unless that is out of date."""
        moved = (read_as.last_hash, read_as.secret) != (self.bout.last_hash, self.bout.secret)
        if moved or match.fight.barred != self.match.fight.barred:
            raise StaleError("The fight has moved on since you looked.", "Look again.")
        match.seats, match.now, match.picks = self.match.seats, self.match.now, self.match.picks
        self.match = match

    @contextmanager
    def playing(self, request: str = "") -> Iterator[Match]:
        """Gives the match. If it fails once the server has rolled, this stores it all the same.

        Undoing it would let those dice count later, for somebody who has learnt something about them. Use it inside
        `keeping_failed_tries`. `request` is the digests by which a repeat is known.
        """
        try:
            yield self.match
        except TussleError as error:
            if not any(entry.link and (entry.dice or entry.failed) for entry in self.match.entries):
                raise
            self.close({self.match.step: request})
            if isinstance(error, FailedTryError):
                raise failed_try(error.problems[0].cause) from None
            raise FailedTryError(error.problems[0].cause, "What was played before that stands.") from None

    def _shares(self, entry: Entry) -> list[list[Any]]:
        """Pairs of a name and an amount, for the first pool that is shown as a bar, and for all that sides have."""
        rulebook, now = self.bout.rulebook, entry.status
        bar = rulebook.first_bar
        return [
            [side_title(side) + ("" if pool.name == bar else f" ({rulebook.label(pool.name)})"), float(pool.now)]
            for side in now.sides
            for pool in side.pools
        ] + [[one.name, float(pool.now)] for one in now.fighters for pool in one.pools if pool.name == bar]

    def _seat_summons(self) -> None:
        """Gives each summon a seat, which is its summoner's player's unless it plays itself."""
        fight, seats = self.match.fight, {seat.name: seat for seat in self.seats}
        for who, fighter in enumerate(fight.fighters):
            if fighter.summoner is not None:
                summoner = seats[fight.names[fighter.summoner]]
                if summoner.pk is None:  # It has joined just now.
                    summoner.save()
                seat = seats.setdefault(fighter.name, Seat(bout=self.bout, name=fighter.name, accepted=True))
                seat.summoner, seat.character, seat.link_digest = summoner, None, None
                seat.sheet = fighter.sheet.as_written() | {"side": fight.side_name(who)}
                seat.account_id = None if fight.has_no_player(who) else summoner.account_id
        self.seats = list(seats.values())

    def write(self, requests: Mapping[int, str]) -> None:
        """Stores the match's new steps, and copies the rest to the fight and its seats without saving those."""
        bout, match = self.bout, self.match
        bout.head, bout.step, bout.last_hash = match.head, match.step, match.last_hash or ""
        bout.picks = [pick.save() for pick in match.picks]
        if isinstance(dice := match.dice, ServerDice):
            bout.secret, bout.links_spent, bout.renewal_due = dice.secret, dice.links_spent, dice.renewal_due or ""
        names = {entry.step: name for entry in match.entries if isinstance(name := entry.marks.get("staff"), str)}
        accounts = dict(Account.objects.filter(username__in=set(names.values())).values_list("username", "pk"))
        Step.objects.bulk_create(
            Step(
                bout=bout,
                number=entry.step,
                sealed=sealed,
                shares=self._shares(entry),
                request=requests.get(entry.step, ""),
                answered_with=match.step,
                staff_id=accounts.get(names.get(entry.step, "")),
                staff_name=names.get(entry.step, ""),
            )
            for entry, sealed in zip(match.entries, match.sealed, strict=True)
        )
        self._seat_summons()
        for seat in self.seats:
            seat.set_state(match.seats[seat.name])

    def _report(self, entry: Entry) -> None:
        """Tells staff what the rules note for them, and of an outcome that is left to them."""
        notes = self.bout.rulebook.notes
        reports = self.bout.tickets.filter(kind=StaffTicket.Kind.REPORT)
        if failed := entry.failed:
            what = "A secret pick could not be played, so everyone picks again." if entry.salt else RULE_FAILED
            text = f"{what} {action_text(failed.action) if failed.action else 'A correction'}: {failed.cause}"
            if not reports.filter(text=text, settled=None).exists():
                changes.open_ticket(self.bout, entry.step, text)
            return
        for one in entry.correction.replay if entry.correction else (entry,):
            for noted in (event for event in one.events if isinstance(event, events.Noted) and event.for_staff):
                text = notes[noted.note].says.fill(noted.blanks)
                if not (entry.correction and reports.filter(step=one.step, text=text).exists()):
                    changes.open_ticket(self.bout, one.step, text)
            # What could not be known before the dice cannot be refused after them.
            for why in threads.healed_twice_by(self.bout, one.events):
                if not reports.filter(step=one.step, text=(text := f"This move heals a second time. {why}")).exists():
                    changes.open_ticket(self.bout, one.step, text)
        if entry.status.ended == "left to staff" and not reports.filter(text=LEFT_TO_STAFF, settled=None).exists():
            changes.open_ticket(self.bout, entry.step, LEFT_TO_STAFF)

    def _ask_for_thought(self) -> None:
        """Has the worker choose the computer's next move, unless it has long been playing alone."""
        bout, due = self.bout, self.match.thought_due
        if due and bout.step >= MOST_TACTIC_STEPS:
            lately = bout.steps.filter(number__gt=bout.step - MOST_TACTIC_STEPS)
            due = due if lately.exclude(request="", staff_name="").exists() else None
        for seat in self.seats:
            seat.thinking_since = timezone.now() if due and seat.name == due.fight.names[due.who] else None
        if due:
            jobs.add(THINK, {"fight": bout.pk, "step": bout.step}, bout.community)

    def close(self, requests: Mapping[int, str] | None = None) -> Bout:
        """Saves everything, and lets clocks, channels and rewards follow. `requests` are repeats' digests, by step."""
        bout, fight = self.bout, self.match.fight
        self.match.must_have_used_faces()
        self.write(requests or {})
        for entry in self.match.entries:
            if not entry.renewal:
                self._report(entry)
        sheets = (*(fight.fighters[who].sheet for who in fight.entrants()), *fight.arriving)
        bout.position, bout.awaits_marks = save_fight(fight), fight.awaits_marks
        if not bout.boss_event:
            bout.title = matchup((sheet.name, sheet.side) for sheet in sheets)
        bout.stage, bout.outcome = (Bout.Stage.OVER, outcome(status(fight))) if fight.over else (Bout.Stage.RUNNING, "")
        clocks.start_and_stop(bout, self.seats)
        self._ask_for_thought()
        for seat in self.seats:
            seat.save()
        clocks.follow_pauses(bout)
        changes.after_turn(bout)
        return bout
