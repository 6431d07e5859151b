"""A whole roster, imported after a preview or exported."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Literal

from django.db import transaction
from django.utils import timezone

from tussle.campaign import State
from tussle.errors import TussleError
from tussle.importers import ImportedCharacter, Order, RosterGroup, as_csv, as_workbook, plan_import, roster_rows
from tussle.site.characters.services import ledger, owner_links, owners
from tussle.site.core.access import Actor
from tussle.site.core.errors import StaleError
from tussle.site.core.keys import digest_of
from tussle.site.models import Account, Character, Community, Role
from tussle.site.profiles.services import profiles
from tussle.text import fold

Format = Literal["csv", "xlsx"]
MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@dataclass(frozen=True)
class PlannedCharacter:
    character: Character | None
    was: State | None
    now: State
    was_player: str
    player: Account | str
    """A member, the name of someone who has yet to redeem a link, or empty for nobody."""
    changes_hands: bool
    notes: list[str]
    profile: dict[str, tuple[str, str]]
    """The pronouns and link, if they change: each as it will be and as it was."""

    @property
    def player_name(self) -> str:
        return self.player if isinstance(self.player, str) else self.player.username

    @property
    def verdict(self) -> Literal["new", "changed", "unchanged"]:
        changed = self.was != self.now or self.changes_hands or self.profile
        return "new" if self.was is None else "changed" if changed else "unchanged"


@dataclass(frozen=True)
class Owner:
    name: str
    member: Account | None
    has_namesake: bool
    """An account that is no member has this name. It may be anyone's."""

    @property
    def advice(self) -> str:
        if self.member:
            return f"Goes straight to the member {self.member.username}."
        doubt = "An account has this name, but it is not a member here, so it is not trusted. "
        return f"{doubt if self.has_namesake else ''}Their characters wait for them."


@dataclass(frozen=True)
class Plan:
    characters: list[PlannedCharacter]
    groups: list[RosterGroup]
    """Those that are new, or whose ranks change."""
    owners: list[Owner]
    ignored: list[str]

    @property
    def by_verdict(self) -> dict[str, list[PlannedCharacter]]:
        return {
            kind: [one for one in self.characters if one.verdict == kind] for kind in ("new", "changed", "unchanged")
        }

    @property
    def seal(self) -> str:
        """A digest of all that a preview shows, so that staff save just what they saw."""
        rows: list[object] = [
            [one.was and one.was.to_json(), one.now.to_json(), one.was_player, one.player_name, type(one.player) is str]
            for one in self.characters
        ]
        rows += [one.profile for one in self.characters]
        replaced = [one.character.version for one in self.characters if one.character and one.was is None]
        return digest_of(json.dumps([rows + replaced, [asdict(group) for group in self.groups]], sort_keys=True))


def _groups_of(community: Community) -> dict[str, RosterGroup]:
    return {group.key: RosterGroup(group.name, group.ranks, group.stealing_ranks) for group in community.groups.all()}


def _player_name(character: Character) -> str:
    return character.owner.username if character.owner else character.awaited


class _PlayerFinder:
    """Tells who is meant by each name in the owner column."""

    def __init__(self, community: Community) -> None:
        members = {member.account_id: member.account for member in community.members.select_related("account")}
        redeemed = community.owner_links.filter(claimant__in=members).values_list("key", "claimant")
        self.trusted = {one.key: one for one in members.values()} | {key: members[pk] for key, pk in redeemed}
        self.met: dict[str, Owner] = {}

    def of(self, name: str, character: Character | None) -> Account | str:
        if character and (not name or (character.owner and character.owner.key == fold(name))):
            return character.owner or character.awaited
        if not name:
            return ""
        if (key := fold(name)) not in self.met:
            self.met[key] = Owner(name, self.trusted.get(key), Account.objects.filter(key=key).exists())
        if character and key not in self.trusted and fold(character.awaited) == key:
            return character.awaited
        return self.met[key].member or self.met[key].name


def _planned(arrival: ImportedCharacter, character: Character | None, players: _PlayerFinder) -> PlannedCharacter:
    notes = list(arrival.notes)
    player = players.of(arrival.owner, character)
    if character and character.sheet is None:
        notes.append(f"This replaces the sheet of this name that {character.player} sent in, which is not approved.")
    changes_hands = character is not None and player != (character.owner or character.awaited)
    was_player = _player_name(character) if character else ""
    profile = {}
    for field, typed in arrival.profile.items():
        try:
            if (new := profiles.READERS[field](typed)) != (old := getattr(character, field, "")):
                profile[field] = (new, old)
        except TussleError as error:  # It is no reason to keep a character out.
            notes.append(f"Left out: the {field}. {error.problems[0].cause}")
    return PlannedCharacter(character, arrival.was, arrival.now, was_player, player, changes_hands, notes, profile)


def preview(actor: Actor, community: Community, content: bytes | str, order: Order | None = None) -> Plan:
    """Works out what importing would do, and stores nothing."""
    actor.must_be(Role.STAFF, community)
    existing = {one.key: one for one in community.characters.select_related("owner")}
    known = {key: one.state for key, one in existing.items() if one.sheet is not None}
    stored_groups, now = _groups_of(community), timezone.localtime(timezone=community.zone)
    found = plan_import(community.game, content, known, stored_groups, now, order)
    players = _PlayerFinder(community)
    characters = [_planned(one, existing.get(fold(one.now.name)), players) for one in found.characters]
    groups = [group for key, group in found.groups.items() if group != stored_groups.get(key)]
    return Plan(characters, groups, [owner for _, owner in sorted(players.met.items())], found.ignored)


def _save(actor: Actor, community: Community, one: PlannedCharacter) -> None:
    owner, awaited = (None, one.player) if isinstance(one.player, str) else (one.player, "")
    character = one.character or Character(community=community, owner=owner, awaited=awaited)
    if one.was is None:
        character.drop_proposal()
        ledger.write(actor, character, one.now, "opening", "Moved in with the roster")
    elif one.was != one.now:
        ledger.write(actor, character, one.now, "import", "Changed by a roster import")
    if one.profile:
        profiles.store(character, {field: new for field, (new, _) in one.profile.items()})
    if one.changes_hands:
        owners.hand_over(actor, character, one.player, "named in a roster import")


def _basis(community: Community) -> list[object]:
    """All that a plan is worked out from, besides the roster and the rules."""
    tables = (community.characters, community.groups, community.members, community.owner_links)
    return [list(table.order_by("pk").values()) for table in tables]


@contextmanager
def _saving(
    actor: Actor, community: Community, content: bytes | str, order: Order | None, seal: str | None
) -> Iterator[Plan]:
    """Saves a roster in one transaction, which also covers the `with` block.

    Reading it is slow, so that holds the write lock only if the community has changed meanwhile.
    """
    basis, plan = _basis(community), preview(actor, community, content, order)
    with transaction.atomic():
        if basis != _basis(community):
            plan = preview(actor, community, content, order)
        if seal is not None and seal != plan.seal:
            raise StaleError("These characters have changed since the preview, so nothing was saved.", "Look again.")
        for group in plan.groups:
            community.groups.update_or_create(key=fold(group.name), defaults=asdict(group))
        for one in plan.characters:
            _save(actor, community, one)
        yield plan


def save_roster(
    actor: Actor, community: Community, content: bytes | str, order: Order | None = None, seal: str | None = None
) -> Plan:
    """Imports all of a roster or nothing, and gives what was done."""
    with _saving(actor, community, content, order, seal) as plan:
        return plan


def import_roster(
    actor: Actor, community: Community, content: bytes | str, order: Order | None = None, seal: str | None = None
) -> tuple[Plan, list[owner_links.AwaitedPlayer]]:
    """Saves a roster, and makes links for its players who need one. The caller must show them."""
    issuer = actor.must_be(Role.STAFF, community)
    with _saving(actor, community, content, order, seal) as plan:
        named = {fold(owner.name) for owner in plan.owners}
        waiting = (one for one in owner_links.awaited(actor, community) if not (one.link or one.opened_by))
        return plan, [owner_links.issue(issuer, community, one) for one in waiting if fold(one.name) in named]


def export(actor: Actor, community: Community, format_: Format) -> bytes:
    """Writes every character that has an approved sheet, in play or not, as a file."""
    actor.must_be(Role.STAFF, community)
    everyone = community.characters.filter(sheet__isnull=False).select_related("owner")
    characters = [(one.state, _player_name(one)) for one in everyone]
    about = {one.name: {"pronouns": one.pronouns, "link": one.link} for one in everyone}
    now = timezone.localtime(timezone=community.zone)
    rows = roster_rows(community.game, characters, _groups_of(community), now, about)
    return as_csv(rows) if format_ == "csv" else as_workbook("Roster", rows)
