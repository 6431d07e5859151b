"""Lands effects on fighters, counts their durations down and ends them."""

from collections.abc import Mapping
from itertools import count

from immutabledict import immutabledict

from tussle import limits
from tussle.engine.events import EffectBlocked, EffectEnded, EffectGiven
from tussle.engine.interpreter.moments import run_effect_hook, run_fight_hook
from tussle.engine.interpreter.references import EffectRef
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.interpreter.topics import Effects, about, altered
from tussle.engine.state import ROUND, ActiveEffect, Fighter
from tussle.engine.status import duration_of, effect_status
from tussle.errors import LimitError
from tussle.language import Value, as_whole, second_look
from tussle.rulebook import Rulebook

_NO_VALUES: immutabledict[str, Value] = immutabledict()


def _swapped(effects: Effects, rulebook: Rulebook, bearer: str, name: str, copy: int, *new: ActiveEffect) -> Effects:
    kept = [other for other in effects if other.name != name or other.copy != copy]
    kept += new
    if new and len(kept) > 1:
        places = rulebook.effect_places
        kept.sort(key=lambda active: (places[active.name], active.copy))
    if len(kept) > limits.EFFECTS:
        raise LimitError(f"{bearer} has too many effects: the limit is {limits.EFFECTS}.")
    return tuple(kept)


def _swap(scope: FightScope, who: int, old: ActiveEffect, *new: ActiveEffect) -> None:
    fighter = scope.context[who]
    for _ in ("searching", "sorting") if len(fighter.effects) >= 8 else ():
        scope.effects(who)  # Charges for that.
    effects = altered(fighter.effects, _swapped, scope.rulebook, fighter.sheet.name, old.name, old.copy, *new)
    scope.context.update_fighter(who, effects=effects)


def replace_effect(scope: FightScope, who: int, active: ActiveEffect) -> None:
    _swap(scope, who, active, active)


def new_effect(scope: FightScope, who: int, name: str, source: int | None, given: Mapping[str, Value]) -> ActiveEffect:
    effect = scope.rulebook.effects[name]
    values = {
        key: given[key] if key in given else scope.of(who, foe=scope.ref(source)).value(formula)
        for key, formula in effect.values.items()
    }
    others, copy = scope.effects(who, name), 0
    if effect.again == "stack":
        taken = {other.copy for other in others if other.name == name}
        copy = next(number for number in count() if number not in taken)
    kept = immutabledict({key: scope.kept(value) for key, value in values.items()}) if values else _NO_VALUES
    return ActiveEffect(name, copy, source, kept)


def _blocker(scope: FightScope, who: int, landing: ActiveEffect) -> str | None:
    for active in scope.effects(who, landing.name, "blocks"):
        effect = scope.rulebook.effects[active.name]
        if active.name == landing.name and effect.again == "ignore":
            return active.name
        if effect.blocks:
            inner = scope.of_effect(who, active, effect=EffectRef(who, landing), foe=scope.ref(landing.source))
            if inner.holds(effect) and inner.value(effect.blocks):
                return active.name
    return None


def give_effect(scope: FightScope, who: int, name: str, given: Mapping[str, Value]) -> None:
    context, effect, source = scope.context, scope.rulebook.effects[name], scope.who("me")
    active = new_effect(scope, who, name, source, given)
    if blocker := _blocker(scope, who, active):
        if not effect.hidden:
            context.tell(
                EffectBlocked(context[who].name, name, "" if scope.rulebook.effects[blocker].hidden else blocker)
            )
        return
    # Landing on one that the sheet keeps on must not make that one run out.
    kept_on = (before := scope.current(who, active)) is not None and before.left is None
    rolled_before, lasts = len(scope.evaluation.rolled), None
    if duration := None if kept_on else duration_of(effect):
        landing, formula = scope.of(who, foe=scope.ref(source)), duration[1]
        active = active.timed(max(0, landing.typed(formula, as_whole)))
        if len(scope.evaluation.rolled) > rolled_before:
            lasts = second_look(landing, rolled_before, lambda again: again.working(formula))
    if scope.evaluation.narrated and not effect.hidden:
        context.tell(EffectGiven(context[who].name, effect_status(scope.rulebook, active), lasts))
    if duration and active.left == 0:
        under_way = {one for one in context.fight.acting if one == source} or set(context.fight.acting[:1])
        active = active.timed(0, frozenset({ROUND} if duration[0] == "rounds" else under_way))
    replace_effect(scope, who, active)


def end_effect(scope: FightScope, who: int, effect: ActiveEffect, *, quietly: bool = False) -> None:
    if (active := scope.current(who, effect)) is None:
        return
    _swap(scope, who, active)
    if scope.evaluation.narrated and not (quietly or scope.rulebook.effects[active.name].hidden):
        scope.context.tell(EffectEnded(scope.context[who].name, active.name))
    if "effect_end" in scope.rulebook.moments and scope.context[who].standing:
        ended: dict[str, Value] = {"effect": EffectRef(who, active)}
        run_effect_hook(scope, who, active, "effect_end", ended)
        run_fight_hook(scope, who, "effect_end", ended)


def _charge_for_timing(scope: FightScope) -> tuple[Fighter, ...]:
    """Charges for going through everyone's effects, and gives the fighters."""
    fighters = scope.context.fight.fighters
    count = len(fighters)
    for fighter in fighters:
        count += len(fighter.effects)
    if count >= 16:
        scope.evaluation.spend(count // 16)
    return fighters


def start_counting(scope: FightScope, span: int) -> None:
    """Counts durations down as a fighter's turn starts, or the round does."""
    fighters, timed_in = _charge_for_timing(scope), scope.rulebook.timed_in
    for who, fighter in enumerate(fighters):
        if fighter.state != "standing" or not fighter.effects:
            continue
        if span in (ROUND, who):
            unit = "rounds" if span == ROUND else "turns"
        elif fighters[span].team != fighter.team:
            unit = "opposing_turns"
        else:
            continue
        for active in about(fighter.effects, unit):
            if active.name in timed_in[unit] and active.left:
                replace_effect(scope, who, active.timed(active.left - 1, active.counting | {span}))


def _run_out(scope: FightScope, span: int) -> list[tuple[int, ActiveEffect]]:
    # Turns that closed while the bearer was down, or in the hooks of the last ending, are over too.
    going_on = frozenset((ROUND, *scope.context.fight.acting)) - {span}
    run_out = []
    for who, fighter in enumerate(_charge_for_timing(scope)):
        for active in about(fighter.effects, going_on) if fighter.effects and fighter.state == "standing" else ():
            if active.left is None or (active.left and not active.counting):
                continue
            if not active.counting <= going_on:
                replace_effect(scope, who, active.timed(active.left, active.counting & going_on))
            if active.left == 0 and not active.counting & going_on:
                run_out.append((who, active))
    return run_out


def stop_counting(scope: FightScope, span: int) -> None:
    """Ends the effects whose last turn or round is the one that is now ending."""
    ended: set[tuple[int, str]] = set()
    # Again, for what the hooks of those endings gave for the rest of this turn.
    while run_out := [(who, active) for who, active in _run_out(scope, span) if (who, active.name) not in ended]:
        for who, active in run_out:
            ended.add((who, active.name))
            turns = scope.rulebook.effects[active.name].lasts.turns
            # A hook may have started it afresh. What was given only for this turn ends without a word.
            if (borne_now := scope.current(who, active)) and borne_now.left == 0:
                end_effect(scope, who, active, quietly=bool(turns and turns.source == "0"))
