"""Plays imagined fights one at a time, with dice of their own and without narration. It needs no NumPy."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import count
from random import Random
from typing import NamedTuple

from tussle.engine import (
    ActionContext,
    Aim,
    Fight,
    FightScope,
    advance,
    choice_of,
    make_up,
    tactic_aim,
    use_marks,
)
from tussle.errors import TussleError
from tussle.language import QuietContext
from tussle.odds.budget import STEPS_IN_AN_ACTION, Budget
from tussle.odds.play import Play, aims_of, legal_aims, moves_to_try, play_aim, timing
from tussle.rulebook import PASS

_ENDLESS_REPEATS = 12
_WHIMS = 30
"""Of a hundred moves in a playout."""
_WORTH_OF_A_LEAD, _COST_OF_A_ROUND = 0.4, 0.001


class Luck:
    """The dice of one imagined fight. They go by the occasion, so playouts that start differently still share them."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._streams: dict[Hashable, list[float]] = {}
        self._met: Counter[Hashable] = Counter()
        self._occasion: Hashable = None
        self._used = 0

    def rewind(self) -> None:
        self._met.clear()

    def turn_to(self, occasion: Hashable) -> None:
        self._occasion, self._used = occasion, 0

    def below(self, count: int) -> int:
        if not self._used:
            self._met[self._occasion] += 1
        stream = self._streams.setdefault((self._occasion, self._met[self._occasion]), [])
        if self._used == len(stream):
            stream.append(self._rng.random())
        self._used += 1
        return int(stream[self._used - 1] * count)

    def face(self, number: int, sides: int, whose: str | None) -> int:
        return self.below(sides) + 1

    def close(self, rolled: int) -> None:
        """Any number of dice may be rolled."""


class Outlook(NamedTuple):
    """How a fighter has come out of a playout."""

    score: float
    """1 for a win, and a half if nobody won. For a fight that was not played to its end, a guess from the bars."""
    merit: float
    """The score, and a little for a lead and for speed. That has less noise, and still tells where all is lost."""


def _health(fight: Fight, who: int) -> float:
    """The share of its first bar that a fighter has left."""
    fighter, bar = fight.fighters[who], fight.setup.rulebook.first_bar
    if not (fighter.standing and bar and (level := fighter.pools[bar]).start > 0):
        return float(fighter.standing)
    return min(1.0, max(0.0, float(level.now) / float(level.full or level.start)))


def bars(fight: Fight, who: int) -> tuple[float, float]:
    """How much health its side has left on average, and how much the others have."""
    team, entrants = fight.fighters[who].team, fight.entrants()
    sides = [[one for one in entrants if (fight.fighters[one].team == team) == own] for own in (True, False)]
    ours, theirs = (sum(_health(fight, one) for one in side) / max(1, len(side)) for side in sides)
    return ours, theirs


def outlook(fight: Fight, who: int) -> Outlook:
    team, (ours, theirs) = fight.fighters[who].team, bars(fight, who)
    if fight.ending:
        score = 0.5 if fight.ending.team is None else float(fight.ending.team == team)
    else:
        score = (ours**2 + 1e-9) / (ours**2 + theirs**2 + 2e-9)
    return Outlook(score, score + _WORTH_OF_A_LEAD * (ours - theirs) - _COST_OF_A_ROUND * fight.round)


def allowed_aims(fight: Fight, who: int, play: Play) -> list[Aim]:
    """Its legal moves, less those that it must do without, unless that leaves none."""
    aims = list(legal_aims(fight, who))
    return [aim for aim in aims if (who, aim.move) not in play.without] or aims


def if_allowed(fight: Fight, aim: Aim, play: Play) -> Aim:
    """The move, or another if its maker must do without it."""
    if (aim.who, aim.move) not in play.without:
        return aim
    return min(allowed_aims(fight, aim.who, play), key=lambda other: timing(fight, other) == "free")


class Playouts:
    """Plays mostly by the tactics. It only counts its work in `budget`: when to stop is for the caller to say."""

    def __init__(self, play: Play, budget: Budget, seed: str) -> None:
        self.play, self.budget, self.rng = play, budget, Random(seed.encode(errors="replace"))

        self._moves: dict[tuple[int, bool], list[str]] = {}

    def luck(self) -> Luck:
        return Luck(self.rng)

    def run(self, fight: Fight, luck: Luck, first: Callable[[FightScope], object]) -> Fight:
        """Does `first`, and plays on to the next decision."""
        evaluation = QuietContext(luck)
        scope, work = FightScope(context := ActionContext(fight, evaluation)), evaluation.work_left
        try:
            first(scope)
            while not (now := context.fight).over:
                luck.turn_to((now.round, len(now.queue), now.in_round))
                if not advance(scope):
                    break
        finally:
            self.budget.spend(0.8 + (work - evaluation.work_left) / STEPS_IN_AN_ACTION)
        return context.fight

    def after(self, fight: Fight, aim: Aim, luck: Luck) -> Fight:
        luck.turn_to((fight.round, aim.who, timing(fight, aim)))
        return self.run(fight, luck, lambda scope: play_aim(scope, aim, self.play.claims))

    def after_marks(self, fight: Fight, luck: Luck) -> Fight:
        luck.turn_to((fight.round, "marks"))
        return self.run(fight, luck, lambda scope: use_marks(scope, make_up(fight, lambda n: luck.below(n) + 1)))

    def usual_aim(self, fight: Fight, who: int, luck: Luck) -> Aim:
        luck.turn_to((fight.round, who, "pick"))
        return if_allowed(fight, tactic_aim(fight, who, below=luck.below), self.play)

    def _some_aim(self, fight: Fight, who: int, luck: Luck) -> Aim:
        """Its tactic's move, or now and then another. Else a heal that no tactic plays would seem now or never."""
        if (occasion := (who, bool(fight.fighters[who].questions))) not in self._moves:
            tried = (move for move in moves_to_try(fight, who) if (who, move) not in self.play.without)
            self._moves[occasion] = [move for move in tried if move != PASS and not choice_of(fight, who, move).hidden]
        luck.turn_to((fight.round, who, "whim"))
        if (moves := self._moves[occasion]) and luck.below(100) < _WHIMS:
            for aim in aims_of(fight, who, moves[luck.below(len(moves))]):
                return aim
        return self.usual_aim(fight, who, luck)

    def play_out(self, fight: Fight, first: Sequence[Aim], luck: Luck, work: float, last_round: float) -> Fight:
        """Makes the `first` moves, and goes on to the end, or past that round or that work, or until a rule fails."""
        luck.rewind()
        for aim in first:
            fight = self.after(fight, aim, luck)
        enough = self.budget.spent + work
        with suppress(TussleError):
            while not fight.over and fight.round <= last_round and self.budget.spent < enough:
                if fight.acting:
                    fight = self.after(fight, self._some_aim(fight, fight.acting[0], luck), luck)
                else:
                    fight = self.after_marks(fight, luck)
        return fight

    def changes_nothing(self, fight: Fight, aim: Aim) -> bool:
        with suppress(TussleError):
            tries = (self.after(fight, aim, self.luck()) for _ in range(_ENDLESS_REPEATS))
            return timing(fight, aim) == "free" and all(after == fight for after in tries)
        return False

    def repeats(self, fight: Fight, aim: Aim) -> bool:
        """Whether it is a free move that nothing keeps a fighter from making again and again."""
        luck = self.luck()
        with suppress(TussleError):
            for made in count():
                if timing(fight, aim) != "free" or aim not in legal_aims(fight, aim.who):
                    break
                if made == _ENDLESS_REPEATS:
                    return True
                fight = self.after(fight, aim, luck)
        return False
