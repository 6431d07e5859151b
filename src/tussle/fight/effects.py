"""Lands effects on fighters, counts their durations down and ends them."""

from collections.abc import Iterable, Mapping
from itertools import count

from immutabledict import immutabledict

from tussle import limits
from tussle.errors import LimitError
from tussle.fight.events import EffectBlocked, EffectEnded, EffectGiven
from tussle.fight.moments import run_effect_hook, run_fight_hook
from tussle.fight.scope import FightScope
from tussle.fight.state import ROUND, Borne
from tussle.fight.status import duration_of, effect_status
from tussle.fight.things import EffectRef, storable
from tussle.formula.values import Value, as_whole


def _store(scope: FightScope, who: int, effects: Iterable[Borne]) -> None:
    places = scope.rulebook.effect_places
    ordered = tuple(sorted(effects, key=lambda borne: (places[borne.name], borne.copy)))
    if len(ordered) > limits.EFFECTS:
        raise LimitError(f"{scope.scene[who].name} has too many effects: the limit is {limits.EFFECTS}.")
    scope.scene.update_fighter(who, effects=ordered)


def _without(scope: FightScope, who: int, borne: Borne) -> list[Borne]:
    return [other for other, _ in scope.effects(who) if other[:2] != borne[:2]]


def replace_effect(scope: FightScope, who: int, borne: Borne) -> None:
    _store(scope, who, [*_without(scope, who, borne), borne])


def new_effect(scope: FightScope, who: int, name: str, source: int | None, given: Mapping[str, Value]) -> Borne:
    effect, landing = scope.rulebook.effects[name], scope.of(who, foe=scope.ref(source))
    values = {key: given[key] if key in given else landing.value(formula) for key, formula in effect.values.items()}
    taken = {borne.copy for borne, _ in scope.effects(who) if borne.name == name and effect.again == "stack"}
    copy = next(number for number in count() if number not in taken)
    return Borne(name, copy, source, immutabledict({key: storable(value) for key, value in values.items()}))


def _blocker(scope: FightScope, who: int, landing: Borne) -> str | None:
    for borne, effect in scope.effects(who):
        if borne.name == landing.name and effect.again == "ignore":
            return borne.name
        if effect.blocks:
            inner = scope.of_effect(who, borne, effect=EffectRef(who, landing), foe=scope.ref(landing.source))
            if inner.holds(effect) and inner.value(effect.blocks):
                return borne.name
    return None


def give_effect(scope: FightScope, who: int, name: str, given: Mapping[str, Value]) -> None:
    scene, effect, source = scope.scene, scope.rulebook.effects[name], scope.who("me")
    borne = new_effect(scope, who, name, source, given)
    if blocker := _blocker(scope, who, borne):
        if not effect.hidden:
            scene.tell(EffectBlocked(scene[who].name, name, "" if scope.rulebook.effects[blocker].hidden else blocker))
        return
    if duration := duration_of(effect):
        borne = borne._replace(left=max(0, scope.of(who, foe=scope.ref(source)).typed(duration[1], as_whole)))
    if not effect.hidden:
        scene.tell(EffectGiven(scene[who].name, effect_status(scope.rulebook, borne)))
    if duration and borne.left == 0:
        under_way = {one for one in scene.fight.acting if one == source} or set(scene.fight.acting[:1])
        borne = borne._replace(counting=frozenset({ROUND} if duration[0] == "rounds" else under_way))
    replace_effect(scope, who, borne)


def end_effect(scope: FightScope, ref: EffectRef, *, quietly: bool = False) -> None:
    who, borne = ref.bearer, scope.current(ref)
    if borne is None:
        return
    _store(scope, who, _without(scope, who, borne))
    if not (quietly or scope.rulebook.effects[borne.name].hidden):
        scope.scene.tell(EffectEnded(scope.scene[who].name, borne.name))
    ended: dict[str, Value] = {"effect": EffectRef(who, borne)}
    if scope.scene[who].standing:
        run_effect_hook(scope, who, borne, "effect_end", ended)
        run_fight_hook(scope, who, "effect_end", ended)


def _counts(scope: FightScope, bearer: int, borne: Borne, span: int) -> bool:
    duration = duration_of(scope.rulebook.effects[borne.name])
    if not (duration and borne.left) or (duration[0] == "rounds") != (span == ROUND):
        return False
    if duration[0] == "opposing_turns":
        return scope.scene[span].team != scope.scene[bearer].team
    return span in (ROUND, bearer)


def start_counting(scope: FightScope, span: int) -> None:
    """A fighter's turn starts, or the round does."""
    for who in scope.scene.fight.standing():
        for borne in scope.scene[who].effects:
            if borne.left and _counts(scope, who, borne, span):
                replace_effect(scope, who, borne._replace(left=borne.left - 1, counting=borne.counting | {span}))


def stop_counting(scope: FightScope, span: int) -> None:
    """A fighter's turn ends, or the round does, and with it the effects whose last one it was."""
    run_out = []
    for who in scope.scene.fight.standing():
        for borne in scope.scene[who].effects:
            if span in borne.counting:
                replace_effect(scope, who, borne._replace(counting=borne.counting - {span}))
            if borne.left == 0 and borne.counting <= {span}:
                run_out.append((EffectRef(who, borne), scope.rulebook.effects[borne.name]))
    for ref, effect in run_out:
        # A hook may have started it afresh. What was given only for this turn ends without a word.
        if (borne_now := scope.current(ref)) and borne_now.left == 0:
            end_effect(scope, ref, quietly=bool(effect.lasts.turns and effect.lasts.turns.source == "0"))
