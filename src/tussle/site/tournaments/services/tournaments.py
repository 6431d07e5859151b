"""Tournaments: opening one, signing up, starting it, and what staff decide in it."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tussle.campaign import DRAW, MOST_ENTRANTS, NEEDS_STAFF, NOBODY, Draws, Format, Fought, MatchState, Result
from tussle.errors import Faults, IllegalActionError, InputError, LimitError, TussleError
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, readable_row, row_in
from tussle.site.core.errors import StaleError
from tussle.site.core.keys import digest_of
from tussle.site.core.texts import reason_text, storable
from tussle.site.fights.services import challenges
from tussle.site.models import Bout, Character, Community, Entrant, Pairing, Role, Seat, Tournament
from tussle.site.tournaments.services import brackets
from tussle.text import clean, either

_TROUBLES = {
    MatchState.CALLED_OFF: "Its fight was called off.",
    MatchState.TIED: "Its fight was a draw.",
    MatchState.LEFT_TO_STAFF: "Its fight ended without saying which of the two won.",
    MatchState.REFUSED: "Its fight could not be made.",
    MatchState.CHANGED: "Its result changed after a later fight had started.",
}
_NEEDS_A_FIGHT = (MatchState.CALLED_OFF, MatchState.TIED, MatchState.LEFT_TO_STAFF, MatchState.REFUSED)
_HOURS_TO_ANSWER = 7 * 24
"""How long a challenge waits before staff see it, where turns have no deadline to go by."""


def tournament_for(actor: Actor, number: int) -> Tournament:
    return readable_row(actor, Tournament.objects.select_related("community__rules"), "tournament", number)


def all_in(community: Community) -> QuerySet[Tournament]:
    return community.tournaments.all()


def open_in(community: Community) -> QuerySet[Tournament]:
    return community.tournaments.filter(stage__in=(Tournament.Stage.SIGN_UP, Tournament.Stage.RUNNING))


def pairing_in(tournament: Tournament, number: int) -> Pairing:
    pairings = tournament.pairings.select_related("first__character", "second__character")
    return row_in(pairings, "match", pk=number)


def entrants_of(tournament: Tournament) -> QuerySet[Entrant]:
    return tournament.entrants.select_related("character__owner", "character__community")


def fights_of(pairing: Pairing) -> QuerySet[Bout]:
    return Bout.objects.filter(leg__pairing=pairing).order_by("pk").defer("head", "position")


def own_fights(actor: Actor, tournament: Tournament) -> QuerySet[Bout]:
    """The actor's challenges and running fights that count in it."""
    fights = Bout.objects.filter(leg__pairing__tournament=tournament, leg__pairing__struck=False)
    open_fights = fights.filter(stage__in=Bout.OPEN_STAGES).defer("head", "position")
    return open_fights.filter(seats__account=actor.account).distinct()


def line_up(tournament: Tournament) -> str:
    """A digest of who has signed up. Like `match_standing`, a page sends it back as `seen`."""
    return digest_of(repr(sorted(tournament.entrants.values_list("character", flat=True))))


def match_standing(pairing: Pairing) -> str:
    """A digest of all that a ruling on the match rests on."""
    fights = list(pairing.legs.values_list("bout", "state"))
    return digest_of(repr((str(pairing.state), pairing.result, pairing.award, fights)))


def _must_be_as_seen(seen: str | None, now: str, change: str) -> None:
    if seen is not None and seen != now:
        raise StaleError(f"{change} since you opened the page, so nothing was done.", "Reload it, and look again.")


@transaction.atomic
def announce(
    actor: Actor, community: Community, name: str, format_: Format, draws: Draws, terms: challenges.Terms
) -> Tournament:
    """Opens it for sign-up. In a round robin a draw always scores, whatever `draws` says."""
    account, faults = actor.must_be(Role.STAFF, community), Faults()
    with faults.gather("name"):
        name = clean(storable(name))
    if format_ == Format.ROUND_ROBIN:
        draws = Draws.SCORE
    elif draws == Draws.SCORE:
        faults.add("In single elimination somebody has to go on after a draw.", "Choose another rule.", ("draws",))
    with faults.gather():
        terms = challenges.checked_terms(actor, community, terms)
    faults.raise_any()
    return community.tournaments.create(creator=account, name=name, format=format_, draws=draws, terms=asdict(terms))


def unfit(tournament: Tournament, character: Character) -> str:
    """Why the character cannot fight in the tournament, or nothing if it can."""
    if character.sheet is None:
        return f"{character.name} has not been approved yet."
    try:
        characters.must_be_fit(character, real=not tournament.terms["spar"])
    except TussleError as error:
        return error.problems[0].cause
    if not tournament.community.members.filter(account=character.owner).exists():
        return f"{character.name} has no player in this community."
    return ""


def may_enter(actor: Actor, tournament: Tournament) -> QuerySet[Character]:
    """Those whom this person could sign up now. Staff are told why another's is unfit when they try it."""
    if tournament.stage != Tournament.Stage.SIGN_UP or not actor.role_in(tournament.community):
        return Character.objects.none()
    others = characters.acted_for(actor, tournament.community).exclude(pk__in=tournament.entrants.values("character"))
    return others.exclude(pk__in=[one.pk for one in characters.owned_by(actor, others) if unfit(tournament, one)])


def _must_speak_for(actor: Actor, tournament: Tournament, character: Character) -> None:
    actor.must_be(Role.PLAYER, tournament.community)
    if character.community != tournament.community:
        raise InputError("Only the characters of this community can take part.", path=("character",))
    actor.must_act_for(character)


@transaction.atomic
def enter(actor: Actor, tournament: Tournament, character: Character) -> None:
    """Signs a character up. After the start, staff can only put back one that withdrew."""
    _must_speak_for(actor, tournament, character)
    tournament = brackets.locked(tournament)
    entrant = tournament.entrants.filter(character=character)
    if reason := unfit(tournament, character):
        raise IllegalActionError(reason, path=("character",))
    if tournament.live and actor.is_staff(tournament.community) and entrant.update(withdrawn=False):
        brackets.mend(tournament)
    elif tournament.stage != Tournament.Stage.SIGN_UP:
        raise IllegalActionError("Sign-up for this tournament has closed.")
    elif not entrant.exists():
        if tournament.entrants.count() >= (most := MOST_ENTRANTS[Format(tournament.format)]):
            raise LimitError(f"This tournament is full: the limit is {most} entrants.")
        tournament.entrants.create(character=character)


@transaction.atomic
def withdraw(actor: Actor, tournament: Tournament, character: Character, seen_stage: str | None = None) -> None:
    """Takes a character out. After the start, it loses by walkover each match whose fight has not started."""
    _must_speak_for(actor, tournament, character)
    tournament = brackets.locked(tournament)
    _must_be_as_seen(seen_stage, tournament.stage, "The tournament has moved on")
    entrant = tournament.entrants.filter(character=character)
    if not entrant.exists():
        raise IllegalActionError(f"{character.name} is not in this tournament.")
    if tournament.stage == Tournament.Stage.SIGN_UP:
        entrant.delete()
    elif tournament.stage == Tournament.Stage.RUNNING:
        entrant.update(withdrawn=True)
        brackets.mend(tournament)
    else:
        raise IllegalActionError("This tournament has ended.")


@transaction.atomic
def start(actor: Actor, tournament: Tournament, order: Sequence[int] | None = None, seen: str | None = None) -> None:
    """Starts it. `order` has the characters' ids, top seed first. Without it the seeds are drawn by lot."""
    actor.must_be(Role.STAFF, tournament.community)
    tournament = brackets.locked(tournament)
    if tournament.stage != Tournament.Stage.SIGN_UP:
        raise StaleError("This tournament has already started, or been called off.")
    _must_be_as_seen(seen, line_up(tournament), "Somebody has signed up or withdrawn")
    entrants = {entrant.character_id: entrant for entrant in entrants_of(tournament)}
    if len(entrants) < 2:
        raise IllegalActionError("A tournament needs at least 2 entrants.")
    if reasons := [reason for entrant in entrants.values() if (reason := unfit(tournament, entrant.character))]:
        raise IllegalActionError(" ".join(reasons), "Withdraw them first.")
    tournament.by_lot = order is None
    if order is None:
        order = secrets.SystemRandom().sample(list(entrants), len(entrants))
    if sorted(order) != sorted(entrants):
        raise StaleError("The seeds must name each entrant once.", "Somebody may have just signed up or withdrawn.")
    for seed, character in enumerate(order, 1):
        entrants[character].seed = seed
        entrants[character].save()
    brackets.mend(tournament)


@transaction.atomic
def call_off(actor: Actor, tournament: Tournament, seen_stage: str | None = None) -> None:
    """Calls it off, with its open challenges. Fights that have started go on, and count for nothing in it."""
    actor.must_be(Role.STAFF, tournament.community)
    tournament = brackets.locked(tournament)
    _must_be_as_seen(seen_stage, tournament.stage, "The tournament has moved on")
    if tournament.stage == Tournament.Stage.OVER:
        raise IllegalActionError("This tournament has ended.")
    for pairing in brackets.pairings_of(tournament):
        brackets.drop_challenge(pairing, f"{tournament.name} was called off")
    tournament.stage = Tournament.Stage.CALLED_OFF
    tournament.save()


def _for_ruling(actor: Actor, pairing: Pairing, seen: str | None) -> Pairing:
    actor.must_be(Role.STAFF, pairing.tournament.community)
    pairing = pairing_in(brackets.locked(pairing.tournament), pairing.pk)
    if pairing.struck or not pairing.tournament.live:
        raise StaleError("This match is no longer part of the tournament.")
    _must_be_as_seen(seen, match_standing(pairing), "This match has moved on")
    return pairing


def awardable(pairing: Pairing) -> list[Result]:
    """The results that staff can give it now. A fight that is under way or disputed has tools of its own."""
    leg = brackets.counting_leg(pairing)
    if leg and leg.fought in (Fought.RUNNING, Fought.DISPUTED):
        stands = pairing.state == MatchState.CHANGED and leg.fought == Fought.RUNNING
        return [pairing.result] if stands and pairing.result is not None else []
    return [*pairing.pair, DRAW, NOBODY] if pairing.tournament.draws == Draws.SCORE else [*pairing.pair, NOBODY]


@transaction.atomic
def award(actor: Actor, pairing: Pairing, result: Result, reason: str, seen: str | None = None) -> None:
    """Decides a match by a staff ruling, such as a walkover."""
    pairing = _for_ruling(actor, pairing, seen)
    if result not in (possible := awardable(pairing)):
        if len(possible) < len(pairing.pair):
            raise IllegalActionError("Its fight is under way or disputed.", "Settle that from the fight's own page.")
        raise InputError("This match cannot end that way.", "Choose one of its two entrants, or neither.", ("winner",))
    pairing.award, pairing.award_basis = result, brackets.basis_of(pairing)
    pairing.award_reason, pairing.awarded_by = reason_text(reason), actor.signed_in().username
    pairing.save()
    brackets.mend(pairing.tournament)


def may_reopen(pairing: Pairing) -> bool:
    return pairing.award is not None or pairing.state in _NEEDS_A_FIGHT


@transaction.atomic
def reopen(actor: Actor, pairing: Pairing, seen: str | None = None) -> None:
    """Takes back an award, or else makes a new fight for a match that is stuck."""
    pairing = _for_ruling(actor, pairing, seen)
    if not may_reopen(pairing):
        raise StaleError("This match needs no new fight.", "Look at it again.")
    if pairing.award is None:
        brackets.make_fight(pairing)
    pairing.award = None
    pairing.save()
    brackets.mend(pairing.tournament)


@transaction.atomic
def overturn(actor: Actor, pairing: Pairing, seen: str | None = None) -> None:
    """Makes the bracket follow a changed result. Later fights that rested on the old one stop counting."""
    pairing = _for_ruling(actor, pairing, seen)
    if pairing.state != MatchState.CHANGED:
        raise StaleError("The bracket already follows this match's result.")
    brackets.mend(pairing.tournament, pairing)


def _unanswered(pairing: Pairing) -> str:
    """Says who has left the match's challenge unanswered for too long, if anyone has."""
    tournament = pairing.tournament
    since = timezone.now() - timedelta(hours=tournament.terms.get("turn_hours") or _HOURS_TO_ANSWER)
    overdue = fights_of(pairing).filter(stage=Bout.Stage.PROPOSED, changed__lt=since, community__paused=False)
    names = list(Seat.objects.filter(bout__in=overdue, accepted=False).values_list("name", flat=True))
    return f"Nobody has accepted its challenge for {either(names)}." if names else ""


def trouble(pairing: Pairing) -> str:
    """Why the match waits for staff, if it does."""
    if pairing.struck or not pairing.tournament.live:
        return ""
    if pairing.state == MatchState.PROPOSED:
        # Nothing tells a tournament that a character has retired or its player has left, so it is asked each time.
        unable = " ".join(unfit(pairing.tournament, one.character) for one in (pairing.first, pairing.second))
        return unable.strip() or _unanswered(pairing)
    return f"{_TROUBLES.get(MatchState(pairing.state), '')} {pairing.refusal}".strip()


def troubles(pairings: QuerySet[Pairing]) -> Iterator[tuple[Pairing, str]]:
    suspects = pairings.filter(struck=False, state__in=(*NEEDS_STAFF, MatchState.PROPOSED))
    for pairing in suspects.select_related("tournament", "first__character__community", "second__character__community"):
        if why := trouble(pairing):
            yield pairing, why


def troubles_for(actor: Actor, tournament: Tournament) -> list[tuple[Pairing, str]]:
    """The matches that wait for staff, with why. Others are shown none."""
    return list(troubles(tournament.pairings.all())) if actor.is_staff(tournament.community) else []
