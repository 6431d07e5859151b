"""Open challenges."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from ninja import Router
from ninja.pagination import paginate
from pydantic import Field

from tussle.errors import under
from tussle.site.core.access import character_for
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.pagination import Pages
from tussle.site.core.api.parameters import Id, PlayerCommunity, VisibleCommunity
from tussle.site.core.api.schemas import Answer, Body, PageLink
from tussle.site.core.pages import address
from tussle.site.fights.forms.bodies import TermsBody
from tussle.site.fights.presenters.answers import TermsAnswer
from tussle.site.models import Bout, OpenChallenge
from tussle.site.open_challenges import presenters, services

router = Router(tags=["Challenges"])
_ALL = "/communities/{slug:slug}/open-challenges"


class OpenChallengeBody(TermsBody):
    character: int
    wanted: str = Field("", description="Whom the challenger hopes for, in words.")


class TakeBody(Body):
    character: int
    digest: str | None = Field(None, description="The one that was read. If it has changed since, this is 409.")


class OpenChallengeAnswer(Answer):
    id: int
    character: int = Field(validation_alias="character_id")
    name: str = Field(validation_alias="character.name")
    wanted: str
    terms: dict[str, Any]
    ends: datetime
    open: bool
    fight: int | None = Field(description="The challenge or fight that has taken it up.")
    digest: str
    block: str = Field(description="To paste on the community's forum.")
    url: PageLink

    resolve_open = staticmethod(services.is_open)
    resolve_digest = staticmethod(services.digest)

    @staticmethod
    def resolve_fight(posted: OpenChallenge) -> int | None:
        return bout.pk if (bout := services.fight_of(posted)) else None

    @staticmethod
    def resolve_block(posted: OpenChallenge, context: dict[str, Any]) -> str:
        return presenters.block_of(posted, address(context["request"], posted))


@router.get(_ALL, response=list[OpenChallengeAnswer])
@paginate(Pages)
def list_open_challenges(request: ApiRequest, community: VisibleCommunity) -> QuerySet[OpenChallenge]:
    """Those that can be taken up now, the newest first."""
    return services.open_in(community)


@router.post(_ALL, response=OpenChallengeAnswer)
def post_open_challenge(request: ApiRequest, community: PlayerCommunity, body: OpenChallengeBody) -> OpenChallenge:
    with under("character"):
        character = character_for(request.actor, body.character)
    return services.post(request.actor, community, character, body.terms(community), body.wanted)


@router.get(f"{_ALL}/{{int:id}}", response=OpenChallengeAnswer)
def read_open_challenge(request: ApiRequest, community: VisibleCommunity, number: Id) -> OpenChallenge:
    return services.numbered(community, number)


@router.post(f"{_ALL}/{{int:id}}/take", response=TermsAnswer)
def take_open_challenge(request: ApiRequest, community: PlayerCommunity, number: Id, body: TakeBody) -> Bout:
    """Makes a challenge that the caller has accepted, and that its challenger accepts or declines."""
    with under("character"):
        character = character_for(request.actor, body.character)
    return services.take(request.actor, services.numbered(community, number), character, body.digest)


@router.post(f"{_ALL}/{{int:id}}/withdraw", response=OpenChallengeAnswer)
def withdraw_open_challenge(request: ApiRequest, community: VisibleCommunity, number: Id) -> OpenChallenge:
    return services.withdraw(request.actor, services.numbered(community, number))
