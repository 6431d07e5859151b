"""Who is using the bot, and as whom that lets them act."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.functional import cached_property

from tussle.errors import IllegalActionError
from tussle.site.channels.discord.services import discord_accounts, discord_servers
from tussle.site.communities.models import rank
from tussle.site.communities.services import membership, removals
from tussle.site.core.access import Actor
from tussle.site.core.errors import ForbiddenError
from tussle.site.models import Account, Community, DiscordLink, Role


@dataclass(frozen=True)
class Caller:
    """What Discord says about a member, and about the place where they use the bot."""

    user_id: str
    name: str
    server_id: str
    server_name: str
    channel_id: str
    role_ids: frozenset[str]
    manages_server: bool
    in_thread: bool
    in_text_channel: bool
    lacking: Sequence[str]
    """The permissions that the bot needs and does not have here."""


@dataclass(frozen=True)
class ServerActor(Actor):
    """An actor whose role in one community comes from its server. That role is never stored."""

    community_id: int = 0
    role: int = Role.PLAYER

    @cached_property
    def roles(self) -> dict[int, int]:
        stored = Actor(self.account).roles
        return stored | {self.community_id: max(self.role, stored.get(self.community_id, 0), key=rank)}


@dataclass
class Visit:
    """A caller's account, community and actor, each read when it is first needed."""

    caller: Caller

    @cached_property
    def account(self) -> Account:
        return discord_accounts.account_for(self.caller.user_id, self.caller.name)

    @cached_property
    def link(self) -> DiscordLink:
        if link := discord_servers.link_of(self.caller.server_id):
            return link
        raise IllegalActionError("Tussle is not set up in this server yet.", "Somebody who manages it types /setup.")

    @cached_property
    def community(self) -> Community:
        if removals.keep_out(community := self.link.community, self.caller.user_id):
            mend = "To come back, ask one of its admins, or open a new invitation."
            raise ForbiddenError(f"An admin removed you from {community.name}, so you cannot use the bot here.", mend)
        return community

    @cached_property
    def actor(self) -> Actor:
        role = Role.STAFF if self.link.staff_role_id in self.caller.role_ids else Role.PLAYER
        membership.join(self.community, self.account)
        role = Role.ADMIN if self.caller.manages_server else role
        return ServerActor(self.account, community_id=self.community.pk, role=role)
