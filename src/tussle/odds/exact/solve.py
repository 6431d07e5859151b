"""The exact odds of a duel."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from tussle.odds.budget import TooBigError
from tussle.odds.exact.graph import Graph
from tussle.odds.exact.sweep import Sweep, Watch
from tussle.odds.result import Odds, Tally, odds_of
from tussle.odds.start import Start

_ALL = 1 - 1e-11
_SWEPT_ROUNDS = 200
_CHARTED_ROUNDS = 20_000
_CHARTED_SHARE = 0.96


def _with_the_rest(sweep: Sweep, charted: bool) -> Tally:
    from tussle.odds.exact.long_run import solve_the_rest  # SciPy takes longer to load than most odds take.

    try:
        rest = solve_the_rest(sweep.graph, sweep.unfinished())
    except TooBigError:
        if sweep.run(_CHARTED_ROUNDS, _ALL):
            return sweep.tally
        raise
    tally = deepcopy(sweep.tally)
    for end, chance in rest.ends.items():
        tally.ends[end] += chance
    tally.finished, tally.round_sum = tally.finished + rest.finished, tally.round_sum + rest.round_sum
    tally.endless = rest.endless
    if charted:
        with suppress(TooBigError):
            sweep.run(_CHARTED_ROUNDS, _CHARTED_SHARE * tally.finished)
        tally.by_round = sweep.tally.by_round
    return tally


def must_be_a_duel(start: Start) -> None:
    if len(start.sheets) != 2 and not start.fight.over:
        raise TooBigError("it has more than two fighters")
    if start.fight.setup.rulebook.summons and not start.fight.over:
        raise TooBigError("fighters can be summoned into it")


def exact_odds(graph: Graph, start: Start, charted: bool, watch: Watch | None = None) -> Odds:
    """Works out a duel's odds. `charted` follows a very long fight further, for the spread of its length."""
    must_be_a_duel(start)
    origins, ended = graph.enter(start)
    tally = Tally()
    for end, number, chance in ended:
        tally.add(end, number, chance)
    sweep = Sweep(graph, origins, tally, watch)
    if not sweep.run(_SWEPT_ROUNDS, _ALL):
        tally = _with_the_rest(sweep, charted)
    return replace(odds_of(tally, start, "exact"), states=graph.states)
