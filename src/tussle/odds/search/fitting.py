"""Fits a policy's weights to the fights that have been played.

First each side's chance, in any position, is fitted to how those fights went on from there. Then each move's worth is
fitted to how much that chance changed after it. This is temporal-difference learning, with ridge regression.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tussle.engine import Fight
from tussle.odds.search.features import ANY, MAIN_POOL, Features
from tussle.odds.search.playouts import bars, outlook
from tussle.odds.search.policy import Way, Weights

_Floats: TypeAlias = NDArray[np.float64]
_TRACE_OF_A_CHANCE, _TRACE_OF_A_MOVE = 0.85, 0.7
_RIDGE_OF_A_CHANCE, _RIDGE_OF_A_MOVE = 0.25, 2.0
_FADING = 0.6
"""What a stage's fights count for, beside the next one's, which were played better."""
_SHARE_OF_A_LEAD = 0.3
"""So much of a result is the lead on the bars, so that a side which always loses still learns."""
_WORTH_OF_A_FULL_BAR = 3
_MOST_FEATURES, _FITS, _FITS_WITH_ONE_SLOPE = 300, 12, 4


class Choice(NamedTuple):
    position: int
    team: int
    way: Way
    features: Features


@dataclass
class Experience:
    """The fights that have been played, one after another."""

    positions: list[Features] = field(default_factory=list)
    stages: list[int] = field(default_factory=list)
    ends: dict[int, Fight] = field(default_factory=dict)
    """How each fight came out, by its last position."""
    choices: list[Choice] = field(default_factory=list)


def _table(rows: Sequence[Features]) -> tuple[list[Hashable], _Floats, _Floats]:
    """The commonest features, a column for each, and what each was divided by to be about as large as the others."""
    names = [name for name, _ in Counter(name for row in rows for name in row).most_common(_MOST_FEATURES)]
    places, table = {name: place for place, name in enumerate(names)}, np.zeros((len(rows), len(names) + 1))
    for cells, row in zip(table, rows, strict=True):
        cells[[places.get(name, -1) for name in row]] = list(row.values())
    table = table[:, :-1]
    scales = np.maximum(1, np.maximum(2 * table.std(axis=0), np.abs(table.mean(axis=0))))
    return names, table / scales, scales


def _result(fight: Fight, team: int) -> float:
    ours, theirs = bars(fight, team)
    return (1 - _SHARE_OF_A_LEAD) * outlook(fight, team).score + _SHARE_OF_A_LEAD * (1 + ours - theirs) / 2


def _returns(chances: _Floats, results: Sequence[dict[int, float]], trace: float) -> _Floats:
    """What came of each position: the chances after it, each counting `trace` times the one before, and the result."""
    columns = chances.T.tolist()
    for column, ends in zip(columns, results, strict=True):
        later = 0.0
        for at in reversed(range(len(column))):
            came = ends.get(at, later)
            column[at], later = came, trace * came + (1 - trace) * column[at]
    return np.array(columns).T


def _judged(seen: Experience, teams: Sequence[int]) -> tuple[_Floats, _Floats]:
    """Each team's chance in each position, and what came of it."""
    names, table, _ = _table(seen.positions)
    results = [{at: _result(end, team) for at, end in seen.ends.items()} for team in teams]
    last, guess, healths = next(reversed(seen.ends.values())), np.zeros((len(names), len(teams))), []
    for who in last.entrants():
        if (who, MAIN_POOL) in names:
            healths.append(place := names.index((who, MAIN_POOL)))
            own = last.fighters[who].team
            guess[place] = [_WORTH_OF_A_FULL_BAR * (1 if own == team else -1) / len(last.side(own)) for team in teams]
    if healths:  # The nearer the end, the more a lead counts.
        table /= np.sqrt(0.1 + table[:, healths].mean(axis=1, keepdims=True))
    faded = table.T * _FADING ** (seen.stages[-1] - np.array(seen.stages, float))

    def chances_by(weights: _Floats) -> _Floats:
        return np.asarray(1 / (1 + np.exp(-np.clip(table @ weights, -20, 20))))

    chances = chances_by(weights := guess)
    for step in range(_FITS):
        if step % _FITS_WITH_ONE_SLOPE == 0:
            slopes = np.maximum(0.03, (chances * (1 - chances)).max(axis=1)) if step else 0.25
            inverse = np.linalg.inv((faded * slopes) @ table + _RIDGE_OF_A_CHANCE * np.eye(len(names)))
        misses = faded @ (_returns(chances, results, _TRACE_OF_A_CHANCE) - chances)
        chances = chances_by(weights := weights + inverse @ (misses - _RIDGE_OF_A_CHANCE * (weights - guess)))
    return chances, _returns(chances, results, _TRACE_OF_A_MOVE)


def _weights(features: Sequence[Features], gains: _Floats, stakes: _Floats) -> Weights:
    """Fits one move. Its gain is taken to be its worth times what was at stake, which is little in a decided fight."""
    names, table, scales = _table(features)
    evidence = float(stakes @ stakes)
    usual, mean = stakes**2 @ table / evidence, float(stakes @ gains) / (evidence + 1)
    table = (table - usual) * stakes[:, None]
    fitted = np.linalg.solve(table.T @ table + _RIDGE_OF_A_MOVE * np.eye(len(names)), table.T @ (gains - mean * stakes))
    weights = dict(zip(names, (fitted / scales).tolist(), strict=True))
    return Weights(weights | {ANY: mean - float(usual @ fitted)}, 1 / sqrt(evidence + 1))


def fitted_weights(seen: Experience) -> dict[Way, Weights]:
    teams = sorted({choice.team for choice in seen.choices})
    chances, returns = _judged(seen, teams)
    cells = [choice.position for choice in seen.choices], [teams.index(choice.team) for choice in seen.choices]
    gains, stakes = (returns - chances)[cells], 2 * np.sqrt(chances * (1 - chances))[cells]
    gains /= sqrt((gains @ gains) / (stakes @ stakes)) + 1e-9
    by_way = defaultdict[Way, list[int]](list)
    for at, choice in enumerate(seen.choices):
        by_way[choice.way].append(at)
    return {
        way: _weights([seen.choices[at].features for at in rows], gains[rows], stakes[rows])
        for way, rows in by_way.items()
    }
