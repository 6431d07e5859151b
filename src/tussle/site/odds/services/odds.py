"""Odds and advice are asked for here, and worked out as jobs. No job is given a fight's dice."""

from collections.abc import Mapping, Sequence
from typing import Any

from tussle.engine import set_up, write_setup
from tussle.errors import IllegalActionError, InputError
from tussle.match import save_fight
from tussle.odds.play import Play, has_bonuses
from tussle.practice import twin_of
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, storable_id
from tussle.site.core.errors import ForbiddenError, NotFoundError
from tussle.site.fights.services import records
from tussle.site.fights.services.starting import sheet_of
from tussle.site.models import Bout, Character, Community, Job, Role, Rules, Seat
from tussle.site.odds.services.questions import Kind, ask, rules_of

MATCHUP, CHALLENGE, ADVICE = Kind("matchup", 30), Kind("challenge odds", 7), Kind("advice", 1)
BEST_PLAY = Play(best=True)


def play_of(job: Job) -> Play:
    """What a job assumes. One that names nothing was asked when all odds were those of tactics."""
    return Play(**job.payload.get("play", {}))


def _ask(actor: Actor, kind: Kind, community: Community, rules: Rules, payload: Mapping[str, Any], play: Play) -> Job:
    assumed = {"best": play.best, "claims": play.claims and has_bonuses(rules.rulebook)}
    return ask(actor, kind, community, rules, {**payload, "play": assumed})


def matchup_of_sheets(
    actor: Actor,
    community: Community,
    fighters: Sequence[object],
    options: Mapping[str, object] | None = None,
    rounds: int | None = None,
    turns: int | None = None,
    play: Play = BEST_PLAY,
) -> Job:
    """Asks for the odds of a fight. The result has `outcomes`, each a label, a chance and its text, and `remarks`."""
    actor.must_be(Role.PLAYER, community)
    setup, sheets = set_up(community.rulebook, fighters, community.options | dict(options or {}), rounds, turns)
    payload = {"terms": write_setup(setup), "fighters": [sheet.as_written() for sheet in sheets]}
    return _ask(actor, MATCHUP, community, community.rules, payload, play)


def sheets_of(pair: Sequence[Character]) -> list[dict[str, object]]:
    """Two characters' sheets as they would fight now. A character may meet itself, to compare two tactics."""
    characters.must_be_approved_in(pair[0].community, pair)
    for one in pair:
        if not one.active:
            raise InputError(f"{one.name} cannot fight: it is {one.life}.")
    first, second = map(characters.fighting_sheet, pair)
    return [first, twin_of(second) if pair[0] == pair[1] else second]


def matchup(actor: Actor, challenger: Character, defender: Character) -> Job:
    return matchup_of_sheets(actor, challenger.community, sheets_of([challenger, defender]))


def matchup_with(actor: Actor, community: Community, number: int, play: Play) -> Job:
    """Asks an earlier question again, for other play."""
    earlier = matchup_at(actor, community, number)
    return _ask(actor, MATCHUP, community, rules_of(earlier), earlier.payload, play)


def matchup_at(actor: Actor, community: Community, number: int) -> Job:
    actor.must_be(Role.PLAYER, community)
    if job := community.jobs.filter(kind=MATCHUP.name, pk=storable_id(number)).first():
        return job
    raise NotFoundError("matchup")


def may_see_odds(actor: Actor, bout: Bout) -> bool:
    proposed = bout.community.challenge_odds and bout.stage == Bout.Stage.PROPOSED and not bout.boss_event
    return proposed and any(map(actor.may_play, bout.seats.all()))


def on_challenge(actor: Actor, bout: Bout, play: Play = BEST_PLAY) -> Job:
    if not may_see_odds(actor, bout):
        raise ForbiddenError("Odds are shown to those in an open challenge, where their community has turned that on.")
    payload = {"terms": bout.terms, "fighters": [sheet_of(seat) for seat in bout.seats.select_related("character")]}
    return _ask(actor, CHALLENGE, bout.community, bout.rules, payload, play)


def advice(actor: Actor, seat: Seat, play: Play = BEST_PLAY) -> Job:
    """Asks for advice. The result has `remarks` and `moves`, best first, each with `move`, `chance`, `text`, `does`."""
    actor.must_play(seat)
    bout = seat.bout
    if not bout.community.advice:
        raise ForbiddenError(f"{bout.community.name} has not turned advice on.")
    if not seat.waiting:
        raise IllegalActionError(f"The fight is not waiting for {seat.name}.")
    known = records.view_of(seat, actor).known  # Of the secret picks, it holds only those that she made.
    barred = [[*aim, why] for aim, why in known.barred.items()]
    asked = {"position": save_fight(known), "fighter": seat.name, "barred": barred}
    return _ask(actor, ADVICE, bout.community, bout.rules, asked, play)
