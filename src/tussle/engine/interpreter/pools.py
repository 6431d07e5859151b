"""Fills pools and changes them, within their floor and their full amount."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

from tussle.engine.events import PoolChanged
from tussle.engine.interpreter.moments import fire_for, run_fight_hook
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.state import Level
from tussle.language import Number, Working, as_number, bounded, exact, extreme, is_unsettled

PoolChange = Literal["loses", "gains", "set", "pays"]


def _store_own(scope: FightScope, who: int, name: str, level: Level) -> None:
    scope.context.update_fighter(who, pools=scope.context[who].pools.set(name, level))


def _store(scope: FightScope, who: int, name: str, level: Level) -> None:
    for holder in scope.context.fight.sharing(who, name) if scope.rulebook.pools[name].side else (who,):
        if name in scope.context[holder].pools:  # Those who enter together are filled one by one.
            _store_own(scope, holder, name, level)


def _fill_own(scope: FightScope, who: int, name: str) -> Level:
    own, pool = scope.of(who), scope.rulebook.pools[name]
    full = own.typed(pool.full, as_number) if pool.full else None
    _store_own(scope, who, name, Level(full or 0, full or 0, full))
    if pool.start:
        start = own.typed(pool.start, as_number)
        start = start if full is None else min(start, full)
        _store_own(scope, who, name, Level(start, start, full))
    return scope.context[who].pools[name]


def fill_pools(scope: FightScope, who: int, given: Mapping[str, Level]) -> None:
    """Fills a newcomer's pools. Those that are `given` start at that level, whatever their formulas."""
    context = scope.context
    for name, pool in scope.rulebook.pools.items():
        holders = context.fight.sharing(who, name) if pool.side else ()
        held = next((context[one].pools[name] for one in holders if name in context[one].pools), None)
        if name in given:
            _store_own(scope, who, name, given[name])
        elif held is None:
            _fill_own(scope, who, name)
        elif pool.side == "shared":
            _store_own(scope, who, name, held)
        else:
            _store(scope, who, name, held.plus(_fill_own(scope, who, name)))


def refill(scope: FightScope, who: int, moment: Literal["turn", "round"]) -> None:
    pools = scope.rulebook.pools
    scope.evaluation.spend(len(pools) // 8)
    for name, pool in pools.items():
        if pool.refills == moment:
            now, start, full = scope.context[who].pools[name]
            if now != (refilled := start if full is None else full):
                _store(scope, who, name, Level(refilled, start, full))


def _within_bounds(scope: FightScope, who: int, name: str, amount: Number) -> Number:
    floor, full = scope.rulebook.pools[name].floor, scope.context[who].pools[name].full
    if floor:
        amount = extreme(amount, scope.of(who).typed(floor, as_number), highest=True)
    # `full` comes first, so that a study of all builds sees when it is only a cap.
    return exact(amount if full is None else extreme(full, amount, highest=False))


def _worked_out(who: int, name: str, how: PoolChange, working: Working, scope: FightScope) -> tuple[Working, Number]:
    """The amount after the fighter's effects, and what the pool comes to."""
    if how in ("loses", "gains"):
        working = bounded(scope.change(who, "losses" if how == "loses" else "gains", name, working)[0], least=0)
    now, amount = scope.context[who].pools[name].now, working.value
    wanted = amount if how == "set" else now + amount if how == "gains" else now - amount
    return working, _within_bounds(scope, who, name, wanted)


def change_pool(scope: FightScope, who: int, name: str, how: PoolChange, working: Working, by: int | None) -> None:
    context, level = scope.context, scope.context[who].pools[name]
    working, after = scope.evaluation.recalled(partial(_worked_out, who, name, how), working, scope)
    _store(scope, who, name, Level(after, level.start, level.full))
    if scope.evaluation.narrated and scope.rulebook.pools[name].show != "hidden":
        # What a summon deals counts for its summoner.
        cause = None if by is None else context[context.fight.entrant_behind(by)].name
        context.tell(PoolChanged(context[who].name, name, how, working, level.now, after, cause))

    def fire_loss() -> None:
        fire_for(scope, who, "loss", {"lost": exact(level.now - after), "pool": name, "foe": scope.ref(by)})
        if (pool := scope.rulebook.pools[name]).side:
            others = [other for other in context.fight.sharing(who, name) if other != who]
            if others and after <= (scope.of(who).typed(pool.floor, as_number) if pool.floor else 0):
                # It has run out for them all, but only one was hit.
                for other in (other for other in others if context[other].standing):
                    run_fight_hook(scope, other, "loss", {"lost": 0, "pool": name, "foe": scope.ref(by)})

    if how == "loses" and is_unsettled(after):
        context.keep_only_if(fire_loss, lambda: after < level.now)
    elif how != "pays" and after < level.now:
        fire_loss()
