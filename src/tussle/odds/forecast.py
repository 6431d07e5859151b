"""The odds of a fight: exact where that is in reach, and else from a sample."""

from dataclasses import replace
from math import inf

from tussle.odds.best.solution import Solution
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.effort import USUAL_SAMPLES, Effort
from tussle.odds.exact.graph import Graph
from tussle.odds.exact.solve import exact_odds
from tussle.odds.result import Odds
from tussle.odds.sampling.sample import sampled_odds
from tussle.odds.search.estimate import Estimator
from tussle.odds.start import Start


class Forecaster:
    """Works out the odds from several starts in one fight, which share their work and their `play`."""

    def __init__(self, effort: Effort, starts: int = 1) -> None:
        self._effort, self._starts = effort, starts
        self._graph: Graph | None = None
        self._solution, self._estimator = Solution(effort.budget()), Estimator(effort, starts)
        self._why_sampled = "" if effort.samples is None else "a sample was asked for"

    def odds(self, start: Start) -> Odds:
        effort = self._effort
        if not self._why_sampled:
            try:
                if start.play.best:
                    return self._solution.odds(start, effort.charted)
                self._graph = self._graph or Graph(effort.budget(), start.play.claims)
                return exact_odds(self._graph, start, effort.charted)
            except TooBigError as error:
                self._why_sampled = str(error)
                self._graph, self._solution = None, Solution(Budget(0))  # Lets go of their memory.
        if start.play.best:
            return replace(self._estimator.odds(start), why_sampled=self._why_sampled)
        budget = Budget(inf if effort.samples else effort.sample_work / self._starts, effort.heartbeat)
        odds = sampled_odds(start, effort.samples or USUAL_SAMPLES, effort.seed, budget)
        return replace(odds, why_sampled=self._why_sampled)


def forecast(start: Start, effort: Effort) -> Odds:
    return Forecaster(effort).odds(start)
