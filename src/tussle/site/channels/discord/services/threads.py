"""Which thread a fight is told in, how far it has been told, and what there is to tell."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from tussle.site.channels.discord.services.callers import Visit
from tussle.site.fights.services import challenges
from tussle.site.models import Bout, Character, Community, DiscordThread

BORROWED = {"borrowed": True}
"""What has been told in a thread that is not the bot's own, until it has posted there."""


def thread_for(bout: Bout, changed: datetime) -> DiscordThread | None:
    """Gives None for a fight that had ended before Discord heard of it, which a later change must not dig up."""
    if bout.ended and bout.ended < changed and not DiscordThread.objects.filter(bout=bout).exists():
        return None
    thread = DiscordThread.objects.get_or_create(bout=bout)[0]
    thread.bout = bout
    return thread


def save(thread: DiscordThread) -> None:
    """Stores its id and what it was told, unless it was deleted in the meantime."""
    DiscordThread.objects.filter(pk=thread.pk).update(thread_id=thread.thread_id, told=thread.told)


def id_of(bout: Bout | None) -> str | None:
    return DiscordThread.objects.filter(bout=bout).values_list("thread_id", flat=True).first()


def fight_in(community: Community, thread_id: str) -> Bout | None:
    """Gives the latest fight in a thread, since a scene's can hold several."""
    bouts = community.bouts.select_related("community", "rules")
    return bouts.filter(discord_thread__thread_id=thread_id).order_by("pk").last()


@transaction.atomic
def challenge(visit: Visit, sides: Sequence[Sequence[Character]], terms: challenges.Terms) -> Bout:
    """Makes a challenge, and chooses where it is told. One made in a scene's thread stays there, if that is free."""
    caller, other = visit.caller, fight_in(visit.community, visit.caller.channel_id)
    thread = DiscordThread(bout=challenges.challenge(visit.actor, visit.community, sides, terms))
    if caller.in_text_channel and not caller.lacking:
        thread.channel_id = caller.channel_id
    elif caller.in_thread and not caller.lacking and (other is None or other.stage not in Bout.OPEN_STAGES):
        thread.thread_id, thread.told = caller.channel_id, BORROWED
    thread.save()
    return thread.bout


def steps_with_prose(bout: Bout) -> list[int]:
    return list(bout.steps.filter(sealed__has_key="text").values_list("number", flat=True))
