"""Starting a fight at once, playing it, and reading it."""

from typing import Any, Literal

from django.db.models import QuerySet
from ninja import Router
from ninja.pagination import paginate
from pydantic import BaseModel, ConfigDict, Field

from tussle.site.communities.services import fight_search
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.pagination import Pages
from tussle.site.core.api.parameters import PlayableBout, StaffCommunity, VisibleBout, VisibleCommunity
from tussle.site.core.pages import address
from tussle.site.fights.forms.bodies import DiceBody, MoveBody, QuickFightBody, StepBody
from tussle.site.fights.presenters.announcements import announcements
from tussle.site.fights.presenters.answers import (
    FightAnswer,
    PostsAnswer,
    SelfPlayedAnswer,
    SummaryAnswer,
    TermsAnswer,
    fight_answer,
    fight_now,
)
from tussle.site.fights.services import acting, records, seats, starting
from tussle.site.models import Bout

router = Router(tags=["Fights"])


class FightBody(DiceBody, QuickFightBody):
    pass


class ActionBody(StepBody, MoveBody):
    text: str | None = Field(None, description="The prose. A turn without any is logged as written elsewhere.")
    paste: str | None = Field(None, description="In place of `text`: prose that is only counted, and not kept.")


class AnnouncementsAnswer(BaseModel):
    challenge: str | None = Field(description="While it waits to be accepted.")
    draw: str | None = Field(description="If the fight ended in an agreed draw.")
    rewards: str | None = Field(description="Those that are approved.")


class RecordAnswer(BaseModel):
    """What `tussle verify` reads. Each die in an entry is like `{"sides": 8, "face": 2}`."""

    model_config = ConfigDict(extra="allow")

    kind: str
    format: int
    rulebook: dict[str, str]
    fighters: list[dict[str, Any]]
    chain: dict[str, Any] | None
    entries: list[dict[str, Any]]
    result: dict[str, Any]


@router.post("/communities/{slug:slug}/fights", response=FightAnswer)
def make_fight(request: ApiRequest, community: StaffCommunity, body: FightBody) -> FightAnswer:
    """Staff enter the sheets, and the fight starts at once. Its server dice are host-seeded."""
    faces, terms = body.faces(body.dice_entered), body.terms(community)
    return fight_now(starting.start_quick_fight(request.actor, community, body.fighters, terms, body.runners(), faces))


@router.get("/communities/{slug:slug}/fights", response=list[SummaryAnswer])
@paginate(Pages)
def list_fights(
    request: ApiRequest,
    community: VisibleCommunity,
    stage: Literal["proposed", "called off", "running", "over"] | None = None,
    find: str = "",
    spar: bool | None = None,
    board: str = "",
    character: int | None = None,
    against: int | None = None,
) -> QuerySet[Bout]:
    """The newest first. `find` is part of a fighter's or player's name. `character` and `against` are ids in it."""
    return fight_search.newest_first(community, fight_search.FightSearch(find, stage, spar, board, character, against))


@router.get("/fights/{int:id}", response=FightAnswer)
def read_fight(request: ApiRequest, bout: VisibleBout) -> FightAnswer:
    """How it stands. A fight that has not started has only its terms."""
    return fight_now(bout)


@router.post("/fights/{int:id}/actions", response=FightAnswer)
def take_action(request: ApiRequest, bout: PlayableBout, body: ActionBody) -> FightAnswer:
    """A repeat of the action taken at `step` gets its first answer. Another action at an old step is 409."""
    faces = body.faces(bout.dice_entered)
    action = seats.with_paste(body.as_action(body.text), body.paste or "")
    return fight_answer(bout, acting.act(request.actor, bout, body.step, action, faces, exact=True))


@router.get("/fights/{int:id}/record", response=RecordAnswer)
def read_record(request: ApiRequest, bout: VisibleBout) -> RecordAnswer:
    return RecordAnswer(**records.record_of(bout))


@router.get("/fights/{int:id}/terms", response=TermsAnswer)
def read_terms(request: ApiRequest, bout: VisibleBout) -> Bout:
    """Its stage, terms, seats and deadlines."""
    return bout


@router.get("/fights/{int:id}/posts", response=PostsAnswer)
def read_posts(request: ApiRequest, bout: VisibleBout, first: int, last: int | None = None) -> PostsAnswer:
    """The post to paste for the step `first`, or for the steps from there to `last`."""
    turn = records.entries_to_post(bout, first, first if last is None else last)
    writer = records.writer_of(bout, address(request, bout), reader=request.actor)
    self_played = [SelfPlayedAnswer(by=owner, post=block) for owner, block in writer.self_played_posts(turn)]
    return PostsAnswer(post=writer.post(turn), self_played=self_played)


@router.get("/fights/{int:id}/announcements", response=AnnouncementsAnswer)
def read_announcements(request: ApiRequest, bout: VisibleBout) -> AnnouncementsAnswer:
    """The blocks to paste that are no turn's."""
    return AnnouncementsAnswer(**announcements(bout, address(request, bout)))
