"""Starting a practice, and the player's moves. Whatever takes thought is left to the worker."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, cast

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tussle import limits
from tussle.engine import Action, Mark, read_action, set_up, timing_of, write_action, write_setup
from tussle.errors import IllegalActionError, LimitError
from tussle.language import OutOfWorkError, WorkLimit
from tussle.match import DrawnDice, Match
from tussle.practice import her_turn, is_due, level_named, twin_of
from tussle.site.bosses.services import bestiary, events
from tussle.site.characters.services import characters
from tussle.site.core import jobs, throttle
from tussle.site.core.access import Actor, storable_id
from tussle.site.core.errors import ForbiddenError, NotFoundError, StaleError
from tussle.site.models import Character, Community, Job, Practice, Role, Seat
from tussle.text import fold

THINKING = "practice"
_KEPT = timedelta(days=7)


def bosses(actor: Actor, community: Community, asked: str) -> dict[str, Mapping[str, Any]]:
    """The sheets that she may see: the boss of each open event, and for staff the bestiary. Each name comes once."""
    beasts = {f"beast-{one.pk}": one.sheet for one in bestiary.offered(actor, community)}
    seats = (bout.seats.first() for bout in events.open_in(community))
    sheets = {f"event-{seat.bout_id}": seat.sheet for seat in seats if seat} | beasts
    # Of namesakes the last stays: the one asked for, or else the bestiary's, which is up to date.
    by_name = {sheets[key]["name"]: key for key in [*sheets, asked] if key in sheets}
    return {key: sheets[key] for key in by_name.values()}


def replayed(practice: Practice) -> Match:
    try:
        with WorkLimit(limits.LINK_WORK):
            match = Match.open(
                *set_up(practice.rules.rulebook, **practice.start), DrawnDice(practice.seed), sealing=False
            )
            for action in map(read_action, practice.actions):
                if isinstance(action, Mark):
                    match.step_in(action)
                else:
                    match.submit(cast(Action, action))
    except OutOfWorkError:
        raise LimitError("This practice has grown too large to go on.", "Start another.") from None
    return match


def _create(actor: Actor, practice: Practice, level: str) -> Practice:
    practice.account, practice.seed = actor.must_be(Role.PLAYER, practice.community), secrets.token_hex(16)
    practice.level = level_named(level)
    throttle.count(throttle.PRACTICES, practice.account.pk)
    replayed(practice)  # So that rules which fail at once are refused on the form.
    with transaction.atomic():
        old = timezone.now() - _KEPT
        Practice.objects.filter(created__lt=old).delete()
        Job.objects.filter(kind=THINKING, created__lt=old).delete()
        practice.save()
    return practice


def start(
    actor: Actor,
    character: Character,
    opponent: Character | Mapping[str, object],
    level: str,
    *,
    bonuses: bool = True,
    options: Mapping[str, object] | None = None,
    rounds: int | None = None,
    turns: int | None = None,
) -> Practice:
    """The opponent is a character, which may be the same one, or a sheet from `bosses`."""
    actor.must_act_for(character)
    community = character.community
    characters.must_be_approved_in(community, [one for one in (character, opponent) if isinstance(one, Character)])
    mine = characters.fighting_sheet(character)
    theirs = characters.fighting_sheet(opponent) if isinstance(opponent, Character) else dict(opponent)
    if fold(str(theirs["name"])) == fold(character.name):
        theirs = twin_of(theirs)
    setup, sheets = set_up(community.rulebook, [mine, theirs], community.options | dict(options or {}), rounds, turns)
    frozen = write_setup(setup) | {"fighters": [sheet.as_written() for sheet in sheets]}
    return _create(actor, Practice(community=community, rules=community.rules, start=frozen, bonuses=bonuses), level)


def again(actor: Actor, last: Practice, level: str) -> Practice:
    """The same fighters under the same rules, with new dice."""
    return _create(
        actor, Practice(community=last.community, rules=last.rules, start=last.start, bonuses=last.bonuses), level
    )


def practice_for(actor: Actor, number: int) -> Practice:
    practice = Practice.objects.select_related("community__rules", "rules").filter(pk=storable_id(number)).first()
    if practice is None or not actor.may_read(practice.community):
        raise NotFoundError("practice")
    if actor.must_be(Role.PLAYER, practice.community).pk != practice.account_id:
        raise ForbiddenError("Only whoever started a practice can see it.")
    return practice


def unfinished(actor: Actor, community: Community) -> Practice | None:
    """Her last practice here, unless it is over."""
    last = Practice.objects.filter(account=actor.signed_in(), community=community).order_by("pk").last()
    return last if last and last.actions and not (last.forfeited or last.rated or last.reviewed) else None


def pictured(practice: Practice, names: Sequence[str]) -> list[Seat]:
    """Seats that are never stored, so that fighters from the roster show their portraits."""
    return [Seat(name=one.name, character=one) for one in practice.community.characters.filter(name__in=names)]


def store(practice: Practice, **changes: object) -> None:
    """Changes a practice, unless another request or the worker has since it was read."""
    Practice.objects.filter(pk=practice.pk, version=practice.version).update(**changes, version=F("version") + 1)


def play(practice: Practice, match: Match, seen: int, action: Action) -> None:
    """Makes her move. `seen` is how many actions there were on her page, so a second tap changes nothing."""
    action = action if practice.bonuses else replace(action, claims={})
    if seen != len(practice.actions) or practice.forfeited or (who := her_turn(match)) is None:
        if any(made.get("move") == action.move for made in practice.actions[seen : seen + 1]):
            return
        raise StaleError("That page was out of date, so nothing was played. This is where you are now.")
    if timing_of(practice.rules.rulebook, action) == "any time":
        raise IllegalActionError("Choose one of the moves.")
    throttle.count(throttle.PRACTICE_MOVES, practice.account_id)
    match.submit(action := replace(action, by=match.fight.names[who]))
    store(practice, actions=[*practice.actions, write_action(action)])


def forfeit(practice: Practice) -> None:
    Practice.objects.filter(pk=practice.pk, forfeited=False).update(forfeited=True, version=F("version") + 1)


def is_over(practice: Practice, match: Match) -> bool:
    return practice.forfeited or (her_turn(match) is None and not is_due(match))


def _her_jobs(practice: Practice) -> QuerySet[Job]:
    return Job.objects.filter(kind=THINKING, payload__account=practice.account_id)


def is_in_line(practice: Practice) -> bool:
    return _her_jobs(practice).filter(state=Job.State.WAITING).exists()


@transaction.atomic
def ask_worker(practice: Practice) -> str:
    """Asks for the next piece of thinking, and says why if that has failed.

    A player has one job at a time, however many practices she has open, and each is short. So players take turns.
    """
    key = f"{THINKING} {practice.seed} {practice.version}"
    if asked := Job.objects.filter(key=key).first():
        return asked.error
    if not is_in_line(practice):
        _her_jobs(practice).filter(state=Job.State.DONE).delete()
        payload = {"practice": practice.pk, "account": practice.account_id, "rules": practice.rules.digest}
        jobs.add(THINKING, payload, practice.community, key)
    return ""
