"""Seasons, which admins start and end. At most one is running."""

from datetime import date, datetime, time

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tussle.errors import IllegalActionError, InputError
from tussle.site.core.access import Actor, row_in
from tussle.site.core.texts import short_text
from tussle.site.models import Community, Role, Season
from tussle.site.rankings.services import counting
from tussle.text import fold

_FIRST_DAY = date(2000, 1, 1)


def newest_first(community: Community) -> QuerySet[Season]:
    return community.seasons.all()


def numbered(community: Community, number: int) -> Season:
    return row_in(community.seasons.all(), "season", pk=number)


@transaction.atomic
def start(actor: Actor, community: Community, name: str, since: date | None = None) -> Season:
    """Starts a season now, or from an earlier day. The one before it ends there."""
    actor.must_be(Role.ADMIN, community)
    name, earlier = short_text(name, "name", needed="Give the season a name."), list(community.seasons.all())
    if any(fold(one.name) == fold(name) for one in earlier):
        raise InputError("There is already a season with this name.", "Choose another.", ("name",))
    started = timezone.now()
    if since:
        if not _FIRST_DAY <= since <= timezone.localdate(timezone=community.zone):
            raise InputError(f"Choose a day from the year {_FIRST_DAY.year} up to today.", path=("since",))
        started = datetime.combine(since, time(), community.zone)
    if earlier and started <= earlier[0].started and since:
        cause = f"{earlier[0].name} started on that day or later."
        raise InputError(cause, "Choose a later day, or leave this empty.", ("since",))
    if earlier and (earlier[0].ended is None or earlier[0].ended > started):
        earlier[0].ended = started
        earlier[0].save()
    season = community.seasons.create(name=name, started=started)
    if community.bouts.filter(ended__gte=started).exists():
        counting.recount(community)
    return season


@transaction.atomic
def end(actor: Actor, community: Community, number: int) -> Season:
    actor.must_be(Role.ADMIN, community)
    if (season := numbered(community, number)).ended:
        raise IllegalActionError(f"{season.name} is already over.")
    season.ended = timezone.now()
    season.save()
    if community.bouts.filter(ended__gte=season.ended).exists():
        counting.recount(community)
    return season


@transaction.atomic
def delete(actor: Actor, community: Community, number: int) -> None:
    """Deletes a season and its rankings. Its fights still count for their months and for all time."""
    actor.must_be(Role.ADMIN, community)
    season = numbered(community, number)
    community.standings.filter(period=season.period).delete()
    season.delete()
