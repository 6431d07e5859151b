"""Questions that the worker answers: asking each once, and what their handlers share."""

import json
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from tussle.errors import LimitError
from tussle.rulebook import Rulebook
from tussle.site.core import jobs, throttle
from tussle.site.core.access import Actor
from tussle.site.core.errors import ThrottledError
from tussle.site.core.keys import digest_of
from tussle.site.models import Community, Job, Rules

_FAILURES_KEPT = timedelta(minutes=10)
_MOST_ATTEMPTS = 3
_SECONDS_BETWEEN_REPORTS = 2


class Kind(NamedTuple):
    name: str
    days_kept: int
    most_waiting: int = 10
    """The most waiting jobs of one community, so that it cannot hold up the others."""


def _expired_failure() -> Q:
    now = timezone.now()
    return Q(state=Job.State.FAILED) & ~Q(created__range=(now - _FAILURES_KEPT, now + jobs.CLOCKS_DIFFER))


def ask(actor: Actor, kind: Kind, community: Community, rules: Rules, payload: Mapping[str, Any]) -> Job:
    """Queues a job, or finds the one that the same question got before."""
    payload = {"rules": rules.digest, **payload}
    key = digest_of(json.dumps([kind.name, community.pk, payload]))
    if known := Job.objects.exclude(_expired_failure()).filter(key=key).first():
        return known
    with transaction.atomic():
        too_old = Q(created__lt=timezone.now() - timedelta(days=kind.days_kept))
        Job.objects.filter(_expired_failure() | too_old, kind=kind.name).delete()
        if community.jobs.filter(kind=kind.name, state=Job.State.WAITING).count() >= kind.most_waiting:
            raise ThrottledError("Earlier odds of this community are still being worked out.", "Try again after them.")
        throttle.count(throttle.ODDS, actor.account.pk if actor.account else f"guest of {community.pk}")
        return jobs.add(kind.name, payload, community, key)


def rules_of(job: Job) -> Rules:
    return Rules.objects.get(digest=job.payload["rules"])


def rulebook_of(job: Job) -> Rulebook:
    """Gives a handler its rules, unless the job has stopped the worker too often."""
    if job.attempts > _MOST_ATTEMPTS:
        raise LimitError("The site stopped each time that it worked on this.", "Try fewer or smaller fighters.")
    return rules_of(job).rulebook


def reporter(job: Job) -> Callable[..., None]:
    """Gives a callback that saves progress. It saves seldom, since a write makes turns wait for the database."""
    last = time.monotonic()

    def report(done: int = 0, whole: int = 1) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            jobs.report_progress(job, done / whole)
            last = time.monotonic()

    return report
