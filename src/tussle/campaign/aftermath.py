"""What a finished fight leaves each fighter with: points, a recovery, or a death to propose."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from tussle.campaign.game import Game
from tussle.campaign.growth import MOST_DAYS
from tussle.campaign.state import State
from tussle.fight.events import Event, PoolChanged
from tussle.fight.record import Entry
from tussle.fight.state import Fight
from tussle.formula.values import Number, as_number


@dataclass(frozen=True)
class Due:
    won: bool
    points: int
    recovery: timedelta
    dead: bool


def events_that_count(entries: Iterable[Entry]) -> Iterator[Event]:
    """The fight's events as its corrections have left them."""
    by_step: dict[int, tuple[Event, ...]] = {}
    for entry in entries:
        if entry.correction:
            by_step.update((one.step, one.events) for one in entry.correction.replay)
        else:
            by_step[entry.step] = entry.events
    return (event for events in by_step.values() for event in events)


def _dealt(game: Game, events: Iterable[Event], bosses: set[str]) -> Counter[str]:
    bar = next((name for name, pool in game.rulebook.pools.items() if pool.show == "bar"), None)
    dealt: Counter[str] = Counter()
    for event in events:
        if isinstance(event, PoolChanged) and event.by and event.who in bosses and event.pool == bar:
            # What goes beyond a boss's last health is overkill.
            dealt[event.by] += int(max(0, max(0, event.before) - max(0, event.after)))
    return dealt


def dues(fight: Fight, events: Iterable[Event], *, spar: bool) -> dict[str, Due]:
    """By each fighter's name. It goes by the rules, options and sheets that the fight froze."""
    game = Game(fight.setup.rulebook, fight.setup.options)
    rewards, recovery = game.rulebook.rewards, game.rulebook.recovery
    states = {fighter.name: State(fighter.sheet.as_written()) for fighter in fight.fighters}
    bosses = [f for f in fight.fighters if rewards and rewards.boss and game.scope(states[f.name]).value(rewards.boss)]
    dealt, due = _dealt(game, events, {boss.name for boss in bosses}), {}
    for fighter in fight.fighters:
        me, won = states[fighter.name], fighter.name in fight.winners
        faced = [boss for boss in bosses if boss.team != fighter.team]
        fell = bool(faced) and all(boss.state in ("out", "dead") for boss in faced)
        facts = {"won": won, "drew": not fight.winners, "spar": spar, "boss_fell": fell, "dealt": dealt[fighter.name]}
        points = game.whole(rewards.points, me, **facts) if rewards else 0
        days: Number = (
            game.scope(me).also(state=fighter.state, spar=spar).typed(recovery.days, as_number) if recovery else 0
        )
        due[fighter.name] = Due(
            won, points, timedelta(days=float(max(0, min(days, MOST_DAYS)))), fighter.state == "dead"
        )
    return due
