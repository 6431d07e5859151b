"""The single experiments of a balance study. Each takes and gives plain values, so it can run in another process."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from tussle.campaign import Game
from tussle.engine import Fight, Setup, open_fight, set_up
from tussle.errors import InputError
from tussle.language import seeded_dice
from tussle.odds.balance.result import IDLE, Duel
from tussle.odds.balance.tweaks import Tweak
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.effort import Effort
from tussle.odds.exact.cases import ExactCases
from tussle.odds.forecast import Forecaster, forecast
from tussle.odds.play import Play
from tussle.odds.result import Odds
from tussle.odds.start import Start
from tussle.odds.vector.playing import play_next, play_start, settled_outcomes
from tussle.odds.vector.splitter import Splitter
from tussle.rulebook import Rulebook, Sheet, read_options, read_rulebook, rulebook_from_text

Written = Mapping[str, object]
_CHALLENGER, _DEFENDER = "The challenger", "The defender"
_MOST_OPENINGS = 8
_SETTING_UP = 40
"""The work of a duel that no budget counts."""


class Gain(NamedTuple):
    first: float
    second: float
    """What one more adds after that. It is not worked out where the first is next to nothing."""
    sampled: bool


@dataclass(frozen=True)
class CountedEffort(Effort):
    """Remembers the work that it has paid for, so that a study can keep to its own limit."""

    budgets: list[Budget] = field(default_factory=list, compare=False)

    def budget(self, share: float = 1) -> Budget:
        self.budgets.append(super().budget(share))
        return self.budgets[-1]

    def count_a_sample(self) -> None:
        self.budget().spent = self.sample_work

    def take_count(self) -> float:
        """The work since this was last asked."""
        spent = sum(_SETTING_UP + budget.spent for budget in self.budgets)
        self.budgets.clear()
        return spent


@lru_cache(maxsize=2)
def _tweaked(rulebook: Rulebook, tweak: Tweak) -> Rulebook:
    return read_rulebook(replace(rulebook.document, data=tweak.applied(rulebook.document.data)))


@dataclass(frozen=True)
class DuelSimulator:
    text: str
    file: str
    options: Mapping[str, object]
    rounds: int | None
    turns: int | None
    effort: CountedEffort
    play: Play
    tweak: Tweak | None = None

    def changed(self, tweak: Tweak) -> "DuelSimulator":
        if tweak.option:
            return replace(self, options={**self.options, tweak.option: str(tweak.new)})
        return replace(self, tweak=tweak)

    def trying(self, **effort: Any) -> "DuelSimulator":
        return replace(self, effort=replace(self.effort, **effort))

    @property
    def rulebook(self) -> Rulebook:
        rulebook = rulebook_from_text(self.text, self.file)
        return _tweaked(rulebook, self.tweak) if self.tweak else rulebook

    @property
    def game(self) -> Game:
        return Game(self.rulebook, read_options(self.rulebook, self.options))

    def set_up(self, challenger: Written, defender: Written) -> tuple[Setup, list[Sheet]]:
        pair = [{**challenger, "name": _CHALLENGER, "side": ""}, {**defender, "name": _DEFENDER, "side": ""}]
        return set_up(self.rulebook, pair, self.options, self.rounds, self.turns)

    def as_duel(self, odds: Odds) -> Duel:
        if odds.samples:
            self.effort.count_a_sample()
        rounds = odds.length.mean if odds.length else None
        return Duel(
            odds.wins[_CHALLENGER], odds.wins[_DEFENDER], odds.draw, odds.endless, rounds, odds.samples, odds.cut_short
        )

    def duel(self, challenger: Written, defender: Written, without: frozenset[tuple[int, str]] = frozenset()) -> Duel:
        start = Start.before_opening(*self.set_up(challenger, defender), replace(self.play, without=without))
        return self.as_duel(forecast(start, self.effort))

    def measured_duel(self, fighter: Written) -> tuple[Duel, float]:
        """Its duel with its twin, and the work that this took."""
        self.effort.take_count()
        return self.duel(fighter, fighter), self.effort.take_count()

    def _lead(self, fighter: Written, stat: str, value: int, points: int) -> tuple[float, bool] | None:
        """What so many points add against its twin, and whether that is sampled. At a cap, the twin has fewer."""
        for stronger, weaker in ((value + points, value), (value, value - points)):
            pair = {**fighter, stat: stronger}, {**fighter, stat: weaker}
            try:
                self.set_up(*pair)
            except InputError:
                continue
            first, second = self.duel(*pair), self.duel(*pair[::-1])
            return (first.score - second.score) / 2, bool(first.samples or second.samples)
        return None

    def point_worth(self, fighter: Written, stat: str, value: object, *, twice: bool = True) -> Gain | None:
        if not isinstance(value, int) or (one := self._lead(fighter, stat, value, 1)) is None:
            return None
        # The first point may only break a tie.
        two = self._lead(fighter, stat, value, 2) if twice and abs(one[0]) > IDLE else None
        return Gain(one[0], two[0] - one[0] if two else one[0], one[1])

    def _first_decisions(self, fighter: Written) -> list[tuple[float, Fight]]:
        setup, sheets = self.set_up(fighter, fighter)
        splitter: Splitter[ExactCases] = Splitter(self.effort.budget())

        def onwards(chance: float, fight: Fight) -> Iterator[tuple[float, Fight]]:
            if fight.acting or fight.over:
                yield chance, fight
            else:
                for share, later in settled_outcomes(splitter, play_next(splitter, ExactCases(), fight)):
                    yield from onwards(chance * share, later)

        with suppress(TooBigError, RecursionError):
            openings = list(
                settled_outcomes(splitter, play_start(splitter, ExactCases(), Start.before_opening(setup, sheets)))
            )
            found = [decision for opening in openings for decision in onwards(*opening)]
            if len(found) <= _MOST_OPENINGS:
                return found
        return [(1, open_fight(setup, sheets, seeded_dice(self.effort.seed, n)).fight) for n in range(_MOST_OPENINGS)]

    def first_mover(self, fighter: Written) -> float | None:
        """The score of whoever moves first, against its twin. Where picks are secret, nobody does."""
        if self.rulebook.picks:
            return None
        openings = [(chance, fight) for chance, fight in self._first_decisions(fighter) if fight.acting]
        forecaster, total = Forecaster(self.effort, len(openings) or 1), 0.0
        for chance, fight in openings:
            score = self.as_duel(forecaster.odds(Start(fight, play=self.play))).score
            total += chance * (1 - score if fight.acting[0] else score)
        return total / sum(chance for chance, _ in openings) if openings else None
