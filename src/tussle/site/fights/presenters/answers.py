"""Fights and seats as the API answers them."""

import operator
from collections.abc import Iterable
from datetime import datetime
from operator import not_
from typing import Any

from pydantic import BaseModel, Field

from tussle.engine import Entry, result_of
from tussle.render.narration import Remark, lay_out
from tussle.site.core.api.schemas import AccountAnswer, Answer, PageLink, TextOrNull
from tussle.site.fights.services import records
from tussle.site.fights.services.clocks import back_at
from tussle.site.fights.services.seats import seats_of
from tussle.site.fights.services.starting import sheet_of
from tussle.site.models import Bout, Seat


class FighterAnswer(BaseModel):
    state: str = Field(description="`standing`, `out`, `dead` or `yielded`.")
    pools: dict[str, int | float]
    effects: list[str]
    summoner: str | None = Field(default=None, exclude_if=operator.not_, description="Only for a summon.")


class SideAnswer(BaseModel):
    fighters: list[str]
    pools: dict[str, int | float]


class ResultAnswer(BaseModel):
    over: bool
    winners: list[str]
    next: str | None = Field(description="Who must act or answer.")
    fighters: dict[str, FighterAnswer]
    sides: dict[str, SideAnswer] = Field(
        default={}, exclude_if=operator.not_, description="Only where sides have pools."
    )
    waiting_for: list[str] = Field(description="Everyone who may act now.")
    to_mark: list[str] = Field(
        default=[], exclude_if=not_, description="Whose marks it waits for. It is left out if there are none."
    )
    round: int
    ended: str | None = Field(description="How it ended.")


class FightAnswer(ResultAnswer):
    id: int
    step: int


def fight_answer(bout: Bout, entry: Entry) -> FightAnswer:
    """How the fight stood at that entry. Nothing in it can change later, so a repeat gets the same answer."""
    return FightAnswer(**result_of(entry.status), id=bout.pk, step=entry.step)


def fight_now(bout: Bout) -> FightAnswer:
    return fight_answer(bout, records.last_entry(bout))


class SeatAnswer(Answer):
    id: int
    fight: int = Field(validation_alias="bout_id")
    name: str
    sheet: dict[str, Any]
    character: int | None = Field(validation_alias="character_id")
    summoner: int | None = Field(validation_alias="summoner_id", description="For a summon, the seat that called it.")
    account: AccountAnswer | None
    run_by: str
    accepted: bool
    waiting: bool = Field(description="It must act or answer.")
    thinking_since: datetime | None = Field(description="The computer runs it, and is choosing its move.")
    must_post: bool = Field(description="Its last turn is not yet marked as posted on the forum.")
    due: datetime | None = Field(description="While the fight is paused, this has yet to be moved on.")
    late: bool
    last_chance: datetime | None = Field(description="When the rule for late turns acts, once it has reminded.")
    away_until: datetime | None
    closing_prose: str

    @staticmethod
    def resolve_away_until(seat: Seat) -> datetime | None:
        return back_at(seat.bout, seat)

    @staticmethod
    def resolve_sheet(seat: Seat) -> dict[str, Any]:
        # A character's sheet is frozen only when the fight starts.
        return sheet_of(seat)


class SummaryAnswer(Answer):
    id: int
    title: str
    stage: str = Field(description="`proposed`, `called off`, `running` or `over`.")
    outcome: str
    step: int | None = Field(description="Null until it starts.")
    changed: datetime
    url: PageLink

    @staticmethod
    def resolve_step(bout: Bout) -> int | None:
        return bout.step if bout.step >= 0 else None


class TermsAnswer(SummaryAnswer):
    community: str = Field(validation_alias="community.slug")
    rulebook: str = Field(validation_alias="rulebook.name")
    options: dict[str, Any] = Field(validation_alias="terms.options")
    rounds: int | None = Field(validation_alias="terms.rounds")
    turns: int | None = Field(validation_alias="terms.turns")
    any_order: list[str] = Field(validation_alias="terms.any_order")
    board: str
    spar: bool
    stakes: str
    outcomes: list[str]
    thread: str
    turn_hours: int | None
    prose_on_forum: bool
    dice_entered: bool
    anchor: TextOrNull = Field(description="The anchor of the dice's chain, published before any seed is given.")
    paused: bool = Field(description="Its clocks stand.")
    seats: list[SeatAnswer]

    @staticmethod
    def resolve_paused(bout: Bout) -> bool:
        return bout.paused_since is not None

    @staticmethod
    def resolve_seats(bout: Bout) -> Iterable[Seat]:
        return seats_of(bout)


def told(remarks: Iterable[Remark]) -> list[str]:
    return ["".join(line) for line in lay_out(remarks, "")]


class SelfPlayedAnswer(BaseModel):
    by: str
    post: str


class PostsAnswer(BaseModel):
    post: str | None = Field(description="Prose and result block. Only its writer gets the prose as typed.")
    self_played: list[SelfPlayedAnswer] = Field(description="A block for each turn that played itself.")
    closing: str | None = Field(default=None, description="A seat's closing prose, and how the fight ended.")
