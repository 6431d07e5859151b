"""A position as named numbers, for a policy to learn from. In a sample, a number can be an array of many fights'."""

from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np

from tussle.engine import Aim, Fight
from tussle.language import Value, is_number
from tussle.odds.vector.number import Vector

Features: TypeAlias = dict[Hashable, Any]
MAIN_POOL, ANY = "main pool", "any"
_BENDS = (0.25, 0.5, 0.75)
"""Shares of the main pool at which a worth may change its slope, as that of a heal does."""


def as_float(number: Value) -> Any:
    return number.tops / number.bottom if type(number) is Vector else float(number)  # type: ignore[arg-type]


def _clipped(number: Any, least: float, most: float) -> Any:
    return min(most, max(least, number)) if type(number) is float else np.clip(number, least, most)


def of_fighter(fight: Fight, who: int) -> Features:
    """Its pools, effects, cooldowns, uses and the attacks that wait for it. One that has fallen has none."""
    fighter, bar = fight.fighters[who], fight.setup.rulebook.first_bar
    if not fighter.standing:
        return {}
    found: Features = {"standing": 1.0}
    for name, (now, start, full) in fighter.pools.items():
        if name == bar and start > 0:
            found[MAIN_POOL] = level = _clipped(as_float(now) / float(full or start), 0.0, 2.0)
            for share in _BENDS:
                found["below", share] = _clipped(1 - level / share, 0.0, 1.0)
        else:
            found["pool", name] = as_float(now)
    for effect in fighter.effects:
        found["effect", effect.name] = found.get(("effect", effect.name), 0.0) + 1
        if effect.left:
            found["left", effect.name] = float(effect.left)
    for move, turns in fighter.cooldowns.items():
        found["cooldown", move] = float(turns)
    for move, times in fighter.uses.items():
        found["used", move] = float(times)
    for question in fighter.questions:
        found["asked"] = found.get("asked", 0.0) + 1
        for name, value in question.values.items():
            if is_number(value):
                found["asked", name] = found.get(("asked", name), 0.0) + as_float(value)
    return found


def of_fight(fight: Fight) -> Features:
    """What tells who is ahead."""
    found: Features = {ANY: 1.0}
    for who in range(len(fight.fighters)):
        for name, number in of_fighter(fight, who).items():
            found[who, name] = number
    for who in fight.acting:
        found[who, "acting"] = 1.0
    for who in fight.queue:
        found[who, "to come"] = 1.0
    if left := fight.rounds_left or fight.turns_left:
        found["near the limit"] = 1 / left
    return found


def of_aim(fight: Fight, aim: Aim, each: dict[int, Features]) -> Features:
    """What tells how good a move is now: the state of its maker and of its target. `each` keeps fighters' features."""
    other = aim.target
    if other is None or other == aim.who:
        other = next(iter(fight.related(aim.who, "opponents")), aim.who)
    found: Features = {ANY: 1.0, ("at", aim.target): 1.0}
    for role, who in (("me", aim.who), ("foe", other)):
        if who not in each:
            each[who] = of_fighter(fight, who)
        for name, number in each[who].items():
            found[role, name] = number
    if left := fight.rounds_left or fight.turns_left:
        found["near the limit"] = 1 / left
    return found
