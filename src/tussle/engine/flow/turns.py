"""Opens and closes turns, and plays those that need no decision."""

from immutabledict import immutabledict

from tussle import limits
from tussle.engine.events import TurnEnded, TurnOverruled
from tussle.engine.interpreter.effects import start_counting, stop_counting
from tussle.engine.interpreter.moments import fire_for
from tussle.engine.interpreter.pools import refill
from tussle.engine.interpreter.run import run
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.state import Fight
from tussle.errors import LimitError


def together_with(fight: Fight, waiting: list[int]) -> list[int]:
    """The first of those waiting, with its side or with everyone if they may act in any order."""
    if fight.setup.rulebook.fight.any_order or fight.setup.rulebook.picks:
        return list(dict.fromkeys(waiting))
    first = fight.fighters[waiting[0]]
    if first.sheet.side not in fight.setup.any_order:
        return waiting[:1]
    return [who for who in dict.fromkeys(waiting) if fight.fighters[who].team == first.team]


def nobody_acts() -> LimitError:
    cause = (
        f"Nobody gets to act: the limit between two decisions is {limits.TURNS_WITHOUT_A_DECISION:,} turns and rounds, "
        f"or {limits.STEPS:,} steps."
    )
    return LimitError(cause, "Look for effects that skip every turn, or an order that leaves everyone out.")


def count_idling(scope: FightScope) -> None:
    """Counts a turn or round that starts with no decision since the action began, and refuses too many."""
    scope.context.idled += 1
    if scope.context.idled > limits.TURNS_WITHOUT_A_DECISION:
        raise nobody_acts()


def open_turn(scope: FightScope, who: int) -> None:
    context, fight = scope.context, scope.context.fight
    # Where a side's turns open together, the hooks of one can fell the next or decide the fight.
    if not context[who].standing or context.decided:
        return
    count_idling(scope)
    context.update(acting=(*fight.acting, who))
    refill(scope, who, "turn")
    if not fight.outside_rounds:
        turns_left = None if fight.turns_left is None else max(0, fight.turns_left - (context[who].summoner is None))
        context.update(queue=tuple([other for other in fight.queue if other != who]), turns_left=turns_left)
        start_counting(scope, who)
        fire_for(scope, who, "turn_start")


def cool_down(scope: FightScope, who: int) -> None:
    if cooldowns := scope.context[who].cooldowns:
        cooling = immutabledict({move: turns - 1 for move, turns in cooldowns.items() if turns > 1})
        scope.context.update_fighter(who, cooldowns=cooling)


def close_turn(scope: FightScope, who: int) -> None:
    context, in_rounds = scope.context, not scope.context.fight.outside_rounds
    if in_rounds and not context.decided:
        if context[who].standing:
            fire_for(scope, who, "turn_end")
        stop_counting(scope, who)
    fighter = context[who]
    if in_rounds:
        cool_down(scope, who)
    if fighter.words:
        context.update_fighter(who, words=0)
    context.update(acting=tuple([other for other in context.fight.acting if other != who]))
    if scope.evaluation.narrated:
        context.tell_other_dice()
        context.tell(TurnEnded(fighter.name))


def _overrule(scope: FightScope, who: int) -> bool:
    """Lets an effect skip the turn or, failing that, play it."""
    overruling = []
    for active in scope.effects(who, "skips_turn", "plays_turn"):
        effect = scope.rulebook.effects[active.name]
        # One that is timed by its bearer's turns takes only the turns that it counts.
        if (
            (effect.skips_turn or effect.plays_turn)
            and (active.left is None or not effect.lasts.turns or who in active.counting)
            and (inner := scope.of_effect(who, active)).holds(effect)
        ):
            overruling.append((inner, active, effect))
    if not overruling:
        return False
    inner, active, effect = max(overruling, key=lambda found: found[2].skips_turn)
    scope.context.tell(TurnOverruled(scope.context[who].name, "" if effect.hidden else active.name, effect.skips_turn))
    if effect.plays_turn and not effect.skips_turn:
        run(effect.plays_turn, inner)
    return True


def finish_turn_without_decision(scope: FightScope) -> bool:
    """Closes the first open turn that waits for nobody, if there is one."""
    fight = scope.context.fight
    scope.evaluation.spend(len(fight.acting) // 4)
    for who in fight.acting:
        fighter = fight.fighters[who]
        if fight.opening and fighter.standing:
            continue
        if not fighter.standing or (not fighter.questions and (fight.closing or _overrule(scope, who))):
            close_turn(scope, who)
            return True
    return False
