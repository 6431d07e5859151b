"""Solves the duels one by one, and once for all builds that agree on every field that a duel reads."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from tussle import limits
from tussle.engine import set_up
from tussle.odds.balance.pool import Experiment, runner
from tussle.odds.budget import Budget
from tussle.odds.builds.facts import SEATS, Fact, Facts, Watch
from tussle.odds.builds.listing import Build
from tussle.odds.builds.means import SOLVING, Means
from tussle.odds.builds.pairings import Pairings
from tussle.odds.exact.graph import Graph
from tussle.odds.exact.solve import exact_odds
from tussle.odds.play import Play
from tussle.odds.start import Start
from tussle.rulebook import Sheet, rulebook_from_text


class Rules(NamedTuple):
    """A fight's set-up as plain values, which can go to another process."""

    text: str
    file: str
    options: Mapping[str, object]
    rounds: int | None
    turns: int | None
    claims: bool

    def start(self, pair: Sequence[Build]) -> Start:
        named = [build.sheet | {"name": name} for build, name in zip(pair, SEATS, strict=True)]
        setup, sheets = set_up(rulebook_from_text(self.text, self.file), named, self.options, self.rounds, self.turns)
        return Start.before_opening(setup, sheets, Play(claims=self.claims))


class _Duel(NamedTuple):
    lead: float
    ends: float
    read: set[Fact]
    work: float


def _duel(rules: Rules, pair: Sequence[Build], work: float) -> _Duel:
    start, budget = rules.start(pair), Budget(work)
    watches = [Watch(dict[Any, Any](sheet.values)) for sheet in start.entering]
    watched = replace(start, entering=tuple(watch.sheet(seat) for seat, watch in enumerate(watches)))
    odds = exact_odds(Graph(budget, rules.claims), watched, charted=False)
    lead = odds.wins[SEATS[0]] - odds.wins[SEATS[1]]
    return _Duel(lead, 1 - odds.endless, watches[0].read | watches[1].read, budget.spent)


def duel(rules: Rules, pair: Sequence[Build], work: float = limits.ODDS_WORK) -> Experiment:
    return Experiment(f"{pair[0].name} against {pair[1].name}", partial(_duel, rules, pair, work))


def solved_singly(rules: Rules, builds: Sequence[Build], sheets: Sequence[Sheet], means: Means) -> Pairings:
    """Raises TooBigError for a duel that exact odds do not reach."""
    facts = Facts([dict[Any, Any](sheet.values) for sheet in sheets])
    duels: dict[tuple[int, ...], _Duel] = {}
    each = min(limits.ODDS_WORK, max(limits.BALANCE_WORK, means.work / len(builds) ** 2))
    done, pairs = count(1), list[tuple[int, ...]]()
    with runner(means.cores, lambda: means.progress(f"{SOLVING} one by one", next(done), len(pairs))) as run:
        while True:  # One build stands for its kind only as long as nothing else about it is read.
            firsts, kinds = facts.kinds({fact for one in duels.values() for fact in one.read})
            means.check_kinds(len(firsts))
            means.check_work(len(firsts) ** 2, len(firsts) ** 2 * fmean([one.work for one in duels.values()] or [0]))
            pairs = list(product(firsts.tolist(), repeat=2))
            if not (new := [pair for pair in pairs if pair not in duels]):
                break
            duels |= zip(new, run([duel(rules, [builds[at] for at in pair], each) for pair in new]), strict=True)
    lead, ends = np.array([duels[pair][:2] for pair in pairs]).T.reshape(2, len(firsts), -1)
    return Pairings(kinds, lead, ends, np.zeros_like(lead))
