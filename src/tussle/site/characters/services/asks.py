"""One link with which everyone asks for their own imported characters. Nothing is theirs until staff confirm it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tussle.errors import InputError
from tussle.site.accounts.services import invitations
from tussle.site.accounts.services.accounts import save_new
from tussle.site.channels import outbox
from tussle.site.characters.services import ledger, owners
from tussle.site.communities.services import membership
from tussle.site.core.access import Actor, row_in, storable_id
from tussle.site.core.errors import ForbiddenError, StaleError
from tussle.site.models import Account, Character, CharacterAsk, Community, Role
from tussle.text import fold

_MOST = 100


@dataclass
class Asked:
    """What staff confirm in one go: all that only this person asks for, or one character that others ask for too."""

    account: Account
    asks: list[CharacterAsk] = field(default_factory=list)
    rivals: list[Account] = field(default_factory=list)

    @property
    def characters(self) -> list[Character]:
        return [one.character for one in self.asks]

    @property
    def listed_as(self) -> list[str]:
        """Whom the roster names as their players."""
        return list({fold(one.awaited): one.awaited for one in self.characters if one.awaited}.values())

    @property
    def doubtful(self) -> bool:
        return self.asks[0].contested or any(fold(name) != self.account.key for name in self.listed_as)


def community_at(secret: str) -> Community:
    community = invitations.invitation_at(secret, to_roster=True).community
    assert community is not None
    return community


def unowned(community: Community) -> QuerySet[Character]:
    return community.characters.filter(owner=None, sheet__isnull=False).only("name", "awaited", "community")


def choices(community: Community) -> list[tuple[int, str, str]]:
    """Gives each character's id, name and player. A private community shows outsiders no more than it must."""
    return [(one.pk, one.name, "" if community.private else one.awaited) for one in unowned(community)]


@transaction.atomic
def ask(secret: str, account: Account, numbers: Sequence[int]) -> QuerySet[CharacterAsk]:
    """Saves the account if it is new, and asks staff for these characters. Gives all that it asks for there."""
    community, wanted = community_at(secret), set(map(storable_id, numbers))
    if account.is_demo:
        raise ForbiddenError("Everyone shares this account, so it cannot take characters.", "Make your own.")
    if not 0 < len(wanted) <= _MOST:
        raise InputError(f"Tick at most {_MOST} characters." if wanted else "Tick your characters first.")
    if len(characters := list(unowned(community).filter(pk__in=wanted))) < len(wanted):
        raise StaleError("One of these has a player by now, so nothing was sent.", "Look at the list again.")
    if account.pk is None:
        save_new(account)
    for character in characters:
        character.asks.update_or_create(account=account, defaults={"refusal": ""})
        if (waiting := character.asks.filter(refusal="")).count() > 1:
            waiting.update(contested=True)
    outbox.queue_changed(community.pk)
    return of(Actor(account)).filter(character__community=community)


def of(actor: Actor) -> QuerySet[CharacterAsk]:
    """Finds a person's asks that wait or were refused."""
    own = actor.account.character_asks.all() if actor.account else CharacterAsk.objects.none()
    return own.select_related("character__community")


def withdraw(actor: Actor, number: int) -> None:
    account, asked = actor.signed_in(), row_in(CharacterAsk.objects.all(), "request", pk=number)
    if asked.account_id != account.pk:
        raise ForbiddenError("Only whoever asked can withdraw this.")
    asked.delete()


def waiting_in(community: Community) -> list[Asked]:
    waiting = CharacterAsk.objects.filter(refusal="", character__community=community, character__owner=None)
    found: dict[tuple[int, int], Asked] = {}
    askers: dict[int, list[Account]] = {}
    for one in waiting.select_related("account", "character"):
        key = (one.character_id if one.contested else 0, one.account_id)
        found.setdefault(key, Asked(one.account)).asks.append(one)
        askers.setdefault(one.character_id, []).append(one.account)
    for (character, _), asked in found.items():
        asked.rivals = [one for one in askers.get(character, ()) if one != asked.account]
    # Those who ask for the same character stand together.
    return [asked for _, asked in sorted(found.items(), key=lambda pair: pair[0][0])]


def _remember_names(actor: Actor, community: Community, asked: Asked) -> None:
    """Notes who a roster's name is, once they have all its characters, so that importing again leaves them be."""
    others = {fold(one.awaited) for one in unowned(community) if one not in asked.characters}
    for name in (one for one in asked.listed_as if fold(one) not in others):
        details = {"name": name, "issuer": actor.account, "expires": timezone.now()}
        link = community.owner_links.get_or_create(key=fold(name), defaults=details)[0]
        link.digest, link.claimant = None, link.claimant or asked.account
        link.save()


def decide(actor: Actor, community: Community, asked: Asked, *, approve: bool, reason: str) -> None:
    """Gives the characters and lets their player in, or refuses. Call it in the transaction that found `asked`."""
    actor.must_be(Role.STAFF, community)
    if not approve:
        CharacterAsk.objects.filter(pk__in=[one.pk for one in asked.asks]).update(refusal=reason)
        return
    membership.join(community, asked.account)
    _remember_names(actor, community, asked)
    for character in asked.characters:
        owners.hand_over(actor, ledger.locked(character), asked.account, "asked for, and confirmed by staff")
