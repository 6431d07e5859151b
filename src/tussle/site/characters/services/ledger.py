"""Changes characters, always by a ledger entry that says who, when and why."""

from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tussle.campaign import SHEET, Change, Renames, State, groups, ledger
from tussle.errors import IllegalActionError, InputError
from tussle.site.core.access import Actor, must_be_staff_for, row_in
from tussle.site.core.errors import StaleError
from tussle.site.core.texts import reason_text
from tussle.site.models import Bout, Character, LedgerEntry
from tussle.text import fold

THE_RULES = Actor()
"""Stands for Tussle itself, where an entry follows from a rule."""
RULES = "rules"
"""The kind of entry that carries a sheet over to a new version of the rules."""


def name_of(actor: Actor) -> str:
    return actor.account.username if actor.account else "Tussle"


def newest_first(character: Character) -> QuerySet[LedgerEntry]:
    return character.entries.select_related("bout", "reversal").defer("bout__head", "bout__position").reverse()


def oldest_first(character: Character) -> QuerySet[LedgerEntry]:
    return character.entries.select_related("reversal")


def revision(character: Character) -> str:
    """Changes whenever the character or its proposal does. A form carries it, so that a stale one can be told."""
    proposal = f" {character.status} {character.version}" if character.proposed else ""
    return f"{character.entries.count()}{proposal}"


def must_be_as_seen(character: Character, seen: str | None, mend: str) -> None:
    if seen is not None and seen != revision(character):
        raise StaleError(f"{character.name} has changed since you opened this form.", mend)


def locked(character: Character) -> Character:
    """Reloads the character. Nobody else can change it until the transaction ends."""
    return Character.objects.select_related("community__rules").get(pk=character.pk)


def locked_for_its_player(actor: Actor, character: Character) -> Character:
    actor.must_act_for(character := locked(character))
    return character


def locked_for_staff(actor: Actor, character: Character) -> Character:
    must_be_staff_for(actor, character)
    if (character := locked(character)).sheet is None:
        raise IllegalActionError(f"{character.name} is not approved yet.")
    return character


def take_name(character: Character, name: str) -> None:
    if character.community.characters.filter(key=fold(name)).exclude(pk=character.pk).exists():
        raise InputError(f'There is already a character called "{name}" here.', "Choose another name.", ("name",))
    character.name, character.key = name, fold(name)


def write(
    actor: Actor,
    character: Character,
    state: State,
    kind: str,
    reason: str,
    *,
    bout: Bout | None = None,
    thread: str = "",
    reverses: LedgerEntry | None = None,
) -> LedgerEntry:
    """Stores the difference to `state`. Call it in a transaction, on a character that is new or `locked`."""
    from tussle.site.campaign.services import review  # Imported late, since requests write to the ledger too.

    changes = ledger.changes_between(character.state, state)
    if {one["key"] for one in changes} & {one["key"] for one in character.proposed_changes}:
        character.version += 1  # The proposal no longer does what staff may have read.
    if state.sheet and state.name != character.name:
        take_name(character, state.name)
    character.stored_state, character.sheet, character.life = state.to_json(), dict(state.sheet) or None, state.status
    character.changed = timezone.now()
    character.save()
    entry = character.entries.create(
        kind=kind, reason=reason, by=name_of(actor), changes=changes, bout=bout, thread=thread, reverses=reverses
    )
    if kind != RULES:  # Other characters may not be carried over yet, so no request can be judged.
        review.follow_entry(entry)
    return entry


def last_reversal(entry: LedgerEntry) -> tuple[LedgerEntry, bool]:
    """Follows reversals of reversals. Gives the last, and whether it leaves the entry in force."""
    holds = True
    while reversal := LedgerEntry.objects.filter(reverses=entry).first():
        entry, holds = reversal, not holds
    return entry, holds


def _may_lead_again(character: Character, state: State) -> bool:
    game = character.community.game
    others = (one.state for one in character.community.characters.filter(stored_state__leader=True))
    taken = groups.group_of(game, state) in (groups.group_of(game, one) for one in others if one.name != character.name)
    return not taken and groups.may_lead(game, state)


def _in_todays_names(entry: LedgerEntry) -> list[Change]:
    """Gives the entry's changes as later versions of the rules name them, without those to fields that are gone."""
    community, changes = entry.character.community, entry.changes
    for places in community.editions.filter(at__gte=entry.at).reverse().values_list("renames", flat=True):
        changes = list(map(Renames(places).change, changes))
    known = [SHEET + name for name in (*community.rulebook.sheet, "name", "tactic")]
    return [one for one in changes if one["key"] in known or not one["key"].startswith(SHEET)]


def take_back(actor: Actor, entry: LedgerEntry | None, reason: str) -> LedgerEntry | None:
    """Reverses the entry, unless that is already done. Points that were spent since leave a debt."""
    if entry is None:
        return None
    character = locked(entry.character)
    entry, holds = last_reversal(entry)
    if not holds:
        return None
    state = groups.undone_within_group(character.community.game, character.state, _in_todays_names(entry))
    if state.leader and not character.state.leader and not _may_lead_again(character, state):
        state = replace(state, leader=False)
    return write(actor, character, state, "reversal", reason, bout=entry.bout, thread=entry.thread, reverses=entry)


def may_be_reversed(entry: LedgerEntry) -> bool:
    """Tells whether staff can reverse it: not a first sheet, new rules, or one that is empty or reversed."""
    first_sheet = any(change["key"] == f"{ledger.SHEET}name" and change["was"] is None for change in entry.changes)
    return bool(entry.changes) and entry.stands and not first_sheet and entry.kind != RULES


@transaction.atomic
def reverse(actor: Actor, character: Character, number: int, reason: str, seen: str | None = None) -> LedgerEntry:
    character = locked_for_staff(actor, character)
    must_be_as_seen(character, seen, "Nothing was reversed. Look at the history again.")
    entry = row_in(character.entries.all(), "entry", pk=number)
    reversal = take_back(actor, entry, reason_text(reason)) if may_be_reversed(entry) else None
    if reversal is None:
        raise IllegalActionError("This change cannot be reversed: it already is, or it only set the sheet up.")
    character.community.game.checked(locked(character).state)
    return reversal
