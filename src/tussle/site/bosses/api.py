"""The bestiary, and boss events."""

from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.urls import reverse
from ninja import Router
from ninja.pagination import paginate
from pydantic import BaseModel, Field

from tussle.site.bosses.presenters import post_of
from tussle.site.bosses.services import bestiary, events
from tussle.site.characters.services import characters
from tussle.site.core.access import character_for
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.pagination import Pages
from tussle.site.core.api.parameters import ID, StaffCommunity, found_by
from tussle.site.core.api.schemas import Answer, Body
from tussle.site.core.pages import address
from tussle.site.fights.forms.bodies import DiceBody, TermsBody
from tussle.site.fights.presenters.answers import SeatAnswer, TermsAnswer
from tussle.site.fights.services.seats import seats_of
from tussle.site.models import Beast, Bout, Seat

router = Router(tags=["Bosses"])
StaffBeast = Annotated[Beast, found_by(bestiary.beast_for), ID]
VisibleEvent = Annotated[Bout, found_by(events.event_for), ID]
PlayerEvent = Annotated[
    Bout, found_by(events.event_for, lambda actor, bout: characters.acted_for(actor, bout.community)), ID
]


class BeastBody(Body):
    sheet: dict[str, Any] = Field(description="Keyed as in a script. It may have a `tactic`.")
    run_by: Literal["staff", "answers", "tactic", "easy", "fair", "best"] = "answers"


class BossEventBody(TermsBody):
    beast: int = Field(description="The id of one of the bestiary.")


class HunterBody(Body):
    character: int


class JoinBody(HunterBody, DiceBody):
    pass


class BeastAnswer(Answer):
    id: int
    name: str
    sheet: dict[str, Any]
    run_by: str


class HunterAnswer(BaseModel):
    name: str
    seat: int
    character: int | None
    damage: int = Field(description="What it has dealt to the boss, after corrections and without overkill.")


class HuntAnswer(BaseModel):
    boss: str
    open: bool = Field(description="A character can still join.")
    hunters: list[HunterAnswer] = Field(description="The most damage first.")
    post: str = Field(description="The announcement, in the community's markup.")


@router.get("/communities/{slug:slug}/bestiary", response=list[BeastAnswer])
@paginate(Pages)
def list_beasts(request: ApiRequest, community: StaffCommunity) -> QuerySet[Beast]:
    return bestiary.beasts(request.actor, community)


@router.post("/communities/{slug:slug}/bestiary", response=BeastAnswer)
def add_beast(request: ApiRequest, community: StaffCommunity, body: BeastBody) -> Beast:
    return bestiary.save(request.actor, community, body.sheet, body.run_by)


@router.put("/beasts/{int:id}", response=BeastAnswer)
def change_beast(request: ApiRequest, beast: StaffBeast, body: BeastBody) -> Beast:
    """Fights keep the sheet that they took."""
    return bestiary.save(request.actor, beast.community, body.sheet, body.run_by, beast)


@router.delete("/beasts/{int:id}", response={204: None})
def delete_beast(request: ApiRequest, beast: StaffBeast) -> None:
    bestiary.delete(request.actor, beast)


@router.post("/communities/{slug:slug}/boss-events", response=TermsAnswer)
def open_boss_event(request: ApiRequest, community: StaffCommunity, body: BossEventBody) -> Bout:
    """It is a fight, which waits until staff start it. Its hunters always act in any order."""
    beast = bestiary.beast_for(request.actor, body.beast, community)
    return events.announce(request.actor, beast, body.terms(community))


@router.get("/fights/{int:id}/hunt", response=HuntAnswer)
def read_hunt(request: ApiRequest, bout: VisibleEvent) -> HuntAnswer:
    hunters = events.hunters(bout, seats := seats_of(bout))
    return HuntAnswer(
        boss=seats[0].name,
        open=not events.why_closed(bout),
        hunters=[HunterAnswer(name=one.name, seat=one.pk, character=one.character_id, damage=n) for one, n in hunters],
        post=post_of(bout, seats[0], hunters, address(request, reverse("boss-event", args=[bout.pk]))),
    )


@router.post("/fights/{int:id}/join", response=SeatAnswer)
def join_hunt(request: ApiRequest, bout: PlayerEvent, body: JoinBody) -> Seat:
    """A repeat gives the same seat. In a round that is under way, the hunter enters when it ends."""
    character = character_for(request.actor, body.character)
    return events.join(request.actor, bout, character, body.faces(bout.dice_entered))


@router.post("/fights/{int:id}/leave", response=HuntAnswer)
def leave_hunt(request: ApiRequest, bout: PlayerEvent, body: HunterBody) -> HuntAnswer:
    """Only before the start."""
    events.leave(request.actor, bout, character_for(request.actor, body.character))
    return read_hunt(request, bout)
