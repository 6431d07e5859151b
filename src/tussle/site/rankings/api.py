"""Rankings, seasons, and a character's record in full."""

from datetime import date, datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from ninja import Router
from ninja.pagination import paginate
from ninja.params.functions import Query
from pydantic import BaseModel, Field

from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.pagination import Whole
from tussle.site.core.api.parameters import AdminCommunity, VisibleCharacter, VisibleCommunity
from tussle.site.core.api.schemas import Answer, Body, Link
from tussle.site.core.pages import address
from tussle.site.models import Character, Season
from tussle.site.rankings.presenters.blocks import rankings_block
from tussle.site.rankings.services import rankings, seasons
from tussle.site.rankings.services.careers import Career

router = Router(tags=["Rankings"])
_PERIODS = "A month such as `2027-01`, `month`, `last month`, `season`, or a season's name or `period`. Else all time."
PeriodName = Annotated[str, Query(description=_PERIODS)]


class NamedAnswer(Answer):
    id: int
    name: str
    url: Link


class RivalAnswer(NamedAnswer):
    wins: int
    losses: int
    draws: int


class RankedAnswer(RivalAnswer):
    place: int = Field(description="Those with the same rating share one.")
    rating: int


class VictimAnswer(NamedAnswer):
    what: str = Field(description="The outcome's name, `Stolen` or `Rescued`.")
    request: int


class FullRecordAnswer(Answer):
    wins: int
    losses: int
    draws: int
    place: int | None
    rating: int | None
    head_to_head: list[RivalAnswer] = Field(description="This character's record against each of these.")
    titles: list[NamedAnswer] = Field(description="The tournaments that it has won.")
    victims: list[VictimAnswer]


class RankingsBlockAnswer(BaseModel):
    block: str


class SeasonAnswer(Answer):
    id: int
    name: str
    period: str
    started: datetime
    ended: datetime | None


class SeasonBody(Body):
    name: str
    since: Annotated[date, Field(strict=False)] | None = Field(None, description="An earlier day to count fights from.")


def _named(character: Character) -> dict[str, Any]:
    return {"id": character.pk, "name": character.name, "url": character.get_absolute_url()}


@router.get("/communities/{slug:slug}/rankings", response=list[RankedAnswer])
def list_rankings(request: ApiRequest, community: VisibleCommunity, period: PeriodName = "") -> list[dict[str, Any]]:
    """A plain list, the best first, of everyone who has a fight that counts."""
    placed = rankings.with_places(rankings.best_first(community, rankings.period_named(community, period)))
    return [_named(one.character) | one.record._asdict() | {"place": n, "rating": one.rating} for n, one in placed]


@router.get("/communities/{slug:slug}/rankings/block", response=RankingsBlockAnswer)
def read_rankings_block(
    request: ApiRequest, community: VisibleCommunity, period: PeriodName = ""
) -> RankingsBlockAnswer:
    """The top of the rankings, to paste on the forum."""
    named = rankings.period_named(community, period)
    link = address(request, rankings.path_of(community, named))
    return RankingsBlockAnswer(block=rankings_block(community, named, link))


@router.get("/characters/{int:id}/record", response=FullRecordAnswer)
def read_character_record(request: ApiRequest, character: VisibleCharacter) -> dict[str, Any]:
    career = Career(character)
    place, rating = career.rank or (None, None)
    return career.record._asdict() | {
        "place": place,
        "rating": rating,
        "head_to_head": [_named(rival) | record._asdict() for rival, record in career.rivals],
        "titles": [{"id": one.pk, "name": one.name, "url": one.get_absolute_url()} for one in career.titles],
        "victims": [_named(one.character) | {"what": what, "request": one.pk} for what, one in career.victims],
    }


@router.get("/communities/{slug:slug}/seasons", response=list[SeasonAnswer])
@paginate(Whole)
def list_seasons(request: ApiRequest, community: VisibleCommunity) -> QuerySet[Season]:
    """The newest first."""
    return seasons.newest_first(community)


@router.post("/communities/{slug:slug}/seasons", response=SeasonAnswer)
def start_season(request: ApiRequest, community: AdminCommunity, body: SeasonBody) -> Season:
    """The season before it ends where this one starts."""
    return seasons.start(request.actor, community, body.name, body.since)


@router.post("/communities/{slug:slug}/seasons/{int:season}/end", response=SeasonAnswer)
def end_season(request: ApiRequest, community: AdminCommunity, season: int) -> Season:
    return seasons.end(request.actor, community, season)


@router.delete("/communities/{slug:slug}/seasons/{int:season}", response={204: None})
def delete_season(request: ApiRequest, community: AdminCommunity, season: int) -> None:
    seasons.delete(request.actor, community, season)
