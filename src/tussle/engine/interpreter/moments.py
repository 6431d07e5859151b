"""Runs the hooks of a moment: a fighter's effects in the rulebook's order, then the fight's own."""

from functools import cache
from types import ModuleType

from tussle.engine.events import HookRan
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.state import ActiveEffect
from tussle.language import Value
from tussle.rulebook import Procedure

_NO_NAMES: dict[str, Value] = {}


@cache
def _statements() -> ModuleType:
    """Statements set off hooks, and hooks are statements. An `import` in `_run_hook` would cost as much as a hook."""
    from tussle.engine.interpreter import run

    return run


def _run_hook(scope: FightScope, hook: Procedure) -> None:
    scope.evaluation.spend(3)
    key = (hook, scope.who("me"))
    if key not in scope.context.under_way:
        scope.context.under_way.add(key)
        _statements().run(hook, scope)
        scope.context.under_way.remove(key)


def run_effect_hook(scope: FightScope, who: int, active: ActiveEffect, moment: str, names: dict[str, Value]) -> None:
    context, effect = scope.context, scope.rulebook.effects[active.name]
    if moment not in effect.on:
        return
    scope.evaluation.spend(1 + len(names) // 16)
    inner = scope.of_effect(who, active, **names)
    if not inner.holds(effect):
        return
    told_before = len(context.events)
    _run_hook(inner, effect.on[moment])
    if len(context.events) > told_before and not effect.hidden:
        context.events.insert(told_before, HookRan(context[who].name, active.name))


def _run_effect_hooks(scope: FightScope, who: int, moment: str, names: dict[str, Value]) -> None:
    effects = scope.rulebook.effects
    for active in scope.effects(who, moment):
        # An earlier hook may have ended this effect, or felled its bearer.
        if (
            moment in effects[active.name].on
            and scope.context[who].standing
            and (current := scope.current(who, active))
        ):
            run_effect_hook(scope, who, current, moment, names)


def run_fight_hook(scope: FightScope, who: int, moment: str, names: dict[str, Value]) -> None:
    if hook := scope.rulebook.fight.on.get(moment):
        _run_hook(scope.of(who, **names), hook)


def fire_for(scope: FightScope, who: int, moment: str, names: dict[str, Value] = _NO_NAMES) -> None:
    """Runs the hooks of a moment that concerns one fighter."""
    if moment in scope.rulebook.moments:
        _run_effect_hooks(scope, who, moment, names)
        run_fight_hook(scope, who, moment, names)
    else:
        scope.effects(who, moment)  # The work counts as if they had been searched.


def fire(scope: FightScope, moment: str) -> None:
    """Runs the hooks of a moment that concerns everyone, and stops once the fight is decided."""
    context, effects = scope.context, scope.rulebook.effects
    scope.evaluation.spend(len(context.fight.fighters) // 2)
    for who in context.fight.standing():
        for active in scope.effects(who, moment):
            if moment in effects[active.name].on and (moment == "end" or not context.decided):
                _run_effect_hooks(scope, who, moment, {})
                break
    if (hook := scope.rulebook.fight.on.get(moment)) and (moment == "end" or not context.decided):
        _run_hook(scope.only({}), hook)
    if (side_roll := scope.rulebook.fight.side_roll) and side_roll.at == moment and not context.decided:
        from tussle.engine.interpreter.side_roll import roll_for_sides  # Its steps set off hooks.

        roll_for_sides(scope, side_roll)
    context.tell_other_dice()
