"""Learns a policy for every fighter, by playing fights under it and mending it, several times over.

    play     fights with some noise in every choice, so that each move gets tried
    judge    fit each side's chance, in any position, to how those fights went on from there
    credit   fit each move's worth to how much that chance changed after it

Every move of every fight is thus evidence, where comparing whole tactics would get one result from a fight.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tussle.engine import Aim, Fight, bring_in
from tussle.odds.play import legal_aims
from tussle.odds.search.features import HEALTH, Features, of_aim, of_fight
from tussle.odds.search.playouts import Luck, Playouts, outlook
from tussle.odds.search.policy import Policy, Way, Weights, occasion_of
from tussle.odds.start import Start

_Floats: TypeAlias = NDArray[np.float64]
NOISES = (1, 0.4, 0.3, 0.2, 0.15, 0.1)
TRACE, CREDIT_TRACE = 0.7, 0.3
RIDGE, MOVE_RIDGE = 1.0, 2.0
FORGET = 0.6
SOFT = 0.3
BOLD = 1.0
TIMID = -1.0
_MOST_FEATURES = 300
_FITS = 12
_LOOKS_AT_ALL_MOVES = 0.03


class _Choice(NamedTuple):
    position: int
    way: Way
    features: Features
    team: int


@dataclass
class _Experience:
    """The fights that have been played. A round of secret picks is one position, since none of them shows."""

    positions: list[Features] = field(default_factory=list)
    stages: list[int] = field(default_factory=list)
    ends: dict[int, Fight] = field(default_factory=dict)
    """How each fight came out, by its last position."""
    choices: list[_Choice] = field(default_factory=list)


def _table(rows: Sequence[Features]) -> tuple[list[Hashable], _Floats, _Floats]:
    """The commonest features, a column for each, and what each was divided by to be about as large as the others."""
    names = [name for name, _ in Counter(name for row in rows for name in row).most_common(_MOST_FEATURES)]
    places, table = {name: place for place, name in enumerate(names)}, np.zeros((len(rows), len(names) + 1))
    for cells, row in zip(table, rows, strict=True):
        cells[[places.get(name, -1) for name in row]] = list(row.values())
    scales = np.maximum(1, 2 * table[:, :-1].std(axis=0))
    return names, table[:, :-1] / scales, scales


def _returns(chances: _Floats, results: dict[int, _Floats], trace: float) -> _Floats:
    """What came of each position: mostly the chances soon after it, and less and less of the later ones."""
    found = np.empty_like(chances)
    for team, column in enumerate(chances.T.tolist()):
        later = 0.0
        for at in reversed(range(len(column))):
            column_at = results[at][team] if at in results else later
            found[at, team] = column_at
            later = trace * column_at + (1 - trace) * column[at]
    return found


def _judge(seen: _Experience, teams: Sequence[int], weights: _Floats) -> tuple[_Floats, _Floats]:
    """Each team's chance in each position, and what came of it."""
    names, table, _ = _table(seen.positions)
    results = {at: np.array([_result(end, team) for team in teams]) for at, end in seen.ends.items()}
    bars = [place for place, name in enumerate(names) if isinstance(name, tuple) and name[1] == HEALTH]
    # The nearer the end, the more a lead counts.
    if bars:
        table /= np.sqrt(0.1 + table[:, bars].mean(axis=1, keepdims=True))
    last = next(reversed(seen.ends.values()))
    prior = np.zeros((len(names), len(teams)))
    for place in bars:
        who = names[place][0]  # type: ignore[index]
        if who < len(last.fighters):
            own = last.fighters[who].team
            prior[place] = [(3 if own == team else -3) / len(last.side(own)) for team in teams]
    ridge = np.full(len(names), RIDGE * 0.25)
    weighted = table.T * weights
    fitted = prior.copy()
    for step in range(_FITS):
        chances = 1 / (1 + np.exp(-np.clip(table @ fitted, -20, 20)))
        if step % 4 == 0:
            slopes = np.maximum(0.03, (chances * (1 - chances)).max(axis=1)) if step else 0.25
            steps = np.linalg.inv((weighted * slopes) @ table + np.diag(ridge))
        fitted += steps @ (weighted @ (_returns(chances, results, TRACE) - chances) - ridge[:, None] * (fitted - prior))
    chances = 1 / (1 + np.exp(-np.clip(table @ fitted, -20, 20)))
    return chances, _returns(chances, results, CREDIT_TRACE)


def _result(fight: Fight, team: int) -> float:
    score, merit = outlook(fight.changed(round=0), team)
    return (1 - SOFT) * score + SOFT * (0.5 + (merit - score) / 0.8)


def _credit(seen: _Experience) -> dict[Way, Weights]:
    teams = sorted({choice.team for choice in seen.choices})
    recency = FORGET ** (seen.stages[-1] - np.array(seen.stages, float))
    chances, returns = _judge(seen, teams, recency)
    cells = [choice.position for choice in seen.choices], [teams.index(choice.team) for choice in seen.choices]
    gains, stakes = (returns - chances)[cells], 2 * np.sqrt(chances * (1 - chances))[cells]
    gains /= sqrt((gains**2).sum() / (stakes**2).sum()) + 1e-9
    by_way = defaultdict[Way, list[int]](list)
    for at, choice in enumerate(seen.choices):
        by_way[choice.way].append(at)
    found = {}
    for way, rows in by_way.items():
        names, table, scales = _table([seen.choices[at].features for at in rows])
        evidence = float((stakes[rows] ** 2).sum())
        means = (stakes[rows] ** 2) @ table / evidence
        table = (table - means) * stakes[rows, None]
        mean = float(stakes[rows] @ gains[rows]) / (evidence + 1)
        fitted = np.linalg.solve(
            table.T @ table + MOVE_RIDGE * np.eye(len(names)), table.T @ (gains[rows] - mean * stakes[rows])
        )
        weights = dict(zip(names, (fitted / scales).tolist(), strict=True))
        found[way] = Weights(weights | {"any": mean - float(means @ fitted)}, 1 / sqrt(evidence + 1))
    return found


def first_position(start: Start, playouts: Playouts, luck: Luck) -> Fight:
    if start.aim:
        return playouts.after(start.fight, start.aim, luck)
    if start.entering:
        return playouts.run(start.fight, luck, lambda scope: bring_in(scope, start.entering))
    return start.fight


def _look_at_all_moves(policy: Policy, playouts: Playouts, fight: Fight) -> None:
    known = policy.moves[occasion_of(fight)]
    playouts.budget.spend(0.1 * len(fight.setup.rulebook.moves))
    for aim in legal_aims(fight, fight.acting[0]):
        if aim.move not in known and (aim.who, aim.move) not in playouts.play.without:
            known[aim.move] = playouts.repeats(fight, aim)


def next_aim(policy: Policy, playouts: Playouts, fight: Fight, luck: Luck) -> Aim:
    aim = policy.aim(fight, playouts.rng.random, lambda worths: worths.index(max(worths)), playouts.budget.spend)
    return aim or playouts.usual_aim(fight, fight.acting[0], luck)


def _play(start: Start, policy: Policy, playouts: Playouts, seen: _Experience, stage: int, enough: float) -> None:
    luck, begun = playouts.luck(), len(seen.positions)
    fight = first_position(start, playouts, luck)
    while not fight.over and playouts.budget.spent < enough:
        if not fight.picks or begun == len(seen.positions):
            seen.positions.append(of_fight(fight))
            seen.stages.append(stage)
        if not fight.acting:
            fight = playouts.after_marks(fight, luck)
            continue
        if not policy.moves[occasion_of(fight)] or playouts.rng.random() < _LOOKS_AT_ALL_MOVES:
            _look_at_all_moves(policy, playouts, fight)
        aim = next_aim(policy, playouts, fight, luck)
        team = fight.fighters[aim.who].team
        seen.choices.append(_Choice(len(seen.positions) - 1, Way.of(fight, aim), of_aim(fight, aim, {}), team))
        fight = playouts.after(fight, aim, luck)
    if len(seen.positions) > begun:
        seen.ends[len(seen.positions) - 1] = fight
    playouts.budget.spend(1)


def learnt_policy(start: Start, playouts: Playouts, work: float) -> Policy:
    policy, seen, budget = Policy(boldness=BOLD), _Experience(), playouts.budget
    began, share = budget.spent, work / len(NOISES)
    for stage, policy.noise in enumerate(NOISES):
        enough = began + share * (stage + 1)
        if budget.spent >= enough:
            continue
        while budget.spent < enough:
            _play(start, policy, playouts, seen, stage, min(began + work, budget.spent + 2 * share))
        if seen.choices:
            policy.weights = _credit(seen)
    policy.noise, policy.boldness = 0, TIMID
    if rounds := [end.round for end in seen.ends.values() if end.over]:
        policy.last_round = 2 * max(rounds) + 10
    return policy
