"""Hears of every change that people are told of, and stores their news and a job for each notice.

A job only names what changed and is worded when sent, so no notice is out of date.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import BooleanField, ExpressionWrapper
from django.utils import timezone
from django.utils.module_loading import import_string

from tussle.site.campaign.models import PATIENCE
from tussle.site.channels import CHANNELS, news
from tussle.site.channels.interface import Channel, Topic
from tussle.site.core import jobs
from tussle.site.core.keys import digest_of
from tussle.site.models import Bout, Character, Community, Edition, Job, LedgerEntry, Request, Seat, StaffTicket

QUEUE_DELAY = timedelta(minutes=1)
"""What reaches the staff's queue within this time is told in one notice."""
_LONGEST_WARNING = timedelta(days=1)


def all_channels() -> list[type[Channel]]:
    """Imports them late, because they use the services that call this module."""
    return [import_string(path) for path in CHANNELS]


@cache
def _asking(*channels: type[Channel]) -> tuple[str, tuple[Any, ...]]:
    """The SQL that asks which channels serve a community, and its values but for the last, which is the community.

    It is kept, since a turn asks several times, and Django takes far longer to write it than the database to answer.
    """
    conditions = (ExpressionWrapper(channel.serves, BooleanField()) for channel in channels)
    sql, values = Community.objects.filter(pk=1).order_by().values_list(*conditions).query.sql_with_params()
    return sql, values[:-1]


def channels_of(community_id: int) -> list[type[Channel]]:
    """Finds those that serve a community. If none does, this one query is all that a change costs."""
    channels = all_channels()
    sql, values = _asking(*channels)
    with connection.cursor() as cursor:
        cursor.execute(sql, [*values, community_id])
        rows = cursor.fetchall()
    return [channel for row in rows for channel, serves in zip(channels, row, strict=True) if serves]


def _add(
    community_id: int, topic: Topic, number: int = 0, once: object = None, due: datetime | None = None, **more: str
) -> None:
    """Adds a job for each channel, unless one with the same topic, number and `once` was added before."""
    for channel in (one for one in channels_of(community_id) if topic in one.topics):
        key = None if once is None else f"{channel.kind}:{community_id}:{topic}:{number}:{once}"
        jobs.add(channel.kind, {"about": topic.value, "id": number, **more}, Community(pk=community_id), key, due)


def reminds_of(job: Job, due: datetime | None) -> bool:
    """Says whether a reminder was added for this deadline. One that has moved has another job."""
    return due is not None and (job.key or "").endswith(f":{due}")


def _warning_time(start: datetime, due: datetime) -> datetime:
    return due - min(_LONGEST_WARNING, (due - start) / 4)


def _tell(community_id: int, stories: Iterable[news.Story]) -> None:
    for story in stories:
        if news.store(community_id, story):
            _add(community_id, Topic.NEWS, subject=story.subject)


def fight_changed(bout: Bout, outcome_before: str | None = None) -> None:
    """`outcome_before` is None for a change that cannot be news, such as a new challenge."""
    if outcome_before is not None:
        _tell(bout.community_id, news.of_fight(bout, outcome_before))
    _add(bout.community_id, Topic.FIGHT, bout.pk)


def ticket_answered(ticket: StaffTicket) -> None:
    _tell(ticket.bout.community_id, news.of_ticket(ticket))


def rules_changed(edition: Edition) -> None:
    _tell(edition.community_id, news.of_edition(edition))


def character_changed(entry: LedgerEntry) -> None:
    _tell(entry.character.community_id, news.of_entry(entry))


def sheet_proposed(character: Character) -> None:
    _tell(character.community_id, news.of_sheet(character))
    queue_changed(character.community_id)


def portrait_taken_down(character: Character) -> None:
    _tell(character.community_id, news.of_portrait(character))


def turn_passed(seat: Seat) -> None:
    _tell(seat.bout.community_id, news.of_passed_turn(seat))


def late(seat: Seat) -> None:
    _add(seat.bout.community_id, Topic.DEADLINE, seat.pk, f"late:{seat.due}")


def sheet_judged(character: Character) -> None:
    _tell(character.community_id, news.of_sheet(character))
    _add(character.community_id, Topic.SHEET, character.pk)


def greet(community: Community, *, for_staff: bool) -> None:
    _add(community.pk, Topic.GREETING, int(for_staff))


def refused(community_id: int, bout_id: int | None, text: str) -> None:
    """Warns staff that a channel refuses a message. Once a day is enough, and ends it if the warning is refused too."""
    _add(community_id, Topic.REFUSAL, bout_id or 0, f"{timezone.now().date()}:{digest_of(text)[:12]}", text=text)


def queue_changed(community_id: int, when: datetime | None = None) -> None:
    _add(community_id, Topic.QUEUE, once=when, due=(when or timezone.now()) + QUEUE_DELAY)


def request_changed(request: Request) -> None:
    _tell(request.community_id, news.of_request(request))
    community, number = request.community_id, request.pk
    if not channels_of(community):
        return
    topic = Topic.REQUEST if request.pending else Topic.DECISION
    _add(community, topic, number, once=f"{request.verdict}:{request.consent}")
    if not request.pending:
        return
    queue_changed(community)
    if request.due:
        # A restore moves the deadline and not the start, so the time that was allowed comes from the rules.
        steals = request.community.rulebook.steals
        start = request.due - timedelta(hours=steals.hours) if steals else request.created
        _add(community, Topic.REQUEST_DEADLINE, number, request.due, _warning_time(start, request.due))
        queue_changed(community, request.due)
    elif request.consent == Request.Consent.AWAITED:
        queue_changed(community, request.created + PATIENCE)


def add_reminders(bout: Bout) -> None:
    """Adds the notices for when a fight's deadlines draw near, and for when they pass."""
    seats = list(bout.seats.all())
    if bout.stage == Bout.Stage.RUNNING and not any(seat.waiting for seat in seats):
        queue_changed(bout.community_id)  # It waits for marks.
    for seat in seats:
        if seat.due and seat.clock_started and bout.paused_since is None:
            _add(bout.community_id, Topic.DEADLINE, seat.pk, seat.due, _warning_time(seat.clock_started, seat.due))
            queue_changed(bout.community_id, seat.due)
        if seat.waiting and seat.staff_run and not seat.thinking_since:
            queue_changed(bout.community_id)


def catch_up(community: Community) -> None:
    """Tells all that is open again, after a community's channels have changed or all its deadlines have moved."""
    if not channels_of(community.pk):
        return
    for number in community.bouts.filter(stage__in=Bout.OPEN_STAGES).values_list("pk", flat=True):
        _add(community.pk, Topic.FIGHT, number)
    for request in community.requests.filter(status=Request.Status.PENDING):
        request_changed(request)
    queue_changed(community.pk)
