"""Answering a challenge: seeds, accepting or declining, and the opening that freezes the fight."""

import json
import re
import secrets
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tussle.engine import set_up
from tussle.errors import IllegalActionError, InputError
from tussle.match import Marks, Match, seeded_chain
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor
from tussle.site.core.errors import ForbiddenError, StaleError
from tussle.site.core.keys import digest_of
from tussle.site.fights.services import changes, renewals
from tussle.site.fights.services.challenges import Terms, quick_fight
from tussle.site.fights.services.journal import Journal, keeping_failed_tries, load_dice, staff_marks
from tussle.site.models import Bout, Community, Seat

_SEED = re.compile("[0-9a-f]{16,64}")


def _must_be_proposed(bout: Bout) -> None:
    if bout.stage != Bout.Stage.PROPOSED:
        raise IllegalActionError("This fight has already started." if bout.started else "This fight is called off.")


def sheet_of(seat: Seat) -> dict[str, object]:
    """The sheet that the fight froze, or until it starts the one that it would freeze now."""
    if seat.bout.started or seat.character is None:
        return dict(seat.sheet)
    sheet = characters.sheet_in(seat.bout, seat.character, seat.sheet)
    return sheet | {key: seat.sheet[key] for key in ("name", "side") if key in seat.sheet}


def proposal_digest(bout: Bout, seats: Iterable[Seat]) -> str:
    """A digest of what can change while a challenge waits: its anchor, its sheets and who plays them."""
    shown = [bout.anchor, [(seat.account_id, sheet_of(seat)) for seat in seats]]
    return digest_of(json.dumps(shown, sort_keys=True))[:12]


def _must_be_as_seen(journal: Journal, seen: str | None) -> None:
    if seen is not None and seen != proposal_digest(journal.bout, journal.seats):
        raise StaleError("This challenge changed while your page was open, so nothing was done.", "Look at it again.")


def _open(journal: Journal, marks: Marks, faces: Sequence[int]) -> Bout:
    bout = journal.bout
    for seat in journal.seats:
        if seat.character:
            seat.sheet = sheet_of(seat)
            characters.must_be_fit(seat.character, real=not bout.spar, game=bout.game, sheet=seat.sheet)
    first, *others = (seat.sheet for seat in journal.seats)
    if bout.boss_event and not others:
        raise IllegalActionError("Nobody has joined yet.")
    # Hunters are the challengers, though their boss was there first.
    setup, sheets = set_up(bout.rulebook, [*others, first] if bout.boss_event else [first, *others], **bout.terms)
    seeds = [seat.seed for seat in journal.seats if not seat.staff_run]
    chain = seeded_chain(bout.anchor, seeds, secrets.token_hex(8), bout.earlier_anchors)
    dice, seats = load_dice(bout, None if bout.dice_entered else chain, faces), map(Seat.state, journal.seats)
    with renewals.opening(journal):
        journal.match = Match.open(
            setup,
            sheets,
            dice,
            seats,
            marks=marks,
            now=timezone.now(),
            prose_on_forum=bout.prose_on_forum,
            can_think=bout.can_think,
        )
    return journal.close()


def own_seats(actor: Actor, seats: Iterable[Seat]) -> list[Seat]:
    if own := [seat for seat in seats if actor.holds(seat)]:
        return own
    actor.signed_in()
    raise ForbiddenError("Only those in this fight can accept or decline it.")


def _keep_seed(seats: Sequence[Seat], seed: str) -> None:
    """Gives the seed to seats that have none. A first seed stays, so that nobody can try several."""
    if seed and not _SEED.fullmatch(seed):
        raise InputError("A seed is 16 to 64 hexadecimal digits.", path=("seed",))
    for seat in seats:
        seat.seed = seat.seed or seed
        seat.save()


@transaction.atomic
def add_seed(actor: Actor, bout: Bout, seed: str) -> None:
    journal = Journal(bout)
    own = own_seats(actor, journal.seats)
    _must_be_proposed(journal.bout)
    _keep_seed(own, seed)


@keeping_failed_tries()
def accept(actor: Actor, bout: Bout, seed: str = "", faces: Sequence[int] = (), seen: str | None = None) -> Bout:
    """Accepts a challenge. The last to accept starts the fight, and enters its opening dice if it has any."""
    journal = Journal(bout, faces)
    own = own_seats(actor, journal.seats)
    if journal.bout.started:
        return journal.bout
    _must_be_proposed(journal.bout)
    _must_be_as_seen(journal, seen)
    for seat in own:
        seat.accepted = True
    _keep_seed(own, seed)
    if all(seat.accepted for seat in journal.seats) and not journal.bout.boss_event:
        return _open(journal, {}, faces)
    changes.save(journal.bout)
    return journal.bout


@keeping_failed_tries()
def start_now(actor: Actor, bout: Bout, faces: Sequence[int] = (), seen: str | None = None) -> Bout:
    """Staff start a fight without waiting for its players."""
    actor.must_run(bout)
    journal = Journal(bout, faces)
    _must_be_proposed(journal.bout)
    _must_be_as_seen(journal, seen)
    return _open(journal, staff_marks(actor, journal.seats), faces)


@transaction.atomic
def start_quick_fight(
    actor: Actor,
    community: Community,
    fighters: Sequence[object],
    terms: Terms,
    run_by: Sequence[str],
    faces: Sequence[int],
) -> Bout:
    return start_now(actor, quick_fight(actor, community, fighters, terms, run_by), faces)


def drop_seats(bout: Bout, seats: QuerySet[Seat]) -> None:
    """Takes hunters out of a boss event that has not started."""
    seats.delete()
    changes.save(bout)


def must_be_able_to_call_off(actor: Actor, bout: Bout) -> None:
    if bout.boss_event:
        actor.must_run(bout)
    elif not actor.runs(bout):
        own_seats(actor, bout.seats.all())
    _must_be_proposed(bout)


@transaction.atomic
def call_off(actor: Actor, bout: Bout, why: str = "") -> Bout:
    """Declines or withdraws a challenge. A fight that has started cannot be called off."""
    journal = Journal(bout)
    must_be_able_to_call_off(actor, bout := journal.bout)
    own = [seat.name for seat in journal.seats if actor.holds(seat)]
    bout.seats.filter(name__in=own).update(declined=True)
    bout.stage = Bout.Stage.CALLED_OFF
    bout.outcome = f"Called off, as {why}" if why else f"Called off by {own[0] if own else 'staff'}"
    changes.save(bout)
    changes.after_turn(bout)
    return bout
