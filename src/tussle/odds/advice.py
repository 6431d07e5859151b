"""What each legal move would do, and the chance to win after it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from tussle.engine import Aim, Fight, Fighter, FightScope, choice_of, legal, refill, tactic_aim
from tussle.errors import IllegalActionError, LimitError
from tussle.language import Number
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.effort import Effort
from tussle.odds.exact.cases import ExactCases
from tussle.odds.exact.grid import main_pool
from tussle.odds.forecast import Forecaster
from tussle.odds.opponent import Opponent
from tussle.odds.play import TACTICS, Play, best_aims, legal_aims, play_aim
from tussle.odds.result import Advice, MoveOutcome, PickAdvice
from tussle.odds.sampling.cases import SampledCases
from tussle.odds.sampling.sample import generator
from tussle.odds.start import Start
from tussle.odds.vector.number import settled
from tussle.odds.vector.playing import run_on
from tussle.odds.vector.splitter import Cases, Splitter, unless_failed

_Cases = TypeVar("_Cases", bound=Cases)
_SAMPLED_BLOWS = (2_000, 400, 80)
_MOST_MOVES_BEFORE_AN_ANSWER = 8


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


def _loss_by_answering(splitter: Splitter[_Cases], fight: Fight, who: int, earlier: int, claims: bool) -> Number:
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
        before, now = now, run_on(splitter, now, partial(play_aim, aim=aim, claims=claims), carry_on=False)
        if (move := fight.setup.rulebook.moves.get(aim.move)) and move.timing == "answer":
            lost += _loss(before, now, who)
    return lost


def _blow(
    budget: Budget, cases: _Cases, chance_of: Callable[[_Cases], float], fight: Fight, aim: Aim, claims: bool
) -> MoveOutcome:
    splitter: Splitter[_Cases] = Splitter(budget)
    move = fight.setup.rulebook.moves.get(aim.move)
    who = aim.target if move and legal.is_aimed(move) and aim.target is not None else aim.who
    before = fight.fighters[who]

    def play() -> tuple[bool, Number]:
        after = run_on(splitter, fight, partial(play_aim, aim=aim, claims=claims), carry_on=False)
        lost = _loss(fight, after, who)
        if who != aim.who and len(after.fighters[who].questions) > len(before.questions):
            lost += _loss_by_answering(splitter, after, who, len(before.questions), claims)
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
        min(lands, 1.0) if at_a_foe or (who != aim.who and max(losses) > 0) else None,
        dict(sorted(losses.items())),
        answers,
        isinstance(cases, SampledCases),
    )


def _blow_of(fight: Fight, aim: Aim, claims: bool, effort: Effort, moves: int) -> MoveOutcome:
    with suppress(TooBigError):
        return _blow(
            effort.budget(0.2 / moves), ExactCases(), lambda cases: float(cases.chances.sum()), fight, aim, claims
        )
    for samples in _SAMPLED_BLOWS:
        with suppress(TooBigError):
            drawn = SampledCases(generator(effort.seed), np.ones(samples, bool))
            return _blow(effort.budget(0.4 / moves), drawn, lambda cases: float(cases.among.mean()), fight, aim, claims)
    raise LimitError(f"Advice on {aim.move} takes too much work.", "Ask for the odds alone.")


def _on_picks(fight: Fight, players: Iterable[int], effort: Effort, play: Play) -> Iterator[PickAdvice]:
    if not play.best:
        raise IllegalActionError("Against a fixed tactic there is no advice on a secret pick.", "Ask for best play.")
    opponent = Opponent(effort, play)
    for who in players:
        moves, exact = opponent.weigh(fight, who)
        for aim, score, share in sorted(moves, key=lambda one: (-round(one.share, 9), -round(one.score, 9))):
            yield PickAdvice(aim.action(fight), choice_of(fight, who, aim.move).label, score, share, exact, play)


def advise(
    fight: Fight, effort: Effort, only: str | None = None, play: Play = TACTICS
) -> Sequence[Advice | PickAdvice]:
    """Weighs each legal move of those whom the fight waits for, or `only` one. A fighter's best comes first."""
    if fight.over:
        raise IllegalActionError("The fight is over, so there is no move to advise on.")
    if fight.awaits_marks:
        raise IllegalActionError("The fight waits for the judge's marks, so there is no move to advise on.")
    players = sorted(who for who in fight.awaited if only in (None, fight.names[who]))
    if fight.setup.rulebook.picks:
        return list(_on_picks(fight, players, effort, play))
    aims = [aim for who in players for aim in (best_aims if play.best else legal_aims)(fight, who)]
    forecaster = Forecaster(replace(effort, charted=False), len(aims))
    found = [
        Advice(
            aim.action(fight),
            _blow_of(fight, aim, play.claims, effort, len(aims)),
            forecaster.odds(Start(fight, aim=aim, play=play)),
            choice_of(fight, aim.who, aim.move).label,
        )
        for aim in aims
    ]
    return sorted(
        found, key=lambda one: (fight.names.index(one.action.by), -round(one.score if play.best else one.wins, 9))
    )
