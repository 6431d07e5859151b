"""Carries a fight on through rounds, limits and its ending, until somebody must decide."""

from immutabledict import immutabledict

from tussle.engine import events
from tussle.engine.flow.endings import apply_end_bands, award_round, decide_at_limit
from tussle.engine.flow.marks import ask_for_marks
from tussle.engine.flow.moves import agrees_to_draw, make_move, play_move
from tussle.engine.flow.picks import play_picks
from tussle.engine.flow.roster import enter
from tussle.engine.flow.turns import count_idling, finish_turn_without_decision, nobody_acts, open_turn, together_with
from tussle.engine.interpreter.deciding import scores_in
from tussle.engine.interpreter.effects import start_counting, stop_counting
from tussle.engine.interpreter.moments import fire
from tussle.engine.interpreter.pools import refill
from tussle.engine.interpreter.references import as_fighter
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.state import ROUND, Ending, Fight
from tussle.engine.tactics import tactic_aim
from tussle.errors import IllegalActionError, LimitError, RuleError
from tussle.language import Number, Value, Working, as_list, rank_with_rerolls, second_look
from tussle.rulebook import Formula


def _as_order(value: Value) -> tuple[int, ...]:
    order = tuple(dict.fromkeys(who for who in map(as_fighter, as_list(value)) if who is not None))
    if not order:
        raise RuleError("The order has nobody in it.")
    return order


def _by_initiative(scope: FightScope, formula: Formula) -> tuple[tuple[int, ...], tuple[Working, ...]]:
    """The order, and what each fighter first rolled for it."""
    standing = scope.refs(scope.context.fight.standing())
    rolls: list[Working] = []

    def roll(fighter: Value) -> Number:
        rolls.append(scope.only({"me": fighter}).working(formula))
        return rolls[-1].value

    ranked = rank_with_rerolls(scope, standing, roll, must_roll=False)
    return _as_order(tuple(fighter for tied in ranked for fighter in tied)), tuple(rolls[: len(standing)])


def _settle_order(scope: FightScope) -> None:
    context, rules = scope.context, scope.rulebook.fight
    rolled_before, order = len(scope.evaluation.rolled), tuple(context.fight.standing())
    rolls: tuple[Working, ...] = ()
    if rules.order:
        order = scope.typed(rules.order, _as_order)
    elif rules.initiative:
        order, rolls = _by_initiative(scope, rules.initiative)
    elif rules.opening == "challenger":
        order = tuple(sorted(order, key=lambda who: who == 0))
    context.update(order=order)
    if scope.evaluation.narrated:
        names, formula = tuple(context[who].name for who in order), rules.order
        scores = formula and second_look(scope, rolled_before, lambda again: tuple(scores_in(formula.tree, again)))
        context.tell(events.Ordered(names, context.dice_since(rolled_before), scores or rolls))


def let_in_arrivals(scope: FightScope) -> None:
    """Brings in those who wait to join. They go last, until the order is next worked out."""
    context, arriving = scope.context, scope.context.fight.arriving
    context.update(arriving=())
    for sheet in arriving:
        context.tell(events.Joined(sheet.name, waits=False))
    entered = enter(scope, arriving)
    context.update(order=(*context.fight.order, *entered), queue=(*context.fight.queue, *entered))


def _start_round(scope: FightScope) -> None:
    context, number = scope.context, scope.context.fight.round + 1
    count_idling(scope)
    counted = number if scope.rulebook.reads_round else 0
    context.update(round=number, counted_round=counted, in_round=True, round_untouched=True, marks_asked=False)
    context.tell(events.RoundStarted(number))
    needs_order = not context.fight.order or scope.rulebook.fight.reorder == "round"
    if context.fight.arriving:
        let_in_arrivals(scope)
    if needs_order:
        _settle_order(scope)
    context.update(queue=context.fight.order)
    for who in context.fight.standing():
        refill(scope, who, "round")
    start_counting(scope, ROUND)
    fire(scope, "round_start")


def _end_round(scope: FightScope) -> None:
    context, rounds_left = scope.context, scope.context.fight.rounds_left
    fire(scope, "round_end")
    if scope.rulebook.fight.rounds_won and not context.decided:
        award_round(scope)
    if not context.decided:
        stop_counting(scope, ROUND)
    context.update(in_round=False, queue=(), sealed=(), rounds_left=None if rounds_left is None else rounds_left - 1)


def _close_at_limit(scope: FightScope) -> None:
    context, fight = scope.context, scope.context.fight
    if asked := [who for who in (*fight.queue, *fight.order, *fight.standing()) if context[who].questions]:
        for who in together_with(fight, asked):
            open_turn(scope, who)
        return
    fire(scope, "limit")
    if not (context.round_added or context.decided):
        decide_at_limit(scope)
    if context.round_added and not context.decided:
        context.round_added = False
        context.tell(events.RoundAdded())
        context.update(closing=False, turns_left=None, rounds_left=1 + fight.in_round)


def _due(fight: Fight, waiting: list[int]) -> list[int]:
    """Leaves out the summons that play themselves where turns are open together, until their summoners have moved."""
    if not fight.setup.rulebook.summons:
        return waiting
    to_move = {*waiting, *fight.acting}
    held = {who for who in waiting if fight.plays_itself(who) and fight.fighters[who].summoner in to_move}
    return [who for who in waiting if not (who in held and fight.in_any_order(who))]


def _go_on(scope: FightScope) -> None:
    """Does the next thing that is due when no turn is open."""
    context, fight = scope.context, scope.context.fight
    scope.evaluation.spend(5 + len(fight.fighters) // 4)
    waiting = [who for who in fight.queue if fight.fighters[who].state == "standing"]
    if fight.opening:
        context.update(opening=bool(waiting), queue=tuple(waiting[1:]))
        for who in waiting[:1]:
            open_turn(scope, who)
    elif fight.closing:
        _close_at_limit(scope)
    elif fight.in_round and not waiting:
        _end_round(scope)
    elif 0 in (fight.turns_left, fight.rounds_left):
        context.update(closing=True)
        context.tell(events.LimitReached())
    elif fight.in_round:
        for who in together_with(fight, _due(fight, waiting))[: None if scope.rulebook.picks else fight.turns_left]:
            open_turn(scope, who)
    else:
        _start_round(scope)


def _end(scope: FightScope) -> None:
    context, standing = scope.context, scope.context.fight.standing()
    ending = context.verdict or Ending("last standing", context[standing[0]].team if standing else None)
    context.verdict = None
    fire(scope, "end")
    # The hook has the last word, except over staff.
    ending = ending if ending.how == "staff" else context.verdict or ending
    apply_end_bands(scope)
    context.update(ending=ending, opening=False, acting=(), picks=(), sealed=(), queue=(), arriving=(), unmarked=())


def _open_late_turn(scope: FightScope) -> bool:
    """Opens the turn of one that was summoned or brought back while those it may act with have theirs."""
    fight, rulebook = scope.context.fight, scope.rulebook
    if not (rulebook.summons or rulebook.fight.any_order) or fight.outside_rounds or fight.turns_left == 0:
        return False
    late = [who for who in fight.queue if fight.fighters[who].standing and who not in fight.acting]
    for who in _due(fight, late) if late else ():
        if who in together_with(fight, [fight.acting[0], who]):
            open_turn(scope, who)
            return True
    return False


def _play_for_summon(scope: FightScope) -> bool:
    """Makes one move for a summon that its tactic plays."""
    fight = scope.context.fight
    for who in filter(fight.plays_itself, fight.acting) if scope.rulebook.summons else ():
        scope.evaluation.spend(10 * len(scope.rulebook.moves))
        try:
            # What the host bars is not in the record, so it must not steer the choice.
            aim = tactic_aim(fight.changed(barred=immutabledict()), who)
        except IllegalActionError as error:
            raise RuleError(error.problems) from None
        if move := scope.rulebook.moves.get(aim.move):
            make_move(scope, who, move, aim.target, {})
        else:
            play_move(scope, aim.action(fight))
        return True
    return False


def _all_agree(fight: Fight) -> bool:
    for fighter in fight.fighters:
        if fighter.offers_draw:
            return all(agrees_to_draw(fight, who) for who in fight.standing())
    return False


def advance(scope: FightScope) -> bool:
    """Does the next thing that is due. False once somebody must decide, or the fight is over."""
    context = scope.context
    if context.decided:
        _end(scope)
        return False
    if _all_agree(context.fight):
        context.verdict = Ending("agreed")
    elif context.fight.acting:
        return finish_turn_without_decision(scope) or _open_late_turn(scope) or _play_for_summon(scope)
    elif context.fight.picks:
        play_picks(scope)
    elif context.fight.awaits_marks:
        return False
    elif not ask_for_marks(scope):
        _go_on(scope)
    return True


def carry_on(scope: FightScope) -> None:
    try:
        while advance(scope):
            pass
    except LimitError:
        # After rounds of idling, the rule that happened to use up the work is not the one at fault.
        if scope.evaluation.work_left < 0 and scope.context.idled > 2 * (len(scope.context.fight.fighters) + 1):
            raise nobody_acts() from None
        raise
