"""Connects a community to a Discord server, and disconnects it."""

from dataclasses import asdict, dataclass

from django.db import transaction

from tussle.errors import IllegalActionError
from tussle.site.channels import outbox
from tussle.site.core.access import Actor
from tussle.site.core.errors import StaleError
from tussle.site.core.keys import digest_of
from tussle.site.models import Community, DiscordLink, DiscordThread, Role


@dataclass(frozen=True)
class ServerSetup:
    server_id: str
    channel_id: str
    staff_channel_id: str = ""
    staff_role_id: str = ""


def link_of(server_id: str) -> DiscordLink | None:
    return DiscordLink.objects.select_related("community__rules").filter(server_id=server_id).first()


def link_for(community: Community) -> DiscordLink:
    """Gives a blank one if the community has never used Discord."""
    return DiscordLink.objects.filter(community=community).first() or DiscordLink()


def fingerprint(link: DiscordLink) -> str:
    """A digest of where a community's notices go, which its page sends back."""
    return digest_of(f"{link.server_id} {link.webhook} {link.staff_webhook}")[:12]


def must_be_as_seen(link: DiscordLink, seen: str | None) -> None:
    if seen not in (None, fingerprint(link)):
        raise StaleError("This changed while your page was open, so nothing was saved.", "Look again.")


def update_link(link: DiscordLink, **values: object) -> None:
    """Stores only these fields, since an admin may be changing the others."""
    vars(link).update(values)
    link.save(update_fields=list(values))


@transaction.atomic
def connect(actor: Actor, community: Community, server: ServerSetup) -> DiscordLink:
    """Connects a server, or moves the bot to other channels of it. Fights that are open get their threads."""
    actor.must_be(Role.ADMIN, community)
    link = DiscordLink.objects.get_or_create(community=community)[0]
    if link.server_id not in (None, server.server_id):
        raise IllegalActionError(f"{community.name} is connected to another server.", "Disconnect it there first.")
    if (taken := link_of(server.server_id)) and taken != link:
        raise IllegalActionError(f"This server already has the community {taken.community.name}.")
    update_link(link, **asdict(server), trouble="")
    outbox.catch_up(community)
    return link


@transaction.atomic
def disconnect(actor: Actor, community: Community) -> None:
    """Forgets the server and its threads. The community keeps its fights and characters."""
    actor.must_be(Role.ADMIN, community)
    DiscordLink.objects.filter(community=community).update(
        server_id=None, channel_id="", staff_channel_id="", staff_role_id="", trouble=""
    )
    DiscordThread.objects.filter(bout__community=community).delete()
    outbox.catch_up(community)  # Its webhooks take over, if it has any.
