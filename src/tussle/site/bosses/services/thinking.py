"""Has the computer move for a fighter. It thinks outside the write lock, and is given only the position."""

import logging
import secrets
from typing import cast

from django.db.models import QuerySet
from django.utils import timezone

from tussle import limits
from tussle.engine import Action
from tussle.match import LEVELS, Thought
from tussle.odds.effort import Effort
from tussle.odds.opponent import Level, Opponent
from tussle.site.core import jobs
from tussle.site.fights.models import TIME_TO_THINK
from tussle.site.fights.services import clocks
from tussle.site.fights.services.journal import THINK, Journal, keeping_failed_tries, load_match
from tussle.site.models import Bout, Job

_WORK = limits.SITE_ODDS_WORK / 2
_log = logging.getLogger("tussle")


def _choice(thought: Thought) -> Action | None:
    """Its chance is fresh each time, so that nobody can work out a secret pick."""
    try:
        opponent = Opponent(Effort(_WORK, _WORK, seed=secrets.token_hex(16)))
        return opponent.action(thought.fight, thought.who, cast(Level, thought.level), secrets.SystemRandom())
    except Exception:  # Whatever went wrong, its tactic can still move.
        _log.exception("The computer could not choose a move.")
        return None


def _play(journal: Journal, action: Action | None) -> None:
    with journal.playing() as match:
        match.play_thought(action)
    journal.close()


@jobs.handles(THINK, lane="bosses")
def think(job: Job) -> None:
    """Makes one move, if the fight is still where it was. Whatever moved it on has asked for a job of its own."""
    Job.objects.filter(kind=THINK, state__in=(Job.State.DONE, Job.State.FAILED)).delete()
    at_that_step = Bout.objects.filter(pk=job.payload["fight"], step=job.payload["step"])
    if not (bout := at_that_step.first()) or not (thought := load_match(bout, list(bout.seats.all())).thought_due):
        return
    action = _choice(thought) if job.attempts < 2 else None  # The first try may have stopped the worker.
    with keeping_failed_tries():
        due = (journal := Journal(bout)).match.thought_due if at_that_step.exists() else None
        if due and (due.who, due.level) == (thought.who, thought.level):
            _play(journal, action)


def stop_waiting(bout: Bout) -> Bout:
    """Lets its tactic move for a fighter that the worker has kept waiting. Gives the fight as it then is."""
    overdue = bout.seats.filter(thinking_since__lt=timezone.now() - TIME_TO_THINK)
    if not overdue.exists():
        return bout
    with keeping_failed_tries():
        if overdue.exists():
            _play(Journal(bout), None)
    return clocks.locked(bout)


def think_again(bouts: QuerySet[Bout]) -> None:
    """Asks anew for the moves that fights wait for, after a restore or an import."""
    for bout in bouts.filter(stage=Bout.Stage.RUNNING, seats__run_by__in=LEVELS).distinct().only("pk"):
        Journal(bout).close()
