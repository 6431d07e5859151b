"""Weighs one fighter's moves by playouts. Each move meets the same dice, and the close ones get the most playouts."""

from collections.abc import Sequence
from contextlib import suppress
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from tussle.engine import Aim, Fight, is_pick
from tussle.errors import TussleError
from tussle.odds.play import Weighed
from tussle.odds.search.playouts import Outlook, Playouts, allowed_aims, outlook

_FEWEST_ROUNDS = 2
_HOPED_FOR = 40
"""Playouts are cut short so that each move can have about so many. Many short ones choose better than a few long."""
_BETWEEN_LOOKS, _ENOUGH_FOR_A_SCORE, _MOST_PLAYOUTS = 8, 100, 1_000
_CLEARLY = 2.5
"""So many standard errors behind, a move gets no more playouts."""
_MOST_REPLIES, _MIXING_STEPS = 12, 400
_FAILED = Outlook(0, -1)


class Rated(NamedTuple):
    weighed: Weighed
    merit: float
    """See `Outlook`. It only compares the moves of one weighing."""


def _mean(outlooks: Sequence[Outlook]) -> Outlook:
    return Outlook(fmean(one.score for one in outlooks), fmean(one.merit for one in outlooks))


def _is_beaten(ours: Sequence[Outlook], best: Sequence[Outlook]) -> bool:
    """Whether a move is clearly worse, or has so long come out the same that it is the same."""
    gaps = [theirs.merit - own.merit for own, theirs in zip(ours, best, strict=True)]
    if not any(gaps):
        return len(gaps) >= 4 * _BETWEEN_LOOKS
    mean = fmean(gaps)
    # A few playouts can all miss what is rare, so their spread is not taken at its word.
    return mean > _CLEARLY * sqrt(sum((gap - mean) ** 2 for gap in gaps) + 0.25) / len(gaps)


def _shares(regrets: Sequence[float]) -> list[float]:
    whole = sum(regrets)
    return [regret / whole if whole else 1 / len(regrets) for regret in regrets]


def _answer(regrets: list[float], table: Sequence[Sequence[float]], theirs: Sequence[float]) -> list[float]:
    gains = [sum(cell * share for cell, share in zip(row, theirs, strict=True)) for row in table]
    usual = sum(gain * share for gain, share in zip(gains, _shares(regrets), strict=True))
    regrets[:] = [max(0, regret + gain - usual) for regret, gain in zip(regrets, gains, strict=True)]
    return _shares(regrets)


def mixes(table: Sequence[Sequence[float]]) -> tuple[list[float], list[float]]:
    """How often to pick each row for a high cell, and each column for a low one. This is regret matching plus."""
    against = [[-cell for cell in column] for column in zip(*table, strict=True)]
    row_regrets, column_regrets, rows, columns = ([0.0] * len(side) for side in (table, against) * 2)
    theirs = _shares(column_regrets)
    for step in range(_MIXING_STEPS):
        ours = _answer(row_regrets, table, theirs)
        theirs = _answer(column_regrets, against, ours)
        rows = [so_far + step * share for so_far, share in zip(rows, ours, strict=True)]
        columns = [so_far + step * share for so_far, share in zip(columns, theirs, strict=True)]
    return _shares([share * (share > 0.005) for share in _shares(rows)]), _shares(columns)


class Search:
    """One question about one position, which may take about `work`."""

    def __init__(self, playouts: Playouts, fight: Fight, who: int, work: float) -> None:
        self._playouts, self._fight, self._who, self._work = playouts, fight, who, work
        self._enough = playouts.budget.spent + work

    def _has_work(self) -> bool:
        return self._playouts.budget.spent < self._enough

    def _try_each(self, ways: Sequence[Sequence[Aim]], among: int) -> list[Outlook]:
        """Plays out each way to begin, all with the same dice. `among` is how many ways share the work."""
        fight, luck, each = self._fight, self._playouts.luck(), self._work / among
        rounds = max(_FEWEST_ROUNDS, each / _HOPED_FOR / len(fight.standing()))
        found = []
        for first in ways:
            try:
                found.append(
                    outlook(self._playouts.play_out(fight, first, luck, each, fight.round + rounds), self._who)
                )
            except TussleError:
                found.append(_FAILED)
        return found

    def score(self) -> float:
        found = self._try_each([()], 1)
        while self._has_work() and len(found) < _MOST_PLAYOUTS:
            found += self._try_each([()], 1)
        return _mean(found).score

    def _race(self, aims: Sequence[Aim]) -> list[Rated]:
        found: dict[Aim, list[Outlook]] = {aim: [] for aim in aims}
        running = list(aims)
        for played in range(1, _MOST_PLAYOUTS + 1):
            for aim, result in zip(running, self._try_each([(aim,) for aim in running], len(aims)), strict=True):
                found[aim].append(result)
            done = not self._has_work() or played == (
                _MOST_PLAYOUTS if running[1:] else max(played, _ENOUGH_FOR_A_SCORE)
            )
            if done or played % _BETWEEN_LOOKS == 0:
                best = max(running, key=lambda aim: _mean(found[aim]).merit)
                running = [aim for aim in running if aim == best or not _is_beaten(found[aim], found[best])]
            if done:
                break
        rated, top = [], _mean(found[best])
        for aim in aims:
            # A move is measured from the best one, over the dice that both met.
            ours, theirs = _mean(found[aim]), _mean(found[best][: len(found[aim])])
            score = max(0, top.score + min(0, ours.score - theirs.score))
            rated.append(Rated(Weighed(aim, score, float(aim == best)), min(0, ours.merit - theirs.merit)))
        return rated

    def _replies(self) -> list[tuple[Aim, ...]]:
        """What its opponents may pick next: all that one alone can, and else some ways drawn at random."""
        fight, rng = self._fight, self._playouts.rng
        each = []
        for foe in (foe for foe in fight.related(self._who, "opponents") if foe in fight.acting):
            with suppress(TussleError):
                each.append([aim for aim in allowed_aims(fight, foe, self._playouts.play) if is_pick(fight, aim.move)])
        each = [rng.sample(aims, len(aims)) for aims in each if aims]
        ways = max(map(len, each), default=1) if len(each) < 2 else _MOST_REPLIES
        return list(dict.fromkeys(tuple(aims[way % len(aims)] for aims in each) for way in range(ways)))

    def _mix(self, aims: Sequence[Aim]) -> list[Rated]:
        """Weighs secret picks, by playing each against each reply."""
        replies = self._replies()[: max(3, int(self._work / len(aims) / _MOST_REPLIES))]
        ways = [(*reply, aim) for aim in aims for reply in replies]
        tries = [self._try_each(ways, len(ways))]
        while self._has_work() and len(tries) < _ENOUGH_FOR_A_SCORE:
            tries.append(self._try_each(ways, len(ways)))
        means = [_mean(results) for results in zip(*tries, strict=True)]
        table = [means[at : at + len(replies)] for at in range(0, len(ways), len(replies))]
        ours, theirs = mixes([[cell.merit for cell in row] for row in table])
        rated = []
        for aim, row, share in zip(aims, table, ours, strict=True):
            score, merit = (sum(x * y for x, y in zip(part, theirs, strict=True)) for part in zip(*row, strict=True))
            rated.append(Rated(Weighed(aim, min(1, score), share), merit))
        return rated

    def lead(self, aim: Aim, other: Aim) -> float:
        """How much more one move scores than another, or 0 unless it is clearly better, whatever the foe picks."""
        secret = all(is_pick(self._fight, one.move) for one in (aim, other))
        ways = [(*reply, one) for reply in (self._replies() if secret else [()]) for one in (aim, other)]
        tries = [self._try_each(ways, len(ways))]
        while self._has_work() and len(tries) < _MOST_PLAYOUTS:
            tries.append(self._try_each(ways, len(ways)))
        means = [_mean(results).merit for results in zip(*tries, strict=True)]
        ours, theirs = ([one for results in tries for one in results[at::2]] for at in (0, 1))
        clear = all(map(float.__ge__, means[::2], means[1::2])) and _is_beaten(theirs, ours)
        return max(0, _mean(ours).score - _mean(theirs).score) if clear else 0

    def weigh(self, aims: Sequence[Aim]) -> list[Rated]:
        picks = [aim for aim in aims if is_pick(self._fight, aim.move)]
        if not picks:
            return self._race(aims)
        if len(picks) == len(aims):
            return self._mix(aims)
        # A free move is made in the open, before the pick. It is worth making if it beats going straight to that.
        self._work /= 2
        self._enough -= self._work
        mixed = self._mix(picks)
        self._enough += self._work
        return self._with_free_moves(mixed, [aim for aim in aims if aim not in picks])

    def _with_free_moves(self, mixed: list[Rated], free: Sequence[Aim]) -> list[Rated]:
        ways = [(), *((aim,) for aim in free)]
        tries = [self._try_each(ways, len(ways))]
        while self._has_work() and len(tries) < _MOST_PLAYOUTS:
            tries.append(self._try_each(ways, len(ways)))
        without, *means = (_mean(results) for results in zip(*tries, strict=True))
        usual = max(mixed, key=lambda one: one.weighed.share)
        best = max(range(len(free)), key=lambda at: means[at].merit)
        worth_it = means[best].merit > without.merit
        rated = [Rated(Weighed(w.aim, w.score, 0 if worth_it else w.share), merit) for w, merit in mixed]
        for at, (aim, mean) in enumerate(zip(free, means, strict=True)):
            score = min(1, max(0, usual.weighed.score + mean.score - without.score))
            share = float(worth_it and at == best)
            rated.append(Rated(Weighed(aim, score, share), usual.merit + mean.merit - without.merit))
        return rated
