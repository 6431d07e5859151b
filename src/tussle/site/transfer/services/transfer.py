"""Exports and imports a community for a user, and finds where its old links lead."""

import re
from typing import IO

from django.db.models import Q
from django.urls import reverse

from tussle import limits
from tussle.errors import InputError, LimitError
from tussle.site.accounts.services import invitations
from tussle.site.backup.archive import COMMUNITY, read_archive
from tussle.site.core import throttle
from tussle.site.core.access import Actor, readable_communities
from tussle.site.models import Account, Community, OldLink, Role
from tussle.site.transfer.services.exporting import export_community
from tussle.site.transfer.services.importing import importing

_OLD_PAGE = re.compile(r"/(fights|characters|tournaments)/([0-9]{1,18})\b")
_OLD_ROLL = re.compile(r"/rolls/([0-9]{1,18})(?:/([0-9]{1,9})\b(?:/([0-9a-f]{8})\b)?)?")
_TARGETS = {"fights": "bout", "characters": "character", "tournaments": "tournament"}


def export(actor: Actor, community: Community, file: IO[bytes]) -> None:
    throttle.count(throttle.TRANSFERS, actor.must_be(Role.ADMIN, community).pk)
    export_community(community, file)


def import_upload(actor: Actor, invitation: str, file: IO[bytes], size: int, slug: str) -> Community:
    """Imports an uploaded file, and makes the actor one of the community's admins."""
    invitations.must_be_founder(actor, invitation)
    throttle.count(throttle.TRANSFERS, actor.signed_in().pk)
    if size > limits.UPLOADED_EXPORT_BYTES:
        cause = f"This file is larger than the limit of {limits.UPLOADED_EXPORT_BYTES:,} bytes."
        raise LimitError(cause, "Ask the site's host to run tussle import on it.")
    with importing(read_archive(file, COMMUNITY, limits.UNPACKED_UPLOAD_BYTES), slug) as community:
        if invitation:
            invitations.spend(invitation, invitations.Purpose.COMMUNITY)
        community.members.create(account=actor.signed_in(), role=Role.ADMIN)
    return community


def _page_of(link: OldLink) -> tuple[str, str]:
    if link.bout:
        return link.bout.title, link.bout.get_absolute_url()
    named = link.character or link.tournament
    assert named is not None
    return named.name, named.get_absolute_url()


def _roll_pages(community: Community, account: str, number: str | None, mark: str | None) -> list[tuple[str, str]]:
    rollers = Account.objects.filter(pk__in=community.old_links.filter(number=int(account)).values("account"))
    if number is None:
        return [
            (f"Rolled by {one.username}", reverse("member-rolls", args=[community.slug, one.pk])) for one in rollers
        ]
    numbered = community.rolls.filter(number=int(number)).select_related("account")
    meant = [one for one in numbered if one.mark == mark] if mark else numbered.filter(account__in=rollers)
    return [(f"Rolled by {one.account.username}: {one.label}", one.get_absolute_url()) for one in meant]


def pages_at(community: Community, old_link: str) -> list[tuple[str, str]]:
    """Gives the title and path of each page that an old link can mean. Several transfers can make it several."""
    pages = []
    if found := _OLD_ROLL.search(old_link):
        pages = _roll_pages(community, *found.groups())
    elif found := _OLD_PAGE.search(old_link):
        links = community.old_links.filter(number=int(found[2])).exclude(**{_TARGETS[found[1]]: None})
        pages = list(dict.fromkeys(map(_page_of, links)))
    if pages:
        return pages
    cause = "This is not a link to one of this community's fights, rolls, characters or tournaments on an earlier site."
    raise InputError(cause, path=("link",))


def earlier_meanings(actor: Actor, path: str, *, in_use: bool) -> list[tuple[str, str]]:
    """Gives the title and path of each other page that had this path on an earlier site.

    A path that is `in_use` by another community is taken to be that one's, except for the moved community's members.
    """
    if not (found := _OLD_PAGE.match(path)):
        return []
    target, number, communities = _TARGETS[found[1]], int(found[2]), readable_communities(actor)
    if in_use:
        owner = Community.objects.filter(**{f"{target}s": number})
        communities = communities.filter(Q(pk__in=actor.roles) | Q(pk__in=owner))
    links = OldLink.objects.filter(community__in=communities, number=number)
    moved = links.exclude(**{target: None}).exclude(**{target: number})
    pages = ((link.community.name, *_page_of(link)) for link in moved)
    return list(dict.fromkeys((f"{title}, in {name}", path) for name, title, path in pages))


def has_old_links(community: Community) -> bool:
    return community.old_links.exists()
