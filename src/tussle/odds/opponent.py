"""An opponent that thinks. It is given a position and nothing else: no match, no dice to come, and nobody's pick."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from random import Random
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from tussle.engine import Action, Aim, Fight, is_pick
from tussle.errors import IllegalActionError
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.effort import Effort
from tussle.odds.play import Play, Weighed, action_of, timing
from tussle.odds.search.playouts import Playouts, allowed_aims, outlook
from tussle.odds.search.weighing import Rated, Search
from tussle.rulebook import PASS

if TYPE_CHECKING:
    from tussle.odds.best.solution import Solution

_Answer = TypeVar("_Answer")
Level = Literal["easy", "fair", "best"]
_BEST_PLAY = Play(best=True)
_SLIPS: dict[Level, tuple[float, float]] = {"easy": (0.75, inf), "fair": (0.35, 0.06), "best": (0, 0)}
"""How often each level makes another move than the best, and the most that one such slip may cost it."""
_IMPATIENCE = 0.2
"""How often it gets on with the fight, where it would do better to pass or to repeat a free move."""
_SAME = 1e-7


class Weighing(NamedTuple):
    moves: list[Weighed]
    exact: bool


def _known_to(fight: Fight, who: int) -> Fight:
    """The position as if nobody else had picked yet."""
    pickers = [pick.who for pick in fight.picks if pick.who != who]
    acting = tuple(dict.fromkeys((*fight.acting, *pickers)))
    return fight.changed(sealed=(), picks=tuple(fight.picks_of(who)), acting=acting)


def _hits_the_wrong_side(fight: Fight, one: Rated, rated: Sequence[Rated]) -> bool:
    """Whether a move that can be aimed at friend or foe is aimed at the kind that it suits less."""

    def at_a_friend(aim: Aim) -> bool:
        return aim.target is not None and fight.fighters[aim.target].team == fight.fighters[aim.who].team

    best = max((other for other in rated if other.weighed.aim.move == one.weighed.aim.move), key=lambda o: o.merit)
    return at_a_friend(one.weighed.aim) != at_a_friend(best.weighed.aim)


class Opponent:
    """Weighs moves exactly while `effort.work` lasts, and else by playouts, with `effort.sample_work` each time."""

    def __init__(self, effort: Effort, play: Play = _BEST_PLAY, exact: bool = True) -> None:
        self._effort, self._play = effort, play
        self._solution: Solution | None = None
        if exact:
            from tussle.odds.best import solution  # The page has no NumPy.

            self._solution = solution.Solution(effort.budget())

    @property
    def solves(self) -> bool:
        """Whether it still tries for exact figures."""
        return self._solution is not None

    def _playouts(self, fight: Fight) -> Playouts:
        return Playouts(self._play, Budget(inf, self._effort.heartbeat), f"{self._effort.seed} {fight.round}")

    def _search(self, fight: Fight, who: int) -> Search:
        return Search(self._playouts(fight), fight, who, self._effort.sample_work)

    def _aims(self, fight: Fight, who: int) -> list[Aim]:
        if aims := allowed_aims(fight, who, self._play):
            return aims
        raise IllegalActionError(f"{fight.fighters[who].name} has no legal move.")

    def _exactly(self, ask: Callable[["Solution"], _Answer]) -> _Answer | None:
        try:
            return ask(self._solution) if self._solution else None
        except TooBigError:
            self._solution = None
            return None

    def _solved(self, fight: Fight, who: int) -> list[Weighed] | None:
        return self._exactly(lambda solution: solution.weigh(fight, who, self._play))

    def weigh(self, fight: Fight, who: int) -> Weighing:
        """Its score after each legal move, and how often best play makes it."""
        fight = _known_to(fight, who)
        if solved := self._solved(fight, who):
            return Weighing(solved, True)
        return Weighing([one.weighed for one in self._search(fight, who).weigh(self._aims(fight, who))], False)

    def lead(self, fight: Fight, aim: Aim, other: Aim) -> float:
        """A second opinion on two moves that playouts weighed. Its dice are fresh, as the first favour their winner."""
        fight, effort = _known_to(fight, aim.who), self._effort
        playouts = Playouts(self._play, Budget(inf, effort.heartbeat), f"{effort.seed} {fight.round} again")
        return Search(playouts, fight, aim.who, effort.sample_work).lead(aim, other)

    def score(self, fight: Fight, who: int) -> tuple[float, bool]:
        """Its chance to win plus half the chance that nobody does, and whether that is exact."""
        if fight.over:
            return outlook(fight, who).score, True
        fight = _known_to(fight, who)
        score = self._exactly(lambda solution: solution.score(fight, who, self._play))
        return (self._search(fight, who).score(), False) if score is None else (score, True)

    def _rated(self, fight: Fight, who: int, aims: list[Aim]) -> list[Rated]:
        solved = [one for one in self._solved(fight, who) or () if one.aim in aims]
        # Where the fight is as good as won or lost, every move scores the same, and playouts show which fights on.
        if any(one.share for one in solved) and _SAME < max(one.score for one in solved) < 1 - _SAME:
            return [Rated(one, one.score) for one in solved]
        if solved:
            top = max(one.score for one in solved)
            aims = [one.aim for one in solved if one.score > top - _SAME]
        return self._search(fight, who).weigh(aims)

    def _choose(self, fight: Fight, aims: list[Aim], level: Level, rng: Random) -> Aim:
        playouts = self._playouts(fight)
        aims = [aim for aim in aims if not playouts.changes_nothing(fight, aim)] or aims
        rated = self._rated(fight, aims[0].who, aims)
        best = rng.choices(rated, [one.weighed.share for one in rated])[0]
        idle = [one for one in rated if one.weighed.aim.move == PASS or playouts.repeats(fight, one.weighed.aim)]
        active = [one for one in rated if one not in idle and not _hits_the_wrong_side(fight, one, rated)]
        if best in idle and active:
            instead = max(active, key=lambda one: one.merit)
            in_the_mix = is_pick(fight, best.weighed.aim.move) and best.weighed.share < 1
            if not in_the_mix and (instead.merit > best.merit - _SAME or rng.random() < _IMPATIENCE):
                best = instead
        how_often, most = _SLIPS[level]
        passing = next((one.merit for one in idle if one.weighed.aim.move == PASS), -inf)
        floor = max(best.merit - most, passing + _SAME)
        slips = [one for one in active if one is not best and one.merit >= floor]
        if slips and timing(fight, best.weighed.aim) == "free":
            slips = [one for one in slips if timing(fight, one.weighed.aim) != "free"] or slips
        return (rng.choice(slips) if slips and rng.random() < how_often else best).weighed.aim

    def action(self, fight: Fight, who: int, level: Level, rng: Random) -> Action:
        """What it plays. Outside its turn, that is an early answer. `rng` draws from a mix, and makes its mistakes."""
        early = who not in fight.acting and bool(fight.fighters[who].questions)
        fight = _known_to(fight.as_if_acting(who) if early else fight, who)
        aims = [aim for aim in self._aims(fight, who) if not early or timing(fight, aim) == "answer"]
        aim = self._choose(fight, aims, level, rng) if aims[1:] else aims[0]
        return replace(action_of(fight, aim, self._play), early=early)
