"""What each legal move would do, and the chance to win after it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from tussle.engine import Aim, Fight, Fighter, FightScope, choice_of, choices, legal, refill, tactic_aim
from tussle.errors import IllegalActionError, LimitError
from tussle.language import Number
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.effort import Effort
from tussle.odds.exact.cases import ExactCases
from tussle.odds.exact.grid import main_pool
from tussle.odds.forecast import Forecaster
from tussle.odds.result import Advice, MoveOutcome
from tussle.odds.sampling.cases import SampledCases
from tussle.odds.sampling.sample import generator
from tussle.odds.start import Start
from tussle.odds.vector.number import settled
from tussle.odds.vector.playing import play_aim, run_on
from tussle.odds.vector.splitter import Cases, Splitter, unless_failed
from tussle.rulebook import PASS

_Cases = TypeVar("_Cases", bound=Cases)
_SAMPLED_BLOWS = (2_000, 400, 80)
_MOST_MOVES_BEFORE_AN_ANSWER = 8


def _legal_aims(fight: Fight, who: int) -> Iterator[Aim]:
    for choice in choices(fight, fight.names[who]):
        if choice.refusal is None and (move := fight.setup.rulebook.moves.get(choice.move)):
            targets = [fight.names.index(name) for name in choice.targets] or legal.targets_of(fight, who, move)
            yield from (Aim(who, move.name, target) for target in targets)
        elif choice.refusal is None and choice.move == PASS:
            yield Aim(who, PASS, None)


def _touched(before: Fighter, after: Fighter) -> bool:
    had = {active[:2]: active.left or 0 for active in before.effects}
    return (
        after.state != before.state
        or len(after.questions) > len(before.questions)
        or any(active[:2] not in had or (active.left or 0) > had[active[:2]] for active in after.effects)
        or any(after.pools[name].now != level.now for name, level in before.pools.items())
    )


def _loss(before: Fight, after: Fight, who: int) -> Number:
    pool = main_pool(before)
    return before.fighters[who].pools[pool].now - after.fighters[who].pools[pool].now if pool else 0


def _loss_by_answering(splitter: Splitter[_Cases], fight: Fight, who: int, earlier: int) -> Number:
    """What a fighter loses in answering, as if its turn came at once and nothing else waited for it."""

    def take_the_turn(scope: FightScope) -> None:
        scope.context.update(acting=(who,))
        scope.context.update_fighter(who, questions=fight.fighters[who].questions[earlier:])
        refill(scope, who, "turn")

    lost: Number = 0
    now = run_on(splitter, fight, take_the_turn, carry_on=False)
    for _ in range(_MOST_MOVES_BEFORE_AN_ANSWER):
        if not now.fighters[who].questions:
            break
        aim = tactic_aim(now, who)
        before, now = now, run_on(splitter, now, partial(play_aim, aim=aim), carry_on=False)
        if (move := fight.setup.rulebook.moves.get(aim.move)) and move.timing == "answer":
            lost += _loss(before, now, who)
    return lost


def _blow(budget: Budget, cases: _Cases, chance_of: Callable[[_Cases], float], fight: Fight, aim: Aim) -> MoveOutcome:
    splitter: Splitter[_Cases] = Splitter(budget)
    move = fight.setup.rulebook.moves.get(aim.move)
    who = aim.target if move and legal.is_aimed(move) and aim.target is not None else aim.who
    before = fight.fighters[who]

    def play() -> tuple[bool, Number]:
        after = run_on(splitter, fight, partial(play_aim, aim=aim), carry_on=False)
        lost = _loss(fight, after, who)
        if who != aim.who and len(after.fighters[who].questions) > len(before.questions):
            lost += _loss_by_answering(splitter, after, who, len(before.questions))
        return _touched(before, after.fighters[who]), lost

    lands, losses = 0.0, defaultdict[Number, float](float)
    for part, (landed, lost) in unless_failed(splitter.branches(cases, play)):
        lands += landed * chance_of(part)
        for smaller, loss in splitter.results(part, partial(settled, lost), cost=0.05):
            losses[loss] += chance_of(smaller)
    answers = move is not None and move.timing == "answer"
    # What may be aimed at oneself is help, which nobody dodges.
    at_a_foe = move is not None and move.targets not in ("anyone", "fallen", "side") and who != aim.who
    return MoveOutcome(
        lands if at_a_foe or (who != aim.who and max(losses) > 0) else None,
        dict(sorted(losses.items())),
        answers,
        isinstance(cases, SampledCases),
    )


def _blow_of(fight: Fight, aim: Aim, effort: Effort, moves: int) -> MoveOutcome:
    with suppress(TooBigError):
        return _blow(effort.budget(0.2 / moves), ExactCases(), lambda cases: float(cases.chances.sum()), fight, aim)
    for samples in _SAMPLED_BLOWS:
        with suppress(TooBigError):
            drawn = SampledCases(generator(effort.seed), np.ones(samples, bool))
            return _blow(effort.budget(0.4 / moves), drawn, lambda cases: float(cases.among.mean()), fight, aim)
    raise LimitError(f"Advice on {aim.move} takes too much work.", "Ask for the odds alone.")


def advise(fight: Fight, effort: Effort, only: str | None = None) -> list[Advice]:
    """Weighs each legal move of those whom the fight waits for, or `only` one. A fighter's best comes first."""
    if fight.over:
        raise IllegalActionError("The fight is over, so there is no move to advise on.")
    if fight.awaits_marks:
        raise IllegalActionError("The fight waits for the judge's marks, so there is no move to advise on.")
    if fight.setup.rulebook.picks:
        raise IllegalActionError("There is no advice on a secret pick: the best one depends on theirs.")
    aims = [aim for who in fight.acting if only in (None, fight.names[who]) for aim in _legal_aims(fight, who)]
    forecaster = Forecaster(replace(effort, charted=False), len(aims))
    found = [
        Advice(
            aim.action(fight),
            _blow_of(fight, aim, effort, len(aims)),
            forecaster.odds(Start(fight, aim=aim)),
            choice_of(fight, aim.who, aim.move).label,
        )
        for aim in aims
    ]
    return sorted(found, key=lambda one: (fight.names.index(one.action.by), -round(one.wins, 9)))
