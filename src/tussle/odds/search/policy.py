"""A quick way to play: each move's worth is a weighted sum of features, and the top one is played."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tussle.engine import Aim, Fight, is_pick, legal
from tussle.errors import TussleError
from tussle.odds.play import Play, aims_of
from tussle.odds.search.features import Features, as_float, of_aim
from tussle.odds.search.playouts import if_allowed
from tussle.odds.vector.playing import VectorContext, choose
from tussle.odds.vector.splitter import Splitter

_MIXING = 0.25
"""The least noise in choosing a secret pick, so that picks of about the same worth are all made."""
_IMPATIENCE = 0.2
"""How often a free move that could be made for ever is passed over."""
_HABIT = 3
"""The less is known of a move, the more it counts whether a tactic plays it."""
_STEPS_OF_CHANCE = 1_000
_WORK_OF_AN_AIM, _WORK_OF_A_CHECK = 0.04, 0.15


class Way(NamedTuple):
    """One fighter's move, at a foe or not. It is what a policy has weights for."""

    who: int
    move: str
    at_a_foe: bool

    @classmethod
    def of(cls, fight: Fight, aim: Aim) -> "Way":
        at_a_foe = aim.target is not None and fight.fighters[aim.target].team != fight.fighters[aim.who].team
        return cls(aim.who, aim.move, at_a_foe)


class Weights(NamedTuple):
    """In units of the usual luck of one move."""

    of: dict[Hashable, float]
    doubt: float
    """About how far off the worth may be."""


_UNTRIED = Weights({}, 1)
Occasion: TypeAlias = tuple[int, bool]
"""A fighter, and whether it has an attack to answer."""


def occasion_of(fight: Fight) -> Occasion:
    return fight.acting[0], bool(fight.fighters[fight.acting[0]].questions)


@dataclass
class Policy:
    play: Play
    moves: defaultdict[Occasion, dict[str, bool]] = field(default_factory=lambda: defaultdict(dict))
    """Those that have been seen to be legal, each with whether it could be made for ever."""
    habits: set[Way] = field(default_factory=set)
    """What the fighters' tactics have been seen to play."""
    weights: dict[Way, Weights] = field(default_factory=dict)
    noise: float = 0
    """Above 0 while it is learnt. Then a move in doubt is tried the more, and afterwards it is played the less."""
    last_round: float = inf
    """After it, the fighters go back to their tactics, so that a slip in the weights cannot make a fight endless."""

    def _worths(self, fight: Fight, chance: Callable[[], Any]) -> dict[Aim, Any]:
        who, each, found = fight.acting[0], dict[int, Features](), {}
        features: dict[int | None, Features] = {}
        for name, repeats in self.moves.get(occasion_of(fight), {}).items():
            noise = max(self.noise, _MIXING * is_pick(fight, name))
            move = fight.setup.rulebook.moves.get(name)
            for target in legal.targets_of(fight, who, move) if move else [None]:
                aim = Aim(who, name, target)
                if target not in features:
                    features[target] = of_aim(fight, aim, each)
                weights, doubt = self.weights.get(way := Way.of(fight, aim), _UNTRIED)
                worth = sum(weights.get(key, 0) * number for key, number in features[target].items())
                trust = doubt if self.noise else _HABIT * doubt**2 * (1 if way in self.habits else -1) - doubt
                worth = worth + trust - (noise and noise * np.log(-np.log(chance())))
                found[aim] = np.where(chance() < _IMPATIENCE, -1e9, worth) if repeats else worth
        return found

    def aim(
        self,
        fight: Fight,
        chance: Callable[[], Any],
        top: Callable[[Sequence[Any]], int],
        spend: Callable[[float], None],
    ) -> Aim | None:
        """The legal move of most worth, if it knows one. `chance` is between 0 and 1, and `top` finds the highest."""
        worths = self._worths(fight, chance) if fight.round <= self.last_round else {}
        spend(_WORK_OF_AN_AIM * len(worths))
        while worths:
            aim = list(worths)[top(list(worths.values()))]
            spend(_WORK_OF_A_CHECK)
            if aim in (allowed := aims_of(fight, aim.who, aim.move)):
                return aim
            worths = {one: worth for one, worth in worths.items() if one.move != aim.move or one in allowed}
        return None

    def choose(self, splitter: Splitter[Any], cases: Any, fight: Fight) -> Iterable[tuple[Any, Aim | TussleError]]:
        """Its moves in many fights at once."""

        def chance() -> Any:
            return (as_float(VectorContext(splitter).roll(_STEPS_OF_CHANCE, None).face) - 0.5) / _STEPS_OF_CHANCE

        def top(worths: Sequence[Any]) -> int:
            places = np.argmax(np.broadcast_arrays(*worths), axis=0)
            return splitter.settle(places) if places.ndim else int(places)

        for part, aim in splitter.branches(cases, lambda: self.aim(fight, chance, top, splitter.budget.spend), 0.1):
            for smaller, usual in [(part, aim)] if aim else choose(splitter, part, fight):
                if isinstance(usual, TussleError) or aim:
                    yield smaller, usual
                else:
                    yield from splitter.branches(smaller, partial(if_allowed, fight, usual, self.play), 0)
