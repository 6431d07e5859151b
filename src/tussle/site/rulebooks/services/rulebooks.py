"""A community's rulebook: its draft and its versions."""

from difflib import unified_diff
from functools import lru_cache

from django.db import transaction
from django.db.models import QuerySet

from tussle.builder import check
from tussle.campaign import Game, State
from tussle.errors import Faults, InputError, Problem, TussleError
from tussle.rulebook import Rulebook, bundled_names, bundled_text, check_length, load_rulebook, read_rulebook
from tussle.site.core import throttle
from tussle.site.core.access import Actor, row_in
from tussle.site.core.errors import StaleError
from tussle.site.core.keys import digest_of
from tussle.site.core.texts import storable
from tussle.site.models import Community, Edition, Role
from tussle.text.documents import Document

_QUICK_FIGHTS = 12


def draft_of(actor: Actor, community: Community) -> str:
    actor.must_be(Role.ADMIN, community)
    return community.draft or community.rules.text


@lru_cache(maxsize=2)
def loaded(text: str) -> Rulebook:
    """Loads a draft. Drafts have a small cache of their own, so that they do not push out published rulebooks."""
    return read_rulebook(Document.parse(storable(text), "rulebook"))


def quick_problems(actor: Actor, community: Community, text: str) -> list[Problem]:
    """The problems that a few random fights find, quickly enough to show while an admin types."""
    throttle.count(throttle.RULEBOOK_CHECKS, actor.must_be(Role.ADMIN, community).pk)
    try:
        return check(loaded(text), fights=_QUICK_FIGHTS).problems
    except TussleError as error:
        return error.problems


def locked(actor: Actor, community: Community, seen: str | None) -> Community:
    """Reloads the community, and refuses if its draft is no longer the one whose digest is `seen`."""
    community = Community.objects.get(pk=community.pk)
    current = draft_of(actor, community)
    if seen is not None and seen != digest_of(current):
        raise StaleError("The draft was changed elsewhere since you opened this page.", "Look at it before you go on.")
    return community


@transaction.atomic
def save_draft(actor: Actor, community: Community, text: str, seen: str | None = None) -> Community:
    """Saves the draft, even if it is broken. Saving the published text discards it."""
    community, text = locked(actor, community, seen), storable(text)
    check_length(text)
    if not text.strip():
        raise InputError("This rulebook is empty, so the draft was left as it was.")
    community.draft = "" if text.strip() == community.rules.text.strip() else text
    community.save(update_fields=["draft"])
    return community


@transaction.atomic
def discard_draft(actor: Actor, community: Community, seen: str) -> None:
    community = locked(actor, community, seen)
    save_draft(actor, community, community.rules.text)


def diff(old: str, new: str) -> list[str]:
    """Lines that start with a space, + or -, and one that starts with @ before each changed part."""
    return list(unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=2))[2:]


def faults_in(game: Game, state: State) -> list[str]:
    faults = Faults()
    with faults.gather():
        game.sheet(state)
    label = game.rulebook.label
    return [f"{label(str(one.path[0]))}: {one.message}" if one.path else one.message for one in faults.problems]


def bundled_update(community: Community) -> str | None:
    """The text of the bundled game that has the name of the community's, if the two differ."""
    texts = (bundled_text(name) for name in bundled_names() if load_rulebook(name).name == community.rulebook.name)
    return next((text for text in texts if text.strip() != community.rules.text.strip()), None)


def editions_of(community: Community) -> QuerySet[Edition]:
    """The newest first."""
    return community.editions.all()


def edition_of(community: Community, number: int) -> Edition:
    return row_in(community.editions.select_related("rules"), "version", number=number)


def changes_in(edition: Edition) -> list[str]:
    if edition.number == 1:
        return []
    return diff(edition_of(edition.community, edition.number - 1).rules.text, edition.rules.text)
