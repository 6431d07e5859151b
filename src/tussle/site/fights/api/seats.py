"""One fighter's place in a fight: its moves, its posts and its clock."""

from typing import Annotated, Any

from ninja import Router
from pydantic import BaseModel, Field

from tussle.engine import Choice, write_action
from tussle.site.core.access import seat_for
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.parameters import ID, PlayableSeat, VisibleSeat, found_by
from tussle.site.core.api.schemas import Body
from tussle.site.core.pages import address
from tussle.site.fights.presenters.answers import PostsAnswer, SeatAnswer, SelfPlayedAnswer
from tussle.site.fights.services import acting, clocks, records, tags
from tussle.site.models import Seat

router = Router(tags=["Seats"])
ExtendableSeat = Annotated[Seat, found_by(seat_for, clocks.must_be_able_to_extend), ID]


class ClaimChoiceAnswer(BaseModel):
    name: str
    label: str
    about: str
    type: str
    of: list[str] = Field(description="The values to choose from, if it has a fixed set.")
    refusal: str | None
    targets: list[str]


class ChoiceAnswer(BaseModel):
    move: str
    label: str = Field(description="What players read for it.")
    about: str
    timing: str = Field(description="`turn` (it ends the turn), `free`, `answer` or `any time`.")
    refusal: str | None = Field(description="Why it cannot be played now. Null for a legal move.")
    targets: list[str]
    claims: list[ClaimChoiceAnswer]


class ChoicesAnswer(BaseModel):
    step: int
    choices: list[ChoiceAnswer]
    words_needed: int = Field(description="How many more words its turn must have.")
    words_left: int | None = Field(description="How many more it may have. Null for no maximum.")
    picked: list[dict[str, Any]] = Field(description="The secret picks that you made for it, and that still wait.")


class ClosingBody(Body):
    text: str = Field(min_length=1)


class SeatTagBody(Body):
    forum_tag: str = Field(description="Such as `@river`. Empty for none.")


class SeatTagAnswer(BaseModel):
    forum_tag: str


class ExtendBody(Body):
    hours: int


def _choice_answer(choice: Choice) -> ChoiceAnswer:
    claims = [ClaimChoiceAnswer.model_validate(vars(claim)) for claim in choice.claims if not claim.hidden]
    return ChoiceAnswer.model_validate(vars(choice) | {"claims": claims})


@router.get("/seats/{int:id}", response=SeatAnswer)
def read_seat(request: ApiRequest, seat: VisibleSeat) -> Seat:
    return seat


@router.get("/seats/{int:id}/choices", response=ChoicesAnswer)
def read_choices(request: ApiRequest, seat: PlayableSeat) -> ChoicesAnswer:
    """Every move that the fighter has, with its refusal if it cannot be played now."""
    view = records.view_of(seat, request.actor)
    offered, picked = list(map(_choice_answer, view.choices)), list(map(write_action, view.picked))
    return ChoicesAnswer(
        step=seat.bout.step, choices=offered, words_needed=view.words_needed, words_left=view.words_left, picked=picked
    )


@router.get("/seats/{int:id}/posts", response=PostsAnswer)
def read_seat_posts(request: ApiRequest, seat: PlayableSeat) -> PostsAnswer:
    """The posts of its last finished turn and of its turns since then that played themselves, and its closing."""
    view = records.view_of(seat)
    writer = records.writer_of(seat.bout, address(request, seat.bout), reader=request.actor)
    self_played = [SelfPlayedAnswer(by=seat.name, post=block) for block in view.self_played(writer)]
    return PostsAnswer(post=view.post(writer), self_played=self_played, closing=view.closing_post(writer))


@router.post("/seats/{int:id}/posted", response=SeatAnswer)
def mark_posted(request: ApiRequest, seat: VisibleSeat) -> Seat:
    """The turn is on the forum, so the next clock starts."""
    clocks.mark_posted(request.actor, seat)
    return seat_for(request.actor, seat.pk)


@router.post("/seats/{int:id}/closing", response=SeatAnswer)
def write_closing(request: ApiRequest, seat: PlayableSeat, body: ClosingBody) -> Seat:
    """A fighter's last words, once it has fallen or the fight is over."""
    acting.write_closing(request.actor, seat, body.text)
    return seat_for(request.actor, seat.pk)


@router.post("/seats/{int:id}/extend", response=SeatAnswer)
def extend_deadline(request: ApiRequest, seat: ExtendableSeat, body: ExtendBody) -> Seat:
    """Staff give more time, and so may a player on another side."""
    clocks.extend(request.actor, seat, body.hours)
    return seat_for(request.actor, seat.pk)


@router.put("/seats/{int:id}/tag", response=SeatTagAnswer)
def set_seat_tag(request: ApiRequest, seat: PlayableSeat, body: SeatTagBody) -> SeatTagAnswer:
    """The forum tag of its player. Where that is a member, it is hers in all her fights."""
    tags.tag_seat(request.actor, seat, body.forum_tag)
    return SeatTagAnswer(forum_tag=tags.tags_of(seat.bout)[seat.name])
