"""What those who run a server do through the bot, and what needs more than one of the site's services."""

from django.db import transaction

from tussle.errors import IllegalActionError, InputError
from tussle.site.channels.discord.services import discord_accounts, discord_servers, lookup
from tussle.site.channels.discord.services.callers import Caller, Visit
from tussle.site.characters.services import owners
from tussle.site.communities.services import communities, membership, removals
from tussle.site.core.access import Actor
from tussle.site.core.errors import ForbiddenError
from tussle.site.core.keys import digest_of
from tussle.site.models import Account, Character, Community, DiscordLink, Edition, Role
from tussle.site.rulebooks.services import publishing, rulebooks
from tussle.text import either, find


def server_setup(caller: Caller, role: str, staff_channel: str, *, shut_out: bool) -> discord_servers.ServerSetup:
    """Checks that this caller may set the bot up here, and that it could work."""
    if not caller.manages_server:
        raise ForbiddenError("Only those who may manage this server can set Tussle up.")
    if not caller.in_text_channel:
        raise InputError("Use this in the text channel where fights are to take place.")
    if caller.lacking:
        cause = f"The bot lacks these permissions here: {either(caller.lacking, 'and')}."
        raise IllegalActionError(cause, "Allow them in the channel's settings, or use another channel.")
    if shut_out:
        mend = "Add the bot to that channel, with View Channel and Send Messages."
        raise IllegalActionError("The bot cannot post in the staff's channel.", mend)
    if role == caller.server_id:  # The id of the role that everyone has.
        raise InputError("With this role, everyone would be staff.", "Choose another, or leave it out.")
    return discord_servers.ServerSetup(caller.server_id, caller.channel_id, staff_channel, role)


def found(visit: Visit, rules: str, server: discord_servers.ServerSetup) -> DiscordLink:
    """Founds a server's community. Adding the bot to the server counts as the host's invitation."""
    founder = Actor(Account(pk=visit.account.pk, username=visit.account.username, is_host=True))
    settings = communities.Settings(visit.caller.server_name, private=True, format=Community.Format.MARKDOWN)
    communities.must_have_no_faults(rules)
    with transaction.atomic():
        return discord_servers.connect(Actor(visit.account), communities.create(founder, "", rules, settings), server)


def connect_own(visit: Visit, typed: str, server: discord_servers.ServerSetup) -> DiscordLink:
    """Connects a community that is already on the site, named by its name or its address."""
    if not (own := {one.slug: one for one in lookup.administered_communities(visit)}):
        raise ForbiddenError("You are no community's admin.", "If you are one on the site, use /link first.")
    slugs = {key: slug for slug, one in own.items() for key in (one.name, slug)}
    return discord_servers.connect(Actor(visit.account), own[find(typed, slugs, "community")], server)


@transaction.atomic
def disconnect(visit: Visit) -> None:
    """Leaves the caller an admin: a role that comes from the server ends here, and the founder may be long gone."""
    communities.set_role(visit.actor, visit.community, visit.account.pk, Role.ADMIN)
    discord_servers.disconnect(visit.actor, visit.community)


@transaction.atomic
def publish(visit: Visit, text: str, seen: str, note: str, answers: publishing.Answers) -> Edition:
    draft = rulebooks.save_draft(visit.actor, visit.community, text, seen).draft
    return publishing.publish(
        visit.actor, visit.community, digest_of(draft), note, answers, despite_invalid=True, despite_faults=True
    )


def set_role(visit: Visit, user_id: str, name: str, role: Role) -> Account:
    visit.actor.must_be(Role.ADMIN, visit.community)
    membership.join(visit.community, account := discord_accounts.account_for(user_id, name))
    communities.set_role(visit.actor, visit.community, account.pk, role)
    return account


def assign(visit: Visit, user_id: str, name: str, moved: list[Character]) -> Account:
    visit.actor.must_be(Role.STAFF, visit.community)
    if removals.keep_out(visit.community, user_id):
        raise IllegalActionError(f"An admin removed {name}.", "An admin can let them back in with /admin role.")
    account = discord_accounts.account_for(user_id, name)
    with transaction.atomic():
        member = membership.join(visit.community, account)
        for one in moved:
            owners.transfer(visit.actor, one, member, "Assigned on Discord")
    return account


def deletable_account(visit: Visit) -> Actor:
    """Gives the caller's own actor, unless the account has a password that deleting it needs."""
    if visit.account.has_usable_password():
        raise ForbiddenError("This account has a password.", "Delete it on the site, from your account's page.")
    return Actor(visit.account)
