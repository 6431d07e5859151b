"""What a judge does: run a fight for players who only post on the forum, and give marks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet

from tussle.engine import Action, Entry, Fight, Mark, timing_of
from tussle.errors import IllegalActionError, InputError
from tussle.match import Stop, play_orders, rounds_of
from tussle.site.characters.services import characters, ledger
from tussle.site.core import throttle
from tussle.site.core.access import Actor
from tussle.site.core.errors import NotFoundError
from tussle.site.core.texts import short_text
from tussle.site.fights.services import challenges, rulings, starting
from tussle.site.fights.services.journal import keeping_failed_tries
from tussle.site.models import Bout, Character, Community, Role, Seat

Fighter = Character | Mapping[str, object]
"""One from the roster, or a sheet."""
_ROWS_AT_ONCE = 20
_MOST_POSTS = 200


def _sheets(sides: Sequence[Sequence[Fighter]]) -> list[dict[str, object]]:
    sheets: list[dict[str, object]] = []
    for side in sides:
        written = [characters.fighting_sheet(one) if isinstance(one, Character) else one for one in side]
        team = challenges.team_name([str(one.get("name", "")) for one in written])
        sheets += [{**one, "side": one.get("side") or team} for one in written]
    return sheets


def _must_not_play_picks_in(actor: Actor, bout: Bout) -> None:
    if bout.rulebook.picks and any(map(actor.holds, bout.seats.all())):
        raise IllegalActionError("A judge sees every secret pick, and you play in this fight.", "Ask another judge.")


@transaction.atomic
def start(
    actor: Actor,
    community: Community,
    sides: Sequence[Sequence[Fighter]],
    terms: challenges.Terms,
    faces: Sequence[int] = (),
    *,
    counts: bool,
) -> Bout:
    """Starts a fight that this person judges. If it `counts`, it has rewards, recovery and history for characters."""
    actor.must_be(Role.JUDGE, community)
    if len(sides) < 2 or not all(sides):
        raise InputError("Pick or paste a fighter for each side.")
    sides = [[ledger.locked(one) if isinstance(one, Character) else one for one in side] for side in sides]
    cast = [one if isinstance(one, Character) else None for side in sides for one in side]
    characters.must_be_approved_in(community, filter(None, cast))
    bout, sheets = challenges.propose(actor, community, _sheets(sides), replace(terms, turn_hours=None), judged=True)
    for character, sheet in zip(cast, sheets, strict=True):
        counted = character if counts else None
        bout.seats.create(
            name=sheet.name,
            sheet=sheet.as_written(),
            character=counted,
            challenged_with=counted.sheet if counted else None,
            # Also where it does not count, since this is how a judge's own character is known.
            account=character.owner if character else None,
            run_by=Seat.RunBy.STAFF,
            accepted=True,
        )
    _must_not_play_picks_in(actor, bout)
    return starting.start_now(actor, bout, faces)


def judged_bout(actor: Actor, number: int) -> Bout:
    """A judged fight that this person may run."""
    if not (bout := rulings.staff_bout(actor, number)).judged:
        raise NotFoundError("judged fight")
    return bout


@transaction.atomic
def play_round(actor: Actor, bout: Bout, seen: int, orders: Sequence[Action], faces: Sequence[int] = ()) -> Stop | None:
    """Plays the round's orders as far as they go, and keeps that. `seen` is the step that the page showed."""
    journal, marks = rulings.staff_journal(actor, bout, seen, faces)
    _must_not_play_picks_in(actor, bout)
    throttle.count(throttle.ACTIONS, bout.pk)
    stop = play_orders(journal.match, orders, marks, actor.identity)
    if journal.match.entries:
        journal.close()
    return stop


def latest_rounds(bout: Bout, last_step: int, most: int) -> list[list[Entry]]:
    """The entries of each round's post up to this step, the latest first."""
    steps = bout.steps.filter(number__lte=max(0, min(last_step, bout.step))).reverse()
    return list(islice(rounds_of(step.entry for step in steps.iterator(_ROWS_AT_ONCE)), most))


def awaiting_marks(bouts: QuerySet[Bout]) -> Iterator[tuple[Bout, Fight]]:
    """Those that wait for marks, the longest waiting first."""
    waiting = bouts.filter(awaits_marks=True).select_related("community", "rules").defer("head")
    return ((bout, bout.fight()) for bout in waiting.order_by("changed"))


def fight_to_mark(actor: Actor, bout: Bout) -> Fight:
    rulings.must_be_able_to_mark(actor, bout)
    if not (bout.started and (fight := bout.fight()).awaits_marks):
        raise IllegalActionError("This fight is not waiting for marks.")
    return fight


def posts_to_mark(bout: Bout, fight: Fight, before: int) -> list[tuple[Entry, Action]]:
    """The moves that still count, of those whom `fight` is to mark: in its round, or at its end in all rounds.

    Each has prose or ended a turn.
    """
    assert bout.rulebook.marks
    steps = bout.steps.filter(number__lt=before).reverse()
    if bout.rulebook.marks.at != "end":
        steps = steps.filter(sealed__round=fight.round)
    counted = rulings.history_of(bout).counted
    entries = (step.entry for step in steps.filter(sealed__action__by__in=fight.to_mark)[:_MOST_POSTS])
    moves = [
        (entry, replace(now, text=entry.action.text))
        for entry in entries
        if entry.step in counted
        and isinstance(entry.action, Action)
        and isinstance(now := counted[entry.step].action, Action)
    ]
    posts = ((entry, move) for entry, move in reversed(moves) if move.text or timing_of(bout.rulebook, move) == "turn")
    return [(replace(entry, action=move), move) for entry, move in posts]


@keeping_failed_tries()
def give_marks(actor: Actor, bout: Bout, seen: int, action: Mark, faces: Sequence[int] = ()) -> Entry:
    rulings.must_be_able_to_mark(actor, bout)
    journal, marks = rulings.staff_journal(actor, bout, seen, faces)
    action = replace(action, reason=short_text(action.reason, "reason"))
    with journal.playing() as match:
        entry = match.step_in(action, marks)
    journal.close()
    return entry
