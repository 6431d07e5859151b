"""Best play in each cell of one node, given the value of every row against every column."""

from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tussle.odds.best.nodes import SIGNS, TIE, Allowed, Mixes, against, seen_by
from tussle.odds.budget import Budget, TooBigError, check_cases
from tussle.odds.vector.splitter import BoolArray, Chances

_PIVOTS_FOR_A_LINE = 10
_ROUNDING = 1e-14
_PRECISIONS: list[tuple[Callable[[Any], Any], float, float]] = [
    (np.asarray, _ROUNDING, 4),
    (np.longdouble, _ROUNDING, 20),
    (np.vectorize(Fraction), 0, 10_000),
]
"""Ways to hold numbers, each with its rounding and its price. A game goes to the next if its mixes fail their check."""


def best_of(values: Chances, allowed: BoolArray) -> Chances:
    best: Chances = values.max(axis=0) if allowed.all() else np.where(allowed, values, -np.inf).max(axis=0)
    return best


def _one_best(values: Chances, allowed: BoolArray, urgent: int) -> tuple[Chances, Any]:
    """Of equal lines it takes an urgent one, and of those the one that is best most often. So few are in use."""
    best = best_of(values, allowed)
    chosen, taken = (values >= best - TIE) & allowed, np.zeros(best.shape, bool)
    order = sorted(range(urgent), key=lambda line: -np.count_nonzero(chosen[line]))
    for line in (*order, *range(urgent, len(chosen))):
        chosen[line] &= ~taken
        taken |= chosen[line]
    return best, chosen


def _simplex(games: NDArray[Any], rounding: float) -> tuple[Chances, Chances]:
    """Both mixes of each game, whose values are all above 0. It takes floats, or fractions for no rounding."""
    count, rows, columns = games.shape
    # The columns get as much weight as they can while no row earns over 1. The rows' weights are the prices of that.
    tables = np.zeros((count, rows + 1, columns + rows + 1), games.dtype)
    tables[:, :rows, :columns], tables[:, :rows, columns:-1] = games, np.eye(rows, dtype=int)
    tables[:, :rows, -1], tables[:, rows, :columns] = 1, -1
    basis, unfinished = np.tile(columns + np.arange(rows), (count, 1)), np.arange(count)
    for _ in range(_PIVOTS_FOR_A_LINE * (rows + columns)):
        prices = tables[unfinished, rows, :-1]
        gains = prices.min(axis=1) < -rounding
        if not gains.any():
            break
        unfinished, entering = unfinished[gains], prices.argmin(axis=1)[gains]
        part, each = tables[unfinished], np.arange(len(unfinished))
        column = part[each, :, entering]
        usable = column[:, :rows] > 10 * rounding
        leaving = np.where(usable, part[:, :rows, -1] / np.where(usable, column[:, :rows], 1), np.inf).argmin(axis=1)
        row = part[each, leaving] / column[each, leaving, None]
        part -= column[:, :, None] * row[:, None, :]
        part[each, leaving] = row
        tables[unfinished], basis[unfinished, leaving] = part, entering
    weights = np.zeros((count, columns + rows))
    np.put_along_axis(weights, basis, tables[:, :rows, -1].astype(float), axis=1)
    return tables[:, rows, columns:-1].astype(float), weights[:, :columns]


def _as_mix(weights: Chances, allowed: BoolArray) -> Chances:
    mix: Chances = weights.T * (weights.T > _ROUNDING) * allowed
    mix /= mix.sum(axis=0)
    return mix


def _mixed(table: Chances, allowed: Allowed, budget: Budget) -> tuple[Chances, Mixes]:
    rows, columns, *shape = table.shape
    cells_each = (rows + 1) * (rows + columns + 1)
    check_cases(cells_each * prod(shape))
    table = table.reshape(rows, columns, -1)
    first, second = (np.broadcast_to(one, (len(one), *shape)).reshape(len(one), -1) for one in allowed)
    legal = first[:, None] & second
    low, high = np.where(legal, table, np.inf).min(axis=(0, 1)), np.where(legal, table, -np.inf).max(axis=(0, 1))
    # From 1 to 2, however near the values are. An illegal line is worse than any other for whoever would play it.
    games = np.where(legal, 1 + (table - low) / np.where(high - low > _ROUNDING, high - low, np.inf), 0.5)
    games = np.moveaxis(np.where(second, games, 3), -1, 0)
    mine, theirs, unsure = np.ones((len(games), rows)), np.ones((len(games), columns)), np.ones(len(games), bool)
    for as_numbers, rounding, price in _PRECISIONS:
        budget.spend_on_cells(150_000 + price * int(unsure.sum()) * cells_each * min(rows, columns))
        mine[unsure], theirs[unsure] = _simplex(as_numbers(games[unsure]), rounding)
        with np.errstate(invalid="ignore"):
            mixes = _as_mix(mine, first), _as_mix(theirs, second)
        most, least = best_of(against(table, mixes[1]), first), -best_of(against(seen_by(1, table), mixes[0]), second)
        if not (unsure := ~(most - least <= TIE / 4)).any():
            return ((most + least) / 2).reshape(shape), (mixes[0].reshape(-1, *shape), mixes[1].reshape(-1, *shape))
    raise TooBigError("its secret picks cannot be worked out closely enough")


def best_mixes(table: Chances, allowed: Allowed, budget: Budget, urgent: int = 0) -> tuple[Chances, Mixes]:
    """The value of each cell, and how each fighter plays there."""
    rows, columns = table.shape[:2]
    unasked: Any = np.ones((1, 1, 1), bool)
    if min(rows, columns) > 1:
        return _mixed(table, allowed, budget)
    if rows == columns:
        return table[0, 0], (unasked, unasked)
    budget.spend_on_cells(5_000 + 2 * table.size)
    who = int(columns > 1)
    best, chosen = _one_best(seen_by(who, table)[:, 0], allowed[who], urgent)
    return SIGNS[who] * best, (unasked, chosen) if who else (chosen, unasked)
