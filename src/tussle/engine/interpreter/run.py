"""Runs the statements of a procedure, and the moves that are made of them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from immutabledict import immutabledict

from tussle import limits
from tussle.engine import events
from tussle.engine.interpreter import effects
from tussle.engine.interpreter.context import ActionContext
from tussle.engine.interpreter.deciding import tests_in
from tussle.engine.interpreter.entering import summon
from tussle.engine.interpreter.moments import fire_for
from tussle.engine.interpreter.pools import change_pool
from tussle.engine.interpreter.references import EffectRef, as_fighter
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.legal import NO_CLAIMS, costs_of, move_scope, usual_target
from tussle.engine.state import Ending, Question
from tussle.errors import LimitError, RuleError, TussleError
from tussle.language import (
    Figure,
    Value,
    Working,
    as_number,
    as_whole,
    describe,
    evaluate,
    explain,
    is_number,
    joined,
    loop_over,
    number_working,
    point_at,
    readable,
    second_look,
    statements,
    tree,
)
from tussle.rulebook import STATES, Move, MoveName, Procedure, State, summoned_by

_NOTHING_CLAIMED = Figure(0)


class _Stopped(Exception):  # noqa: N818 - it is no error
    pass


def run(procedure: Procedure, scope: FightScope) -> None:
    try:
        _run_block(procedure.statements, scope)
    except _Stopped:
        return
    except (TussleError, RecursionError) as error:
        raise scope.placed(procedure, error) from None


def _run_block(block: statements.Block, scope: FightScope) -> None:
    context, spend = scope.context, scope.evaluation.spend
    for statement in block:
        if context.verdict:
            return
        try:
            spend(3 + len(scope.names) // 32)
            _RUNNERS[type(statement)](statement, scope)
        except TussleError as error:
            point_at(statement, error)
            raise


def set_state(context: ActionContext, who: int, state: State) -> None:
    if context[who].state != state:
        # What waits for a fighter lapses when it falls.
        context.update_fighter(who, state=state, questions=())
        context.tell(events.StateChanged(context[who].name, state))
        for other, one in enumerate(context.fight.fighters if context.rulebook.summons and state != "standing" else ()):
            is_theirs = one.summoner == who and one.standing
            if is_theirs and (state == "yielded" or not context.rulebook.summons[one.summoned_as].stays):
                set_state(context, other, "out")


def claimed_by(scope: FightScope, move: Move, claims: Mapping[str, Value]) -> Working:
    total: Working = _NOTHING_CLAIMED
    for name, value in claims.items():
        if worth := move.claims[name].worth:
            total = joined(total, "+", Figure(scope.also(value=value).typed(worth, as_number), name, "bonus"))
    return total


def use_move(scope: FightScope, who: int, move: Move, target: int | None, claims: Mapping[str, Value]) -> None:
    """Pays for the move and does it. Whether it is legal is settled before."""
    context, inner = scope.context, move_scope(scope, who, move, target, claims)
    scope.evaluation.spend(10)
    if (key := (move.name, who)) in context.under_way:
        raise RuleError(f"{move.name} is used inside itself, so it would never end.")
    context.under_way.add(key)
    if scope.evaluation.narrated:
        shown = tuple((name, "" if value is True else describe(value)) for name, value in claims.items())
        foe = None if target in (None, who) else str(inner.read("foe"))
        context.tell(events.Moved(context[who].name, str(move.name), foe, shown))
    claimed = claimed_by(inner, move, claims)
    if scope.evaluation.narrated:
        inner.workings["claimed"] = claimed
    inner.names["claimed"] = claimed.value
    for pool, cost in costs_of(inner, move).items() if move.costs else ():
        change_pool(inner, who, pool, "pays", Figure(cost), who)
    if move.uses:
        context.update_fighter(who, uses=context[who].uses.set(str(move.name), context[who].uses.get(move.name, 0) + 1))
    if move.cooldown and (turns := inner.typed(move.cooldown, as_whole)) > 0:
        context.update_fighter(
            who, cooldowns=context[who].cooldowns.set(str(move.name), turns + (who in context.fight.acting))
        )
    if move.timing == "answer":
        context.update_fighter(who, questions=context[who].questions[1:])
    if move.does:
        run(move.does, inner)
    context.tell_other_dice()
    context.under_way.remove(key)


def _standing(node: tree.Node, scope: FightScope) -> int | None:
    """The fighter that a statement is aimed at. None for nobody, or one who has fallen: it then does nothing."""
    who = as_fighter(evaluate(node, scope))
    return who if who is not None and scope.context[who].standing else None


def _values(named: statements.NamedValues, scope: FightScope) -> dict[str, Value]:
    return {name: scope.kept(evaluate(value, scope)) for name, value in named}


def _name_value(statement: statements.NameValue, scope: FightScope) -> None:
    if not scope.evaluation.narrated and statement.name not in scope.rulebook.changed_names:
        scope.names[statement.name] = scope.evaluation.recalled(evaluate, statement.value, scope)
        return
    rolled_before, me = len(scope.evaluation.rolled), scope.who("me")
    value, working = explain(statement.value, scope)
    if working and is_number(value) and me is not None:
        working = scope.change(me, "changes", statement.name, working)[0]
        value = working.value
    scope.names[statement.name] = value
    if not scope.evaluation.narrated:
        return
    scope.workings.pop(statement.name, None)
    if working and statement.quiet:
        scope.workings[statement.name] = readable(working)
    elif working and is_number(value):
        if working != Figure(value):
            scope.context.tell(events.Named(statement.name, readable(working)))
        elif isinstance(working, Figure) and working.parts:
            scope.context.tell(events.Summed(statement.name, working))
        scope.workings[statement.name] = Figure(value, statement.name, "stat")
    elif dice := scope.context.dice_since(rolled_before):
        scope.context.tell(events.Rolled(dice, statement.name, None if value is None else describe(value)))


def _cause(scope: FightScope, who: int) -> int | None:
    me = scope.who("me")
    return scope.who("foe") if me == who else me


def _change_pool(statement: statements.ChangePool, scope: FightScope) -> None:
    if (who := _standing(statement.who, scope)) is not None:
        amount = number_working(explain(statement.amount, scope))
        change_pool(scope, who, statement.pool, statement.how, amount, _cause(scope, who))


def _set_value(statement: statements.SetValue, scope: FightScope) -> None:
    owner = evaluate(statement.owner, scope)
    if isinstance(owner, EffectRef) and statement.name in owner.active.values:
        value = scope.kept(evaluate(statement.value, scope))
        if active := scope.current(owner.bearer, owner.active):
            effects.replace_effect(
                scope, owner.bearer, active._replace(values=active.values.set(statement.name, value))
            )
    elif isinstance(owner, EffectRef) or (owner is not None and statement.name not in scope.rulebook.pools):
        raise RuleError(f'{describe(owner)} has nothing called "{statement.name}" to set.')
    elif (who := as_fighter(owner)) is not None and scope.context[who].standing:
        change_pool(
            scope, who, statement.name, "set", number_working(explain(statement.value, scope)), _cause(scope, who)
        )


def _become(statement: statements.Become, scope: FightScope) -> None:
    who, value = as_fighter(evaluate(statement.who, scope)), evaluate(statement.state, scope)
    if value not in STATES:
        raise RuleError(f"A fighter cannot become {describe(value)}.", f"Choose from: {', '.join(STATES)}.")
    if who is not None and value == "standing":
        set_state(scope.context, who, "standing")
    elif who is not None:
        scope.context.hold_back("falls", partial(set_state, scope.context, who, STATES[STATES.index(value)]))


def _give(statement: statements.Give, scope: FightScope) -> None:
    who, name = _standing(statement.who, scope), evaluate(statement.effect, scope)
    if name is not None and name not in scope.rulebook.effects:
        raise RuleError(f"{describe(name)} is not an effect.")
    if who is not None and name is not None:
        given = _values(statement.values, scope)
        scope.context.hold_back("effects", partial(effects.give_effect, scope, who, str(name), given))


def _end_effect(statement: statements.EndEffect, scope: FightScope) -> None:
    value = evaluate(statement.effect, scope)
    for effect in value if isinstance(value, tuple) else (value,):
        if isinstance(effect, EffectRef):
            effects.end_effect(scope, effect.bearer, effect.active)
        elif effect is not None:
            raise RuleError(f"{describe(effect)} is not an effect on a fighter.", 'Write it like "end Soggy on foe".')


def _ask(statement: statements.Ask, scope: FightScope) -> None:
    if (who := _standing(statement.who, scope)) is not None:
        if len(scope.context[who].questions) >= limits.LIST_ITEMS:
            raise LimitError(f"Too many attacks wait for one fighter: the limit is {limits.LIST_ITEMS:,}.")
        move = scope.names.get("move")
        question = Question(
            scope.who("me"), str(move) if move else None, immutabledict(_values(statement.values, scope))
        )
        scope.context.update_fighter(who, questions=(*scope.context[who].questions, question))


def _use(statement: statements.Use, scope: FightScope) -> None:
    name, me = evaluate(statement.move, scope), scope.who("me")
    if name is None or me is None:
        return
    if name not in scope.rulebook.moves:
        raise RuleError(f"{describe(name)} is not a move.")
    move = scope.rulebook.moves[MoveName(name)]
    usual = next(iter(usual_target(scope.context.fight, me, move)), None)
    use_move(scope, me, move, as_fighter(evaluate(statement.target, scope)) if statement.target else usual, NO_CLAIMS)


def _do(statement: statements.Do, scope: FightScope) -> None:
    called = statement.procedure
    procedure = scope.rulebook.procedures[called.name] if isinstance(called, tree.Name) else evaluate(called, scope)
    if isinstance(procedure, Procedure):
        run(procedure, scope)
    elif procedure is not None:
        raise RuleError(f"{describe(procedure)} holds no steps to do.")


def _signal(statement: statements.Signal, scope: FightScope) -> None:
    who = _standing(statement.to, scope) if statement.to else scope.who("me")
    if who is not None:
        heard = scope.names | {"foe": scope.ref(_cause(scope, who))}
        heard.pop("me", None)
        heard.pop("this", None)
        fire_for(scope, who, statement.moment, heard)


def _summon(statement: statements.Summon, scope: FightScope) -> None:
    kind, me = summoned_by(statement) or evaluate(statement.what, scope), scope.who("me")
    if kind is not None and kind not in scope.rulebook.summons:
        raise RuleError(f"{describe(kind)} is not a summon.")
    if kind is not None and me is not None:
        summon(scope, me, str(kind))


def say(scope: FightScope, name: str) -> None:
    note = scope.rulebook.notes[name]
    if scope.evaluation.narrated:
        scope.context.tell(events.Noted(name, scope.blanks(note.says), scope.roller(), note.staff))


def _win(statement: statements.Win, scope: FightScope) -> None:
    who = as_fighter(evaluate(statement.who, scope))
    scope.context.call_ending(Ending("rule", None if who is None else scope.context[who].team))


def _end_without_winner(statement: statements.EndWithoutWinner, scope: FightScope) -> None:
    scope.context.call_ending(Ending("left to staff" if statement.left_to_staff else "rule"))


def _add_round(statement: statements.AddRound, scope: FightScope) -> None:
    if not scope.context.fight.closing:
        raise RuleError("A round can only be added at the limit.", "Move this step to on.limit.")
    scope.context.round_added = True


def _stop(statement: statements.Stop, scope: FightScope) -> None:
    raise _Stopped


def _holds(condition: tree.Node, scope: FightScope) -> bool:
    if type(condition) is tree.Not:
        return not _holds(condition.operand, scope)
    if not scope.evaluation.narrated:
        return bool(scope.evaluation.recalled(evaluate, condition, scope))
    rolled_before = len(scope.evaluation.rolled)
    # A copy, so that a quiet value that is only tested here is still told where it is used.
    value, working = explain(condition, scope.also())
    dice = scope.context.dice_since(rolled_before)
    if not (dice and working) and isinstance(condition, tree.Compare | tree.Logic):
        for test in second_look(scope, rolled_before, partial(tests_in, condition)) or ():
            scope.context.tell(events.Checked(test))
    if dice:
        scope.context.tell(events.Tested(working) if working else events.Rolled(dice))
    return bool(value)


def _if(statement: statements.If, scope: FightScope) -> None:
    for condition, block in statement.branches:
        if condition is None or _holds(condition, scope):
            _run_block(block, scope)
            return


def _for(statement: statements.For, scope: FightScope) -> None:
    variable = statement.loop.variable
    for inner in loop_over(statement.loop, scope):
        assert isinstance(inner, FightScope)
        try:
            _run_block(statement.body, inner)
        finally:
            # Also after a `stop`, since the procedure that did this one goes on with these names.
            scope.evaluation.spend(len(inner.names) // 16)
            scope.names |= {name: value for name, value in inner.names.items() if name != variable}
            scope.workings = {name: working for name, working in inner.workings.items() if name != variable}


_RUNNERS: dict[type[statements.Statement], Callable[[Any, FightScope], None]] = {
    statements.NameValue: _name_value,
    statements.ChangePool: _change_pool,
    statements.SetValue: _set_value,
    statements.Become: _become,
    statements.Give: _give,
    statements.EndEffect: _end_effect,
    statements.Ask: _ask,
    statements.Use: _use,
    statements.Do: _do,
    statements.Signal: _signal,
    statements.Summon: _summon,
    statements.Note: lambda statement, scope: say(scope, statement.name),
    statements.Win: _win,
    statements.EndWithoutWinner: _end_without_winner,
    statements.AddRound: _add_round,
    statements.Stop: _stop,
    statements.If: _if,
    statements.For: _for,
}
