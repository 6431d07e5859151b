"""Characters: their sheets, changes to them, and the staff's review."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from tussle.rulebook.forms import Form
from tussle.rulebook.pasted import read_stat_blocks
from tussle.site.api.answers import AccountAnswer, account_answer
from tussle.site.api.bodies import Body
from tussle.site.api.errors import ProblemAnswer
from tussle.site.api.forms import SheetBody
from tussle.site.api.routes import Call, Id, Listing, PageNumber, Routes, listing, paged
from tussle.site.forms.roster import faults_of
from tussle.site.models import Character, Role
from tussle.site.services import characters
from tussle.site.services.access import character_for, community_for

route = Routes("Characters")


class CharacterAnswer(BaseModel):
    """The keys of `sheet` are here too, except those that would clash."""

    model_config = ConfigDict(extra="allow")

    id: int
    name: str
    status: str = Field(description="Of its latest sheet: `approved`, `pending` or `refused`.")
    sheet: dict[str, Any] = Field(description="The approved sheet, or until there is one the proposed sheet.")
    proposed: dict[str, Any] | None = Field(description="A sheet that staff have not approved.")
    may_fight: bool = Field(description="It has an approved sheet, and is neither retired nor dead.")
    refusal: str | None
    version: int = Field(description="Counts its proposals. A review names the one that it judges.")
    community: str
    owner: AccountAnswer | None
    url: str


class ReviewBody(Form):
    version: int
    approve: bool
    reason: str = Field("", description="Needed to refuse.")


class StatBlocksBody(Form):
    text: str


class StatBlockAnswer(BaseModel):
    sheet: dict[str, Any] = Field(description="What was found, as it was typed. It can be sent as a sheet.")
    ignored: list[str]
    problems: list[ProblemAnswer]


def _answer(call: Call, character: Character) -> CharacterAnswer:
    sheet = character.sheet or character.proposed
    own = {
        "id": character.pk,
        "name": character.name,
        "status": character.status,
        "sheet": sheet,
        "proposed": character.proposed,
        "may_fight": character.active,
        "refusal": character.refusal or None,
        "version": character.version,
        "community": character.community.slug,
        "owner": account_answer(character.owner) if character.owner else None,
        "url": call.address(character.get_absolute_url()),
    }
    return CharacterAnswer.model_validate(sheet | own)


@route("POST", "/communities/{slug:slug}/characters")
def make_character(call: Call, slug: str, body: Body[SheetBody]) -> CharacterAnswer:
    """What staff send is approved at once."""
    community = community_for(call.actor, slug)
    call.actor.must_be(Role.PLAYER, community)
    return _answer(call, characters.create(call.actor, community, body.read().model_extra or {}))


@route("GET", "/communities/{slug:slug}/characters")
def list_characters(call: Call, slug: str, page: PageNumber = 1) -> Listing[CharacterAnswer]:
    everyone = community_for(call.actor, slug).characters.select_related("owner")
    return paged(everyone, page, lambda character: _answer(call, character))


@route("GET", "/characters/{int:id}")
def read_character(call: Call, number: Id) -> CharacterAnswer:
    return _answer(call, character_for(call.actor, number))


@route("PUT", "/characters/{int:id}")
def change_character(call: Call, number: Id, body: Body[SheetBody]) -> CharacterAnswer:
    """Takes the whole new sheet. The approved one stays in use until staff approve the change."""
    character = character_for(call.actor, number)
    characters.must_be_able_to_change(call.actor, character)
    return _answer(call, characters.change(call.actor, character, body.read().model_extra or {}))


@route("POST", "/characters/{int:id}/review")
def review_character(call: Call, number: Id, body: Body[ReviewBody]) -> CharacterAnswer:
    character = character_for(call.actor, number)
    call.actor.must_be(Role.STAFF, character.community)
    sent = body.read()
    judged = characters.review(call.actor, character, sent.version, approve=sent.approve, reason=sent.reason)
    return _answer(call, judged)


@route("POST", "/communities/{slug:slug}/stat-blocks")
def read_pasted_stat_blocks(call: Call, slug: str, body: Body[StatBlocksBody]) -> Listing[StatBlockAnswer]:
    """Reads sheets out of pasted text. It stores nothing."""
    community = community_for(call.actor, slug)
    call.actor.must_be(Role.PLAYER, community)
    return listing(
        StatBlockAnswer(
            sheet=block.written,
            ignored=block.ignored,
            problems=[ProblemAnswer(key=fault.key, message=fault.message) for fault in faults_of(community, block)],
        )
        for block in read_stat_blocks(community.rulebook, body.read().text)
    )
