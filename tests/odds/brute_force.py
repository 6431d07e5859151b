"""Best play the slow way, sharing nothing with the solver: each position, menu entry and face of every die."""

from collections import defaultdict
from functools import partial

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.linalg import spsolve

from tests.odds.helpers import every_way
from tussle import Action, choices
from tussle.engine.play import open_fight, play_action

IMPATIENCE = 1e-7
"""Each move shrinks the stakes by so much, so an endless fight is worth nothing. The result is extrapolated to 0."""


def menu(fight, who):
    name = fight.names[who]
    for choice in choices(fight, name):
        if choice.refusal is None and choice.timing != "any time":
            yield from (Action(name, choice.move, target) for target in choice.targets or [None])


def outcomes(attempt):
    found = defaultdict(float)
    for fight, chance in every_way(attempt):
        found[fight] += chance
    return found


def payoff(fight):
    return (fight.names[0] in fight.winners) - (fight.names[1] in fight.winners)


def openings(start):
    return outcomes(partial(open_fight, start.fight.setup, start.entering)) if start.entering else {start.fight: 1}


def _spelt_out(start):
    """A row for each move of each position: its position's number, and the chance of each position after it."""
    positions = list(openings(start))
    numbers, owners, cells = {fight: number for number, fight in enumerate(positions)}, [], []
    for fight in positions:
        for action in [] if fight.over else menu(fight, fight.acting[0]):
            for after, chance in outcomes(partial(play_action, fight, action)).items():
                if after not in numbers:
                    numbers[after] = len(positions)
                    positions.append(after)
                cells.append((chance, len(owners), numbers[after]))
            owners.append(numbers[fight])
        if fight.over:
            owners.append(numbers[fight])
    chances, rows, columns = zip(*cells, strict=True)
    return positions, np.array(owners), sparse.csr_array((chances, (rows, columns)), (len(owners), len(positions)))


def _values(positions, owners, moves, impatience):
    """Hoffman and Karp's method: the first improves only against a best reply."""
    ends = np.array([payoff(fight) if fight.over else 0 for fight in positions], float)
    signs = np.array([0 if fight.over else 1 - 2 * fight.acting[0] for fight in positions])
    chosen = np.searchsorted(owners, np.arange(len(positions)))
    while True:
        values = spsolve((sparse.eye_array(len(positions)) - (1 - impatience) * moves[chosen]).tocsc(), ends)
        worth = signs[owners] * (moves @ values)
        gains = worth - worth[chosen][owners]
        for sign in (-1, 1):
            if (better := np.flatnonzero((gains > 1e-13) & (signs[owners] == sign))).size:
                better = better[np.argsort(gains[better])]
                chosen[owners[better]] = better
                break
        else:
            return values


def best_score(start):
    """The first fighter's score in a duel without secrets."""
    game, chances = _spelt_out(start), list(openings(start).values())
    values = sum(weight * _values(*game, times * IMPATIENCE) for times, weight in ((1, 3), (2, -3), (3, 1)))
    return (1 + np.dot(chances, values[: len(chances)])) / 2


def matrix_value(table):
    rows, columns = np.shape(table)
    limits = np.hstack([-np.transpose(table), np.ones((columns, 1))])
    bounds = [(0, 1)] * rows + [(None, None)]
    return -linprog([0] * rows + [-1], limits, np.zeros(columns), [[1] * rows + [0]], [1], bounds).fun


def _lists(fight, who):
    """Each list of picks that this fighter can make, as the position before its last pick and that pick."""
    for action in menu(fight, who):
        if len(fight.picks_of(who)) + 1 == fight.setup.rulebook.pick_count:
            yield fight, action
        else:
            yield from _lists(play_action(fight, action, ()).fight, who)


def best_secret_score(start):
    """The same where both pick in secret, and the fight has a limit."""
    known = {}

    def mean(chances):
        return sum(chance * value(fight) for fight, chance in chances.items())

    def value(fight):
        if fight.over:
            return payoff(fight)
        if fight not in known:
            first, second = fight.acting
            rows = [play_action(*last, ()).fight for last in _lists(fight, first)]
            table = [[mean(outcomes(partial(play_action, *last))) for last in _lists(row, second)] for row in rows]
            known[fight] = matrix_value(table) if first == 0 else -matrix_value(-np.array(table))
        return known[fight]

    return (1 + mean(openings(start))) / 2
