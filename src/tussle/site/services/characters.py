"""Characters: players propose sheets and changes, and staff approve them."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tussle.errors import InputError
from tussle.reading.names import fold
from tussle.rulebook.fields import read_options
from tussle.rulebook.sheets import read_sheet
from tussle.site.models import Character, Community, Role
from tussle.site.services.access import Actor, ForbiddenError, StaleError
from tussle.site.services.texts import reason_text


def approved(community: Community) -> QuerySet[Character]:
    return community.characters.filter(sheet__isnull=False).select_related("owner")


def pending(community: Community) -> QuerySet[Character]:
    return community.characters.filter(proposed__isnull=False, refusal="").select_related("owner")


def may_change(actor: Actor, character: Character) -> bool:
    owns = actor.account == character.owner and bool(actor.role_in(character.community))
    return owns or actor.is_staff(character.community)


def must_be_able_to_change(actor: Actor, character: Character) -> None:
    actor.must_be(Role.PLAYER, character.community)
    if not may_change(actor, character):
        raise ForbiddenError(f"Only the player of {character.name}, or staff, can change its sheet.")


def _take_name(character: Character, name: str) -> None:
    if character.community.characters.filter(key=fold(name)).exclude(pk=character.pk).exists():
        raise InputError(f'There is already a character called "{name}" here.', "Choose another name.", ("name",))
    character.name, character.key = name, fold(name)


def _approve(character: Character) -> None:
    _take_name(character, character.proposed["name"])
    character.sheet, character.proposed, character.refusal = character.proposed, None, ""


def _propose(actor: Actor, character: Character, written: Mapping[str, object]) -> Character:
    community = character.community
    sheet = read_sheet(community.rulebook, read_options(community.rulebook, community.options), written)
    known_as = character.name
    _take_name(character, sheet.name)
    if character.sheet is not None:
        # It keeps its approved name until the new one is approved.
        _take_name(character, known_as)
    character.proposed = {key: value for key, value in sheet.as_written().items() if key != "side"}
    character.refusal, character.version, character.changed = "", character.version + 1, timezone.now()
    if actor.is_staff(community):
        _approve(character)
    character.save()
    return character


@transaction.atomic
def create(actor: Actor, community: Community, written: Mapping[str, object]) -> Character:
    """What staff send is approved at once."""
    return _propose(actor, Character(community=community, owner=actor.must_be(Role.PLAYER, community)), written)


@transaction.atomic
def change(actor: Actor, character: Character, written: Mapping[str, object]) -> Character:
    """The approved sheet stays in use until the change is approved. Running fights keep theirs."""
    must_be_able_to_change(actor, character)
    return _propose(actor, Character.objects.select_for_update().get(pk=character.pk), written)


@transaction.atomic
def review(actor: Actor, character: Character, version: int, *, approve: bool, reason: str = "") -> Character:
    actor.must_be(Role.STAFF, character.community)
    character = Character.objects.select_for_update().get(pk=character.pk)
    if character.status != "pending" or character.version != version:
        raise StaleError(
            f"The sheet of {character.name} has changed or been judged since you opened it.", "Look again."
        )
    if approve:
        _approve(character)
    else:
        character.refusal = reason_text(reason)
    character.save()
    return character
