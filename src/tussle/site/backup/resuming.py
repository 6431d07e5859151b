"""Restarts the clocks and dice of restored or imported fights."""

from datetime import datetime, timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from tussle.engine import Renewal
from tussle.site.bosses.services.thinking import think_again
from tussle.site.channels import outbox
from tussle.site.fights.services.renewals import drop_picks, renew_chains
from tussle.site.models import Bout, Community, OpenChallenge, Request, Seat


def resume(communities: QuerySet[Community], why: Renewal, since: datetime) -> int:
    """Moves deadlines on by the file's age and renews the dice. Gives the number of fights with new dice."""
    lost = max(timezone.now() - since, timedelta())
    # A paused fight gets its time back when the pause ends.
    running = Seat.objects.filter(bout__community__in=communities, bout__paused_since=None).exclude(due=None)
    running.update(due=F("due") + lost, clock_started=F("clock_started") + lost)
    pending = Request.objects.filter(community__in=communities, status=Request.Status.PENDING, due__gt=since)
    pending.update(due=F("due") + lost)
    OpenChallenge.objects.filter(community__in=communities, ends__gt=since).update(ends=F("ends") + lost)
    for community in communities:
        outbox.catch_up(community)
    renewed = renew_chains(bouts := Bout.objects.filter(community__in=communities), why)
    drop_picks(bouts, why)
    think_again(bouts)
    return renewed
