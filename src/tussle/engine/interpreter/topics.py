"""What a search through a fighter's effects is after, so that odds can tell which effects make no difference to it."""

from collections.abc import Callable, Hashable
from typing import Any

from tussle.engine.state import ActiveEffect
from tussle.rulebook import Effect

Effects = tuple[ActiveEffect, ...]
_KEYS = ("blocks", "forbids", "skips_turn", "plays_turn")


def topics_of(name: str, effect: Effect) -> frozenset[str]:
    """Its name and tags, the moments that it hooks, the numbers that it changes, its unit of time and its keys."""
    keys = [key for key in _KEYS if getattr(effect, key)] + [unit for unit, formula in effect.lasts if formula]
    return frozenset((name, *effect.tags, *effect.on, *effect.changes, *effect.losses, *effect.gains, *keys))


def stops_counting(active: ActiveEffect, going_on: frozenset[int]) -> bool:
    """Whether it counts a turn or round that is over, or has none left to count."""
    return active.left is not None and (not active.counting <= going_on or not (active.left or active.counting))


def about(effects: Any, *topics: Hashable) -> Effects:
    """At least the effects that have one of these topics. The spans that go on stand for `stops_counting`.

    Odds put a stand-in in place of the tuple, which leaves the others out.
    """
    found: Effects = effects if type(effects) is tuple else effects.about(topics)
    return found


def altered(effects: Any, change: Callable[..., Effects], *arguments: Hashable) -> Effects:
    """The effects after a change. A stand-in notes the change, and does not count as read."""
    found: Effects = change(effects, *arguments) if type(effects) is tuple else effects.then(change, *arguments)
    return found
