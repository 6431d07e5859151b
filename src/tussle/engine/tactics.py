"""Chooses moves for a fighter that nobody steers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from secrets import randbelow
from typing import NamedTuple

from tussle import limits
from tussle.engine import legal
from tussle.engine.actions import Action, timing_of
from tussle.engine.interpreter.context import ActionContext
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.state import Fight
from tussle.errors import IllegalActionError, LimitError, RuleError
from tussle.language import as_list
from tussle.rulebook import BUILT_IN_MOVES, PASS, Move


class Aim(NamedTuple):
    """A legal move, and its `foe`."""

    who: int
    move: str
    target: int | None

    def action(self, fight: Fight) -> Action:
        move = fight.setup.rulebook.moves.get(self.move)
        target = fight.fighters[self.target].name if move and legal.is_aimed(move) and self.target is not None else None
        return Action(fight.fighters[self.who].name, str(self.move), target)


def usual_moves(fight: Fight, who: int) -> list[str]:
    """The rulebook's tactic for this fighter."""
    moves, tactic = fight.setup.rulebook.moves, fight.setup.rulebook.fight.tactic
    if not tactic:
        return [name for name, move in moves.items() if move.timing != "free"]
    listed = FightScope(ActionContext(fight)).of(who).typed(tactic, as_list)
    return [str(move) for move in listed if move in moves or move in BUILT_IN_MOVES]


def _preferences(fight: Fight, who: int) -> Iterator[str]:
    rulebook = fight.setup.rulebook
    yield from fight.fighters[who].sheet.tactic
    if kind := fight.fighters[who].summoned_as:
        yield from rulebook.summons[kind].moves
    yield from usual_moves(fight, who)
    yield PASS
    yield from (name for name, move in rulebook.moves.items() if move.timing == "answer")
    if rulebook.bans or not rulebook.fight.built_in.Pass:  # It may not be allowed to pass.
        yield from (name for name, move in rulebook.moves.items() if move.timing == "turn")


def _targets(fight: Fight, who: int, move: Move) -> Sequence[int | None]:
    """Whom a tactic tries a move on: its user if the move allows anyone, else allies or opponents in listed order."""
    if move.targets == "side" and legal.is_aimed(move):
        return legal.targets_of(fight, who, move)[::-1]  # The fallen first, and its user last.
    if not legal.is_aimed(move) or move.targets == "fallen":
        return legal.targets_of(fight, who, move)
    if move.targets == "anyone":
        return [who]
    return fight.related(who, "allies" if move.targets == "allies" else "opponents")


def _legal_aims(scope: FightScope, who: int, move: Move) -> Iterator[Aim]:
    fight = scope.context.fight
    targets = _targets(fight, who, move)
    refusals = legal.for_each_target(scope, who, move, targets, lambda inner: legal.move_refusal(inner, who, move))
    for target, refusal in zip(targets, refusals, strict=True):
        if not refusal:
            yield Aim(who, move.name, target)


def _random_pick(fight: Fight, who: int, below: Callable[[int], int]) -> Aim | None:
    """Any legal pick of its tactic, so that nobody can foresee it. A move that is listed twice is twice as likely."""
    scope, moves = FightScope(ActionContext(fight)), fight.setup.rulebook.moves
    for listed in (fight.fighters[who].sheet.tactic, usual_moves(fight, who)):
        found = []
        for name in (name for name in listed if name in moves and legal.is_pick(fight, name)):
            with suppress(RuleError, LimitError):
                found.append(list(_legal_aims(scope, who, moves[name])))
        if found := [aims for aims in found if aims]:
            aims = found[below(len(found))]
            return aims[below(len(aims))]
    return None


def tactic_aim(fight: Fight, who: int, *, answers_only: bool = False, below: Callable[[int], int] = randbelow) -> Aim:
    """What its tactic plays. `below` gives a random number under the one given, for a secret pick."""
    aim = _first_legal(fight, who, answers_only)
    if legal.is_pick(fight, aim.move) and aim.move != PASS:
        return _random_pick(fight, who, below) or aim
    return aim


def _first_legal(fight: Fight, who: int, answers_only: bool, short_cut: bool = True) -> Aim:
    """The first legal move of the fighter's tactic, else of the rulebook's. One whose rules fail is passed over."""
    work_left, cut = limits.STEPS, False
    for name in _preferences(fight, who):
        if answers_only and timing_of(fight.setup.rulebook, Action("", name)) != "answer":
            continue
        if name in BUILT_IN_MOVES:
            if not (legal.not_offered(fight, who, name) or legal.built_in_refusal(fight, who, name)):
                return Aim(who, name, None)
            continue
        if legal.wrong_time(fight, who, move := fight.setup.rulebook.moves[name]):
            continue
        if move.timing == "free" and fight.plays_itself(who):
            continue  # It could go on for ever within one action.
        if short_cut and name in fight.fighters[who].cooldowns and not fight.picks:
            work_left, cut = work_left - work_left // 2, True  # The most that trying it could have taken.
            continue
        # Each may take half of what is left, so one broken rule spares the others.
        context = ActionContext(fight, work=work_left // 2)
        try:
            for aim in _legal_aims(FightScope(context), who, move):
                return aim
        except (RuleError, LimitError):
            if cut and context.evaluation.work_left < 0:
                return _first_legal(fight, who, answers_only, short_cut=False)
        work_left -= work_left // 2 - max(0, context.evaluation.work_left)
    cause = f"{fight.fighters[who].name} has no legal move."
    raise IllegalActionError(cause, "Give the rulebook an answer that is always possible.")


def tactic_action(fight: Fight, who: int, below: Callable[[int], int] = randbelow) -> Action:
    """What its tactic plays, with no claims. Outside its turn, that is an early answer."""
    if who not in fight.acting and fight.fighters[who].questions:
        return replace(tactic_aim(fight.as_if_acting(who), who, answers_only=True).action(fight), early=True)
    return tactic_aim(fight, who, below=below).action(fight)
