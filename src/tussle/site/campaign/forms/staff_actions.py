"""What staff, and a group's leader, can do to a character between fights."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar

from django import forms
from django.utils import timezone
from pydantic import Field

from tussle.campaign import Status, banks_points, currency_name, has_currency, maim_names, recovering_until
from tussle.site.campaign.forms.actions import CharacterAction, CharacterActionForm, Route, Thread, declare
from tussle.site.campaign.services import grants, groups
from tussle.site.characters.services import owners
from tussle.site.communities.services import communities
from tussle.site.core.access import Actor, must_be_staff_for
from tussle.site.core.forms import as_choices, choose, line, one_of, some_of, thread_field, tick
from tussle.site.core.picker import Picker
from tussle.site.models import Character, LedgerEntry
from tussle.text import capital

_NONE = ("", "None")
Reason = Annotated[str, line("Reason", "It is shown in the character's history.", required=True)]
Names = Annotated[list[str], Field(max_length=grants.MOST_AT_ONCE)]


class StaffAction(CharacterAction):
    for_staff = True
    check: ClassVar[Callable[[Actor, Character], None]] = must_be_staff_for


@declare
class SetRank(StaffAction):
    """What is left out stays as it is."""

    slug, heading = "rank", "Set the rank"
    route = Route("PUT", "rank", "set_rank", LedgerEntry, "Groups")
    check = groups.must_be_able_to_rank
    rank: str | None = Field(None, description="One of the group's ranks. Empty or null for none.")
    leader: bool | None = Field(None, description="Only staff name a leader, who then replaces the last.")

    def perform(self, actor: Actor, character: Character) -> LedgerEntry:
        rank = (self.rank or "") if "rank" in self.model_fields_set else character.state.rank
        return groups.set_rank(actor, character, rank, self.leader)

    @staticmethod
    def offered(character: Character) -> object:
        return character.active and character.group

    @staticmethod
    def prepare(form: CharacterActionForm) -> None:
        form.fields["rank"] = one_of("Rank", [_NONE, *as_choices(groups.ranks_for(form.character))], radios=True)
        if groups.may_name_leader(form.actor, form.character):
            form.fields["leader"] = tick("Leads the group", "Whoever led it before steps down.")
        form.initial = {"rank": form.state.rank, "leader": form.state.leader}


@declare
class Grant(StaffAction):
    """Amounts below 0 take away. What is on the sheet changes with the sheet."""

    slug, heading = "grant", "Give or take"
    route = Route("POST", "grants", "make_grant", LedgerEntry, "Grants")
    reason: Reason
    points: int = 0
    currency: int = 0
    give_items: Names = Field([])
    take_items: Names = Field([])
    give_maims: Names = Field([])
    take_maims: Names = Field([])
    thread: Annotated[str, thread_field("Where it happened, if anywhere.", required=False)] = ""

    def perform(self, actor: Actor, character: Character) -> LedgerEntry:
        what = grants.Grant(**self.model_dump(exclude={"reason", "thread"}))
        return grants.grant(actor, character, what, self.reason, self.thread)

    @staticmethod
    def prepare(form: CharacterActionForm) -> None:
        rulebook, state = form.rulebook, form.state
        form.about = "For stats, moves and the like, change the sheet."
        purses = {"points": "Banked points"} if banks_points(rulebook) or state.points else {}
        purses |= {"currency": capital(currency_name(rulebook))} if has_currency(rulebook) or state.currency else {}
        for name, label in purses.items():
            hint = f"Now {getattr(state, name)}. A number below 0 takes away."
            form.fields[name] = forms.IntegerField(label=label, help_text=hint, required=False)
        known = f" The rules know: {', '.join(rulebook.items)}." if rulebook.items else ""
        form.fields["give_items"] = line("Give items", f"Herbs, prizes and the like. Separate them with commas.{known}")
        if maims := maim_names(rulebook):
            form.fields["give_maims"] = one_of("Add a maim", [_NONE, *as_choices(maims)])
        if state.items:
            form.fields["take_items"] = some_of("Take items", as_choices(state.items))
        if state.maims:
            form.fields["take_maims"] = some_of("Remove maims", as_choices(state.maims))

    @staticmethod
    def from_form(typed: dict[str, Any]) -> dict[str, Any]:
        given = {"give_items": typed["give_items"].split(","), "give_maims": [typed.get("give_maims", "")]}
        return {key: value for key, value in typed.items() if value is not None} | given


@declare
class HealWithHerbs(StaffAction):
    slug, heading, section = "herbs", "Heal with herbs", "healing"
    route = Route("POST", "herbs", "heal_with_herbs", LedgerEntry, "Grants")
    amount: int
    thread: Thread
    item: str = Field("", description="One of the character's items, which is used up.")

    def perform(self, actor: Actor, character: Character) -> LedgerEntry:
        return grants.heal_with_herbs(actor, character, self.amount, self.thread, self.item)

    @staticmethod
    def offered(character: Character) -> object:
        return recovering_until(character.state, timezone.now())

    @staticmethod
    def prepare(form: CharacterActionForm) -> None:
        form.fields["amount"] = forms.IntegerField(label="How much they restore", min_value=1)
        form.fields["item"] = one_of("Item to use up", [_NONE, *as_choices(form.state.items)])


@declare
class Transfer(StaffAction):
    """The last player's links and consents are revoked."""

    slug, heading = "transfer", "Give to another player"
    route = Route("POST", "transfer", "transfer_character", Character, "Owners")
    reason: Reason
    owner: int = Field(description="A member's id.")

    def perform(self, actor: Actor, character: Character) -> LedgerEntry:
        return owners.transfer(actor, character, communities.member_of(character.community, self.owner), self.reason)

    @staticmethod
    def prepare(form: CharacterActionForm) -> None:
        form.about = (
            f"{form.character.name} is played by {form.character.player}. "
            "What that player agreed to, and their links, will no longer hold. "
            f"{capital(form.character.their)} history and timers stay."
        )
        form.fields["account"] = Picker("New player", owners.other_members(form.character))

    @staticmethod
    def from_form(typed: dict[str, Any]) -> dict[str, Any]:
        return {"owner": typed["account"], "reason": typed["reason"]}


@declare
class SetStatus(StaffAction):
    """Retires it, marks it dead or restores it. Its history and its clocks stay."""

    slug, heading = "status", "Retire, mark dead or restore"
    route = Route("PUT", "life", "set_life", Character, "Owners")
    reason: Reason
    life: Status

    def perform(self, actor: Actor, character: Character) -> LedgerEntry:
        return owners.set_status(actor, character, self.life, self.reason)

    @staticmethod
    def prepare(form: CharacterActionForm) -> None:
        form.about = (
            f"{form.character.name} is {owners.STATUSES[form.state.status].lower()}. "
            "Only a character in play can fight or train. "
            f"{capital(form.character.their)} history and timers stay."
        )
        others = ((status, label) for status, label in owners.STATUSES.items() if status != form.character.life)
        form.fields["status"] = choose(f"Make {form.character.them}", others, radios=True)

    @staticmethod
    def from_form(typed: dict[str, Any]) -> dict[str, Any]:
        return {"life": typed["status"], "reason": typed["reason"]}
