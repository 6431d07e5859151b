"""Tournaments, their entrants and their matches."""

from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from ninja import Router
from ninja.pagination import paginate
from pydantic import BaseModel, Field

from tussle.campaign import DRAW, NOBODY, Draws, Format, Match
from tussle.errors import InputError
from tussle.site.core.access import character_for, must_be_member_for, must_be_staff_for
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.pagination import Pages
from tussle.site.core.api.parameters import ID, Id, StaffCommunity, VisibleCommunity, found_by
from tussle.site.core.api.schemas import Answer, Body, PageLink, ReasonBody
from tussle.site.core.pages import address
from tussle.site.fights.forms.bodies import TermsBody
from tussle.site.models import Pairing, Tournament
from tussle.site.tournaments.presenters import post_of
from tussle.site.tournaments.services import brackets, tournaments
from tussle.site.tournaments.services.tournaments import pairing_in, tournament_for

router = Router(tags=["Tournaments"])
VisibleTournament = Annotated[Tournament, found_by(tournament_for), ID]
PlayerTournament = Annotated[Tournament, found_by(tournament_for, must_be_member_for), ID]
StaffTournament = Annotated[Tournament, found_by(tournament_for, must_be_staff_for), ID]


class TournamentBody(TermsBody):
    name: str
    format: Literal["single elimination", "round robin"] = "single elimination"
    draws: Literal["fight again", "higher seed", "staff decide", "score"] = Field(
        "fight again", description="In a round robin it is always `score`."
    )


class EntrantBody(Body):
    character: int


class SeedingBody(Body):
    order: list[int] | None = Field(None, description="Every entrant's character id, top seed first. Else by lot.")


class AwardBody(ReasonBody):
    winner: int | None = Field(description="A character's id, or null if both lose or it is a draw.")
    draw: bool = Field(False, description="Only in a round robin.")


class TournamentSummaryAnswer(Answer):
    id: int
    name: str
    format: str
    draws: str
    stage: str = Field(description="`sign-up`, `running`, `over` or `called off`.")
    url: PageLink


class EntrantAnswer(BaseModel):
    character: int
    name: str
    seed: int | None
    withdrawn: bool


class MatchAnswer(BaseModel):
    number: int
    round: int
    fed_by: list[int] = Field(description="The numbers of the matches whose winners meet in it.")
    seeds: list[int | None] = Field(description="Null where it is not known yet, and 0 for a bye.")
    result: int | None = Field(description="The winner's seed, 0 if both lose, -1 for a draw, or null so far.")
    id: int | None = Field(default=None, description="For its routes. Null unless it has two entrants.")
    state: str | None = None
    trouble: str = Field(default="", description="Why it waits for staff, if it does.")
    reason: str = Field(default="", description="The reason for an award.")
    fights: list[int] = Field(default=[])


class TableRowAnswer(BaseModel):
    seed: int
    won: int
    drawn: int
    lost: int
    points: int
    tie_break: str = Field(description="What puts it above the next row, if they are level on points.")


class TournamentAnswer(TournamentSummaryAnswer):
    community: str
    terms: dict[str, Any]
    entrants: list[EntrantAnswer]
    matches: list[MatchAnswer] = Field(default=[])
    table: list[TableRowAnswer] = Field(default=[], description="Only in a round robin.")
    winner: str | None = None
    post: str = Field(default="", description="The call for entrants, or the bracket, in the community's markup.")


def _match(match: Match, pairing: Pairing | None) -> MatchAnswer:
    seeds, fed_by = [match.first, match.second], list(match.fed_by)
    answer = MatchAnswer(number=match.number, round=match.round, fed_by=fed_by, seeds=seeds, result=match.result)
    if pairing:
        answer.id, answer.state, answer.trouble = pairing.pk, pairing.state, tournaments.trouble(pairing)
        answer.reason = "" if pairing.award is None else pairing.award_reason
        answer.fights = brackets.fight_ids(pairing)
    return answer


def _answer(request: ApiRequest, number: int) -> TournamentAnswer:
    one = tournament_for(request.actor, number)
    entrants = [
        EntrantAnswer(character=e.character_id, name=e.character.name, seed=e.seed or None, withdrawn=e.withdrawn)
        for e in tournaments.entrants_of(one)
    ]
    answer = TournamentAnswer(
        **dict(TournamentSummaryAnswer.from_orm(one)), community=one.community.slug, terms=one.terms, entrants=entrants
    )
    bracket = brackets.bracket_of(one)
    answer.post = post_of(one, bracket, address(request, one))
    if bracket:
        pairings = {pairing.number: pairing for pairing in brackets.pairings_of(one)}
        answer.matches = [_match(match, pairings.get(match.number)) for match in bracket.matches]
        answer.table = [TableRowAnswer.model_validate(row, from_attributes=True) for row in bracket.table]
        answer.winner = bracket.champion or None
    return answer


@router.get("/communities/{slug:slug}/tournaments", response=list[TournamentSummaryAnswer])
@paginate(Pages)
def list_tournaments(request: ApiRequest, community: VisibleCommunity) -> QuerySet[Tournament]:
    """The newest first."""
    return tournaments.all_in(community)


@router.post("/communities/{slug:slug}/tournaments", response=TournamentAnswer)
def open_tournament(request: ApiRequest, community: StaffCommunity, body: TournamentBody) -> TournamentAnswer:
    """Opens it for sign-up. The terms are those of each of its fights."""
    format_, draws = Format(body.format), Draws(body.draws)
    made = tournaments.announce(request.actor, community, body.name, format_, draws, body.terms(community))
    return _answer(request, made.pk)


@router.get("/tournaments/{int:id}", response=TournamentAnswer)
def read_tournament(request: ApiRequest, number: Id) -> TournamentAnswer:
    return _answer(request, number)


@router.post("/tournaments/{int:id}/enter", response=TournamentAnswer)
def enter_tournament(request: ApiRequest, tournament: PlayerTournament, body: EntrantBody) -> TournamentAnswer:
    """After the start, staff can only put back an entrant that withdrew."""
    tournaments.enter(request.actor, tournament, character_for(request.actor, body.character))
    return _answer(request, tournament.pk)


@router.post("/tournaments/{int:id}/withdraw", response=TournamentAnswer)
def withdraw_from_tournament(request: ApiRequest, tournament: PlayerTournament, body: EntrantBody) -> TournamentAnswer:
    """After the start, it loses by walkover each match whose fight has not started."""
    tournaments.withdraw(request.actor, tournament, character_for(request.actor, body.character))
    return _answer(request, tournament.pk)


@router.post("/tournaments/{int:id}/start", response=TournamentAnswer)
def start_tournament(request: ApiRequest, tournament: StaffTournament, body: SeedingBody) -> TournamentAnswer:
    tournaments.start(request.actor, tournament, body.order)
    return _answer(request, tournament.pk)


@router.post("/tournaments/{int:id}/call-off", response=TournamentAnswer)
def call_off_tournament(request: ApiRequest, tournament: VisibleTournament) -> TournamentAnswer:
    tournaments.call_off(request.actor, tournament)
    return _answer(request, tournament.pk)


@router.post("/tournaments/{int:id}/matches/{int:match}/award", response=TournamentAnswer)
def award_match(request: ApiRequest, tournament: StaffTournament, match: int, body: AwardBody) -> TournamentAnswer:
    """A walkover, or any other decision by staff."""
    pairing = pairing_in(tournament, match)
    results: dict[int | None, int] = {None: DRAW if body.draw else NOBODY}
    if not body.draw:
        results |= {entrant.character_id: entrant.seed for entrant in (pairing.first, pairing.second)}
    if body.winner not in results:
        cause = "A draw has no winner." if body.draw else "This character is not in the match."
        raise InputError(cause, path=("winner",))
    tournaments.award(request.actor, pairing, results[body.winner], body.reason)
    return _answer(request, tournament.pk)


@router.post("/tournaments/{int:id}/matches/{int:match}/reopen", response=TournamentAnswer)
def reopen_match(request: ApiRequest, tournament: VisibleTournament, match: int) -> TournamentAnswer:
    """Takes back an award, or else makes a new fight for a match that is stuck."""
    tournaments.reopen(request.actor, pairing_in(tournament, match))
    return _answer(request, tournament.pk)


@router.post("/tournaments/{int:id}/matches/{int:match}/overturn", response=TournamentAnswer)
def overturn_match(request: ApiRequest, tournament: VisibleTournament, match: int) -> TournamentAnswer:
    """Follows a result that changed after a later fight had started. Such fights stop counting."""
    tournaments.overturn(request.actor, pairing_in(tournament, match))
    return _answer(request, tournament.pk)
