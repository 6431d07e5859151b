"""What the worker does for a practice: the opponent's moves, and then the review, a short piece in each job."""

import json
from collections import deque
from functools import lru_cache
from itertools import islice

from tussle import limits
from tussle.engine import write_action
from tussle.match import Match
from tussle.odds.effort import Effort
from tussle.odds.opponent import Opponent
from tussle.odds.play import Play
from tussle.practice import Partner, decisions, is_due, level_named, rate
from tussle.site.core import jobs
from tussle.site.models import Job, Practice
from tussle.site.odds.services.questions import rulebook_of
from tussle.site.practice.services.practices import THINKING, is_over, replayed, store

_WORK_OF_A_MOVE = 1_500
_MOST_MOVES, _MOST_ESTIMATES = 4, 4
_too_big = deque[str](maxlen=500)
"""The duels that could not be solved, since each try takes seconds."""


@lru_cache(maxsize=4)
def _opponent(duel: str, bonuses: bool, exact: bool) -> Opponent:
    """Kept for each duel, since it remembers what it has solved."""
    return Opponent(Effort(limits.SITE_ODDS_WORK, _WORK_OF_A_MOVE), Play(best=True, claims=bonuses), exact)


def _answer(practice: Practice, match: Match, opponent: Opponent) -> None:
    partner, made = Partner(opponent, level_named(practice.level), practice.seed), list[object]()
    while is_due(match) and len(made) < _MOST_MOVES:
        made.append(write_action(partner.move(match)))
    store(practice, actions=[*practice.actions, *made])


def _review(practice: Practice, match: Match, opponent: Opponent) -> None:
    rated, estimates = list(practice.rated), 0
    for decision in islice(decisions(match), len(rated), None):
        if estimates == _MOST_ESTIMATES:
            return store(practice, rated=rated)
        rated.append(rate(decision, opponent))
        estimates += not rated[-1].exact
    return store(practice, rated=rated, reviewed=True)


@jobs.handles(THINKING, lane="practice")
def think(job: Job) -> None:
    rulebook_of(job)
    if practice := Practice.objects.filter(pk=job.payload["practice"], reviewed=False).first():
        # A community has one thread at a time, so no two threads share an opponent.
        duel = json.dumps([practice.community_id, practice.rules_id, practice.start, practice.bonuses])
        match, opponent = replayed(practice), _opponent(duel, practice.bonuses, duel not in _too_big)
        (_review if is_over(practice, match) else _answer)(practice, match, opponent)
        if not opponent.solves and duel not in _too_big:
            _too_big.append(duel)
