"""Estimates the odds under best play: the fighters learn a policy, and fights under it are sampled with fresh dice."""

from math import inf

from tussle.odds.budget import Budget
from tussle.odds.effort import Effort
from tussle.odds.result import Odds
from tussle.odds.sampling.sample import sampled_odds
from tussle.odds.search.learning import learnt_policy
from tussle.odds.search.playouts import Playouts
from tussle.odds.start import Start

SHARE = 0.5


def estimated_odds(start: Start, effort: Effort) -> Odds:
    playouts = Playouts(start.play, Budget(inf, effort.heartbeat), effort.seed)
    policy = learnt_policy(start, playouts, SHARE * effort.sample_work)
    budget = Budget(inf if effort.samples else (1 - SHARE) * effort.sample_work, effort.heartbeat)
    return sampled_odds(start, effort.samples or 20_000, effort.seed, budget, policy.choose)
