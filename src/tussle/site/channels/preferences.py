"""Reads and changes what each person is pinged about, and the Discord ID that she is pinged by."""

import re
from collections.abc import Collection, Iterable

from django.db import transaction

from tussle.errors import InputError
from tussle.site.channels.models import Interest
from tussle.site.core.access import Actor
from tussle.site.models import Account, DiscordUser, Preferences


def of(actor: Actor) -> Preferences:
    account = actor.signed_in()
    return Preferences.objects.filter(account=account).first() or Preferences(account=account)


@transaction.atomic
def change(actor: Actor, interests: Collection[str] | None, discord_id: str | None) -> Preferences:
    """Changes those that are not None. An empty ID removes it."""
    preferences = of(actor)
    if interests is not None:
        preferences.muted = [one for one in Interest.values if one not in interests]
    if discord_id is not None:
        preferences.discord_id = _checked_id(preferences.account, discord_id.strip())
    preferences.save()
    return preferences


def _checked_id(account: Account, typed: str) -> str:
    if not typed:
        return ""
    if not (found := re.fullmatch(r"([1-9][0-9]{16,19})|<@!?([1-9][0-9]{16,19})>", typed)):
        mend = "It is a long number, not your name. In Discord, turn on Developer Mode, then use Copy User ID."
        raise InputError("This is not a Discord ID.", mend, ("discord_id",))
    if DiscordUser.objects.filter(user_id=found[1] or found[2]).exclude(account=account).exists():
        raise InputError("This Discord user is linked to another account here.", path=("discord_id",))
    return found[1] or found[2]


def who_wants(interest: Interest, people: Iterable[Account | None]) -> list[Account]:
    accounts = [one for one in people if one]
    muted = dict(Preferences.objects.filter(account__in=accounts).values_list("account", "muted"))
    return [one for one in accounts if interest not in muted.get(one.pk, ())]


def discord_ids(accounts: Collection[Account]) -> dict[int, str]:
    """Gives the ID that pings each. A linked one is proven, so it beats one that anybody typed."""
    typed = Preferences.objects.filter(account__in=accounts).exclude(discord_id="")
    unlinked = typed.exclude(discord_id__in=DiscordUser.objects.values("user_id"))
    linked = DiscordUser.objects.filter(account__in=accounts)
    return dict(unlinked.values_list("account", "discord_id")) | dict(linked.values_list("account", "user_id"))
