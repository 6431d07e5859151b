"""Free rolls, and their public lists."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from ninja import Router
from ninja.pagination import paginate
from pydantic import Field

from tussle.errors import InputError
from tussle.language import Roll, plain
from tussle.render.rolls import FailedRoll
from tussle.site.core.access import character_for
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.pagination import Pages
from tussle.site.core.api.parameters import PlayerCommunity, VisibleCommunity
from tussle.site.core.api.schemas import AccountAnswer, Answer, Body, PageLink
from tussle.site.core.pages import address
from tussle.site.models import FreeRoll
from tussle.site.rolls import services as rolls
from tussle.site.rolls.presenters import post_of

router = Router(tags=["Rolls"])


class RollBody(Body):
    formula: str
    label: str = Field(description="What the roll is for.")


class ContestBody(Body):
    stat: str
    first: int = Field(description="A character's id.")
    second: int | None = Field(None, description="The other character's id. Give this or `number`.")
    number: int | None = Field(None, description="A set number to contest.")
    label: str = Field("", description="What the contest is for.")


class DieAnswer(Answer):
    sides: int
    face: int


class RollAnswer(Answer):
    account: AccountAnswer
    number: int = Field(description="Counts this member's rolls in the community.")
    label: str
    formula: str
    total: int | float | None
    failure: str | None = Field(description="Why it has no total, if its formula failed after a die was rolled.")
    winner: str | None = Field(description="Who won, if it is a contest. A contest has no total.")
    dice: list[DieAnswer]
    post: str
    created: datetime
    url: PageLink

    @staticmethod
    def resolve_total(roll: FreeRoll) -> object:
        worked = rolls.worked(roll)
        return plain(worked.total) if isinstance(worked, Roll) else None

    @staticmethod
    def resolve_winner(roll: FreeRoll) -> str | None:
        return roll.contest["winner"] if roll.contest else None

    @staticmethod
    def resolve_failure(roll: FreeRoll) -> str | None:
        worked = rolls.worked(roll)
        return worked.cause if isinstance(worked, FailedRoll) else None

    @staticmethod
    def resolve_dice(roll: FreeRoll) -> Iterable[object]:
        return rolls.worked(roll).dice

    @staticmethod
    def resolve_post(roll: FreeRoll, context: dict[str, Any]) -> str:
        return post_of(roll, address(context["request"], roll))


@router.post("/communities/{slug:slug}/rolls", response=RollAnswer)
def make_roll(request: ApiRequest, community: PlayerCommunity, body: RollBody) -> FreeRoll:
    """A formula that fails is 422. If it had rolled a die by then, it is listed all the same."""
    made = rolls.roll(request.actor, community, body.formula, body.label)
    if isinstance(worked := rolls.worked(made), FailedRoll):
        raise InputError(worked.cause, f"Dice had fallen, so it is listed as your roll {made.number}.", ("formula",))
    return made


@router.post("/communities/{slug:slug}/contests", response=RollAnswer)
def make_contest(request: ApiRequest, community: PlayerCommunity, body: ContestBody) -> FreeRoll:
    """It is listed among the caller's rolls."""
    second = body.number if body.second is None else character_for(request.actor, body.second)
    if second is None or None not in (body.second, body.number):
        raise InputError("Give either second or number.", path=("second",))
    return rolls.contest(
        request.actor, community, character_for(request.actor, body.first), second, body.stat, body.label
    )


@router.get("/communities/{slug:slug}/rolls", response=list[RollAnswer])
@paginate(Pages)
def list_rolls(request: ApiRequest, community: VisibleCommunity, account: int | None = None) -> QuerySet[FreeRoll]:
    """The newest first."""
    return rolls.rolls_in(community, account)


@router.get("/communities/{slug:slug}/rolls/{int:account}/{int:number}", response=RollAnswer)
def read_roll(request: ApiRequest, community: VisibleCommunity, account: int, number: int) -> FreeRoll:
    return rolls.roll_at(community, account, number)
