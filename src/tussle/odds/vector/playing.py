"""Plays a fight on by its tactics, for many cases at once and without narration."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import starmap
from typing import Any, TypeAlias, TypeVar

import numpy as np
from immutabledict import immutabledict

from tussle import limits
from tussle.engine import (
    ActionContext,
    ActiveEffect,
    Aim,
    Fight,
    Fighter,
    FightScope,
    Level,
    advance,
    bring_in,
    make_up,
    tactic_aim,
    use_marks,
)
from tussle.errors import TussleError
from tussle.language import Die, EvalContext, Handful, Number, QuietContext, Value, check_sides
from tussle.odds.budget import STEPS_IN_AN_ACTION
from tussle.odds.exact.cases import ExactCases
from tussle.odds.play import play_aim
from tussle.odds.start import Start
from tussle.odds.vector.number import Vector, settled, whole_numbers
from tussle.odds.vector.splitter import Cases, Splitter, unless_failed

_Cases = TypeVar("_Cases", bound=Cases)
_Result = TypeVar("_Result")
_MOST_ANSWERS = 8
Outcome: TypeAlias = Fight | TussleError
Chooser: TypeAlias = Callable[[Splitter[Any], Any, Fight], Iterable[tuple[Any, Aim | TussleError]]]
"""Stands in for `choose`, where the fighters do not follow their tactics."""


class VectorContext(EvalContext):
    """A context whose dice are vectors, which show a face for each case."""

    narrated = False

    def __init__(self, splitter: Splitter[Any]) -> None:
        super().__init__()
        self._splitter = splitter

    def recalled(self, work: Callable[[Any, Any], _Result], what: object, scope: object) -> _Result:
        splitter, place = self._splitter, self._splitter.recalled
        if place == len(splitter.memo):
            # The work is a formula, not a statement, so it never calls this method again.
            splitter.memo.append((work(what, scope), splitter.asked, self.rolled[:], self.work_left))
        result: _Result
        result, splitter.asked, self.rolled[:], self.work_left = splitter.memo[place]
        splitter.recalled += 1
        return result

    def settled(self, value: Value) -> Value:
        return settled_value(value)

    def total(self, handful: Handful) -> Number:
        check_sides(sides := handful.sides)
        self.spend(2 * handful.dice)
        totals = self._splitter.roll(handful)
        size = int(np.abs(totals).max()) if handful.explodes or handful.scores else handful.kept * sides
        total = whole_numbers(self._splitter, totals, size)
        self.rolled.append(Die(sides, total))  # type: ignore[arg-type]
        return total

    def roll(self, sides: int, whose: str | None) -> Die:
        self.total(Handful(1, sides, 1))
        return self.rolled[-1]

    def expect_rerolls(self, scores: Sequence[Number], rolled_before: int) -> None:
        if vectors := [score for score in scores if type(score) is Vector]:
            tied = reduce(np.logical_and, map(vectors[0].equals, scores))
            self._splitter.rule_out(tied, len(self.rolled) - rolled_before)


def nothing_waits(fight: Fight) -> bool:
    return not [fighter for fighter in fight.fighters if fighter.questions]


def _pauses(context: ActionContext) -> bool:
    """Whether to stop before a new order or a score, so that their cases do not multiply with the last move's."""
    fight = context.fight
    if (
        fight.acting
        or fight.picks
        or not (fight.closing or (not fight.in_round and context.rulebook.fight.reorder == "round"))
    ):
        return False
    return nothing_waits(fight) and not context.decided


def run_on(
    splitter: Splitter[Any], fight: Fight, first: Callable[[FightScope], object], *, carry_on: bool = True
) -> Fight:
    evaluation = QuietContext(splitter.dice) if splitter.dice else VectorContext(splitter)
    scope = FightScope(ActionContext(fight, evaluation))
    try:
        first(scope)
        going_on = carry_on and not scope.context.fight.over
        while going_on and not _pauses(scope.context) and advance(scope):
            pass
    finally:
        splitter.budget.spend((limits.STEPS - evaluation.work_left) / STEPS_IN_AN_ACTION)
    fight = scope.context.fight
    # The order of a round that is over would only make equal positions differ.
    return fight.changed(order=()) if carry_on and not (fight.acting or fight.in_round or fight.closing) else fight


def play_chosen(
    splitter: Splitter[_Cases], cases: _Cases, fight: Fight, aim: Aim, claims: bool
) -> list[tuple[_Cases, Outcome]]:
    return splitter.branches(cases, lambda: run_on(splitter, fight, lambda scope: play_aim(scope, aim, claims)))


def _mark(scope: FightScope) -> None:
    use_marks(scope, make_up(scope.context.fight, lambda sides: scope.roll(sides).face))


def choose(splitter: Splitter[_Cases], cases: _Cases, fight: Fight) -> list[tuple[_Cases, Aim | TussleError]]:
    """What the tactic of whoever is to move plays."""

    def below(count: int) -> int:
        return int(settled(VectorContext(splitter).roll(count, None).face)) - 1 if count > 1 else 0

    return splitter.branches(cases, lambda: tactic_aim(fight, fight.acting[0], below=below))


def play_next(
    splitter: Splitter[_Cases], cases: _Cases, fight: Fight, claims: bool = False, chooser: Chooser = choose
) -> Iterator[tuple[_Cases, Outcome]]:
    """Plays one action, or what comes after a pause."""
    if not fight.acting:
        yield from splitter.branches(cases, lambda: run_on(splitter, fight, _mark if fight.awaits_marks else advance))
        return
    for part, aim in chooser(splitter, cases, fight):
        yield from [(part, aim)] if isinstance(aim, TussleError) else play_chosen(splitter, part, fight, aim, claims)


def play_answered(
    splitter: Splitter[_Cases],
    cases: _Cases,
    fight: Fight,
    claims: bool = False,
    chooser: Chooser = choose,
    answers: int = _MOST_ANSWERS,
) -> Iterator[tuple[_Cases, Outcome]]:
    """Plays an attack together with its answer, so that what waits in between makes no positions of its own."""
    for part, after in play_next(splitter, cases, fight, claims, chooser):
        if isinstance(after, TussleError) or after.over or nothing_waits(after) or not answers:
            yield part, after
        else:
            yield from play_answered(splitter, part, after, claims, chooser, answers - 1)


def play_start(splitter: Splitter[_Cases], cases: _Cases, start: Start) -> list[tuple[_Cases, Outcome]]:
    if start.entering:
        return splitter.branches(cases, lambda: run_on(splitter, start.fight, lambda s: bring_in(s, start.entering)))
    if start.aim:
        return play_chosen(splitter, cases, start.fight, start.aim, start.play.claims)
    return [(cases, start.fight)]


def progress(fight: Fight) -> tuple[int, ...]:
    """Sorts the positions of one round roughly as they come, so that ways which meet are taken on together."""
    waiting = sum(len(fighter.questions) for fighter in fight.fighters)
    return not fight.opening, fight.closing, not fight.in_round, -len(fight.queue), -len(fight.acting), -waiting


def settled_value(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(settled_value, value))
    return value.settled() if type(value) is Vector else value


def _with_values(values: Mapping[str, Value], take: Callable[[Value], Value]) -> immutabledict[str, Value]:
    return immutabledict({name: take(value) for name, value in values.items()})


def settled_effects(effects: tuple[ActiveEffect, ...]) -> tuple[ActiveEffect, ...]:
    if not [value for active in effects for value in active.values.values() if type(value) in (Vector, tuple)]:
        return effects
    return tuple([active._replace(values=_with_values(active.values, settled_value)) for active in effects])


def with_numbers(
    fight: Fight, pool: Callable[[int, str, Number], Number], asked: Callable[[Value], Value] = settled_value
) -> Fight:
    """The position with its pools' amounts and its waiting values replaced, and every other number settled."""

    def changed(who: int, fighter: Fighter) -> Fighter:
        pools, effects, questions = fighter.pools, fighter.effects, fighter.questions
        for name, level in pools.items():
            now, start, full = level
            if (new := pool(who, name, now)) is not now or type(start) is Vector or type(full) is Vector:
                pools = pools.set(name, Level(new, settled(start), None if full is None else settled(full)))
        effects = settled_effects(effects)
        if questions:
            questions = tuple(one._replace(values=_with_values(one.values, asked)) for one in questions)
        if not questions and effects is fighter.effects and pools is fighter.pools:
            return fighter
        return fighter._replace(pools=pools, effects=effects, questions=questions)

    return fight.changed(fighters=tuple(starmap(changed, enumerate(fight.fighters))))


def settled_outcomes(
    splitter: Splitter[ExactCases], outcomes: Iterable[tuple[ExactCases, Outcome]]
) -> Iterator[tuple[float, Fight]]:
    """Splits the outcomes into positions without vectors, each with its chance."""
    for cases, outcome in unless_failed(outcomes):
        settle = partial(with_numbers, outcome, lambda who, name, now: settled(now))
        for part, fight in splitter.results(cases, settle, cost=0.2):
            yield float(part.chances.sum()), fight
