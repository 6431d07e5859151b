"""Cuts an action into steps: choosing the move, making it, closing the turn, and going on a turn at a time."""

from collections.abc import Callable, Iterator
from typing import Literal, TypeAlias

from tussle.engine import NO_CLAIMS, Aim, Fight, FightScope, advance, close_turn, start_move
from tussle.errors import TussleError
from tussle.odds.exact.cases import ExactCases
from tussle.odds.play import usual_claims
from tussle.odds.vector.playing import Outcome, choose, nothing_waits, play_answered, play_chosen, play_next, run_on
from tussle.odds.vector.splitter import Splitter

Step: TypeAlias = Aim | Literal["start", "close", "go on"]
"""What is due in a position. An action leads from one start to the next."""
_Outcomes: TypeAlias = list[tuple[ExactCases, Outcome]]


def _next_turn(scope: FightScope) -> None:
    """Opens a turn, and plays it if it needs no decision."""
    while advance(scope) and scope.context.fight.acting:
        pass


def _play(
    splitter: Splitter[ExactCases], cases: ExactCases, fight: Fight, step: Step, claims: bool
) -> tuple[_Outcomes, Step]:
    def only(work: Callable[[FightScope], object]) -> _Outcomes:
        def run(scope: FightScope) -> None:
            work(scope)
            # An ending that has been called is not yet in the position.
            if scope.context.decided and not scope.context.fight.over:
                advance(scope)

        return splitter.branches(cases, lambda: run_on(splitter, fight, run, carry_on=False))

    rulebook = fight.setup.rulebook
    if isinstance(aim := step, Aim):
        move = rulebook.moves.get(aim.move)
        if move is None or move.timing != "turn" or rulebook.picks:
            return play_chosen(splitter, cases, fight, aim, claims), "start"

        def make(scope: FightScope) -> None:
            start_move(scope, aim.who, move, aim.target, usual_claims(fight, aim) if claims else NO_CLAIMS)

        return only(make), "close"
    if step == "close":
        return only(lambda scope: close_turn(scope, fight.acting[0])), "go on"
    if step == "start":
        return (list(play_next(splitter, cases, fight)), "start") if rulebook.marks else (only(advance), "go on")
    if fight.in_round and not (fight.acting or fight.closing or rulebook.marks) and fight.queue:
        return only(_next_turn), "go on"
    return splitter.branches(cases, lambda: run_on(splitter, fight, lambda scope: None)), "start"


def play_step(
    splitter: Splitter[ExactCases], cases: ExactCases, fight: Fight, step: Step, claims: bool
) -> Iterator[tuple[ExactCases, Outcome, Step]]:
    """Every way in which a step can go, each with the step that is due next."""
    if step == "start" and fight.acting:
        for part, aim in choose(splitter, cases, fight):
            yield (part, aim, step) if isinstance(aim, TussleError) else (part, fight, aim)
        return
    outcomes, usual = _play(splitter, cases, fight, step, claims)
    for part, after in outcomes:
        if isinstance(after, TussleError) or after.over:
            yield part, after, usual
            continue
        then = "start" if step == "go on" and after.acting else usual
        if nothing_waits(after):
            yield part, after, then
        # An attack that waits holds a number for each case, so it is played on to its answer.
        elif then == "start":
            yield from ((*outcome, then) for outcome in play_answered(splitter, part, after, claims))
        else:
            yield from play_step(splitter, part, after, then, claims)
