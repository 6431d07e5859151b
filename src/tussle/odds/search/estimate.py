"""Estimates the odds under best play: the fighters learn a policy, and fights under it are sampled with fresh dice."""

from collections import Counter
from dataclasses import replace
from math import inf

from tussle.engine import Aim, Fight
from tussle.odds.best.solution import Use
from tussle.odds.budget import Budget
from tussle.odds.effort import USUAL_SAMPLES, Effort
from tussle.odds.result import Odds
from tussle.odds.sampling.sample import sampled_odds
from tussle.odds.search.learning import WORK_OF_A_LOOK, learnt_policy, play_under
from tussle.odds.search.playouts import Playouts, allowed_aims
from tussle.odds.search.policy import Policy
from tussle.odds.start import Start

_FOR_LEARNING, _FOR_USES = 0.6, 0.2
"""Shares of the work of a sample."""


class Estimator:
    """Estimates from several starts in one fight, which share their `play` and a policy learnt from the first."""

    def __init__(self, effort: Effort, starts: int = 1) -> None:
        self._effort, self._starts = effort, starts
        self._policy: Policy | None = None

    def _playouts(self, start: Start, purpose: str) -> Playouts:
        return Playouts(start.play, Budget(inf, self._effort.heartbeat), f"{self._effort.seed} {purpose}")

    def _learnt(self, start: Start) -> Policy:
        work = _FOR_LEARNING * self._effort.sample_work
        self._policy = self._policy or learnt_policy(replace(start, aim=None), self._playouts(start, "learning"), work)
        return self._policy

    def odds(self, start: Start) -> Odds:
        effort = self._effort
        work = inf if effort.samples else (1 - _FOR_LEARNING) * effort.sample_work / self._starts
        budget, policy = Budget(work, effort.heartbeat), self._learnt(start)
        return sampled_odds(start, effort.samples or USUAL_SAMPLES, effort.seed, budget, policy.choose)

    def uses(self, start: Start) -> list[dict[str, Use]]:
        """How each fighter uses its moves, in a few more fights. A move counts as needed whenever it is played."""
        policy, playouts, fights = self._learnt(start), self._playouts(start, "uses"), 0
        offered, played = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
        work = _FOR_USES * self._effort.sample_work

        def count(fight: Fight, aim: Aim | None) -> None:
            playouts.budget.spend(WORK_OF_A_LOOK * len(fight.setup.rulebook.moves))
            if aim and len(moves := sorted({one[:2] for one in allowed_aims(fight, aim.who, start.play)})) > 1:
                offered.update(moves)
                played[aim.who, aim.move] += 1

        while playouts.budget.spent <= work:
            play_under(policy, start, playouts, work, count)
            fights += 1
        uses: list[dict[str, Use]] = [{} for _ in start.sheets]
        for (who, move), times in offered.items():
            if who < len(uses):
                uses[who][move] = Use(times / fights, *[played[who, move] / fights] * 2)
        return uses
