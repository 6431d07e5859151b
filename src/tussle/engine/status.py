"""How a fight stands, for players and for programs."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from tussle.engine.events import EffectStatus, FighterStatus, PoolStatus, QuestionStatus, SideStatus, Status, Unit
from tussle.engine.state import ActiveEffect, Fight, Fighter, Level
from tussle.language import Value, describe, plain
from tussle.rulebook import Effect, Formula, Rulebook, always_on


def duration_of(effect: Effect) -> tuple[Unit, Formula] | None:
    lasts = effect.lasts
    if lasts.turns:
        return "turns", lasts.turns
    if lasts.opposing_turns:
        return "opposing_turns", lasts.opposing_turns
    return ("rounds", lasts.rounds) if lasts.rounds else None


def _texts(values: Mapping[str, Value]) -> tuple[tuple[str, str], ...]:
    return tuple((name, describe(value)) for name, value in values.items() if value is not None)


def effect_status(rulebook: Rulebook, active: ActiveEffect) -> EffectStatus:
    duration = duration_of(rulebook.effects[active.name])
    if active.left is None or duration is None:
        return EffectStatus(active.name, None, None, _texts(active.values))
    # A turn that has started is still to be played. What a round brings has come by the time anyone looks.
    left = active.left if duration[0] == "rounds" else active.left + len(active.counting)
    return EffectStatus(active.name, left, duration[0], _texts(active.values))


def _shown(rulebook: Rulebook, levels: Mapping[str, Level]) -> tuple[PoolStatus, ...]:
    return tuple(
        PoolStatus(name, level.now, level.full)
        for name, level in levels.items()
        if rulebook.pools[name].show == "bar" or (rulebook.pools[name].show == "number" and level.full != 0)
    )


def _is_own(fight: Fight, fighter: Fighter, pool: str) -> bool:
    """Whether the pool is shown on the fighter's line. What a side holds is shown once."""
    how = fight.setup.rulebook.pools[pool].side
    if how not in ("shared", "pooled"):
        return True
    return how == "pooled" if fighter.summoner is not None else not fighter.sheet.side


def _sides(fight: Fight) -> Iterator[SideStatus]:
    rulebook = fight.setup.rulebook
    held = {name: pool.side for name, pool in rulebook.pools.items() if pool.side}
    for team in dict.fromkeys(fighter.team for fighter in fight.fighters if held and fighter.sheet.side):
        members = [fight.fighters[who] for who in fight.side(team)]
        levels = {name: members[0].pools[name] for name in held}
        for name in (name for name, how in held.items() if how == "total"):
            each = (one.pools[name] for one in members)
            levels[name] = reduce(Level.plus, (level._replace(now=max(0, level.now)) for level in each))
        if pools := _shown(rulebook, levels):
            yield SideStatus(fight.side_name(team), tuple(one.name for one in members), pools)


def _fighter_status(fight: Fight, fighter: Fighter) -> FighterStatus:
    rulebook = fight.setup.rulebook
    pools = _shown(rulebook, {name: level for name, level in fighter.pools.items() if _is_own(fight, fighter, name)})
    summoner = None if fighter.summoner is None else fight.fighters[fighter.summoner].name
    if fight.over or not fighter.standing:
        return FighterStatus(fighter.name, fighter.state, pools, (), (), (), summoner)
    kept = always_on(rulebook, fighter.sheet.values)
    effects = (b for b in fighter.effects if b.name not in kept and not rulebook.effects[b.name].hidden)
    questions = (
        QuestionStatus(None if asker is None else fight.fighters[asker].name, move, _texts(values))
        for asker, move, values in fighter.questions
    )
    cooling = [move for move in rulebook.moves if move in fighter.cooldowns] if fighter.cooldowns else []
    return FighterStatus(
        fighter.name,
        fighter.state,
        pools,
        tuple(effect_status(rulebook, active) for active in effects),
        tuple((move, fighter.cooldowns[move]) for move in cooling),
        tuple(questions),
        summoner,
    )


def status(fight: Fight) -> Status:
    fighters = tuple(_fighter_status(fight, fighter) for fighter in fight.fighters)
    ended = fight.ending.how if fight.ending else None
    return Status(
        fight.round,
        fighters,
        fight.waiting_for,
        ended,
        fight.winners,
        to_mark=fight.to_mark,
        sides=tuple(_sides(fight)),
    )


def result(fight: Fight) -> dict[str, Any]:
    """The fight's result as plain data, as `tussle play --json` prints it."""
    return result_of(status(fight))


def result_of(now: Status) -> dict[str, Any]:
    sides = {
        side.name: {"fighters": list(side.fighters), "pools": {pool.name: plain(pool.now) for pool in side.pools}}
        for side in now.sides
    }
    return {
        "over": now.ended is not None,
        "winners": list(now.winners),
        "next": next(iter(now.waiting_for), None),
        "fighters": {
            fighter.name: {
                "state": fighter.state,
                "pools": {pool.name: plain(pool.now) for pool in fighter.pools},
                "effects": [effect.name for effect in fighter.effects],
                **({"summoner": fighter.summoner} if fighter.summoner else {}),
            }
            for fighter in now.fighters
        },
        **({"sides": sides} if sides else {}),
        "waiting_for": list(now.waiting_for),
        **({"to_mark": list(now.to_mark)} if now.to_mark else {}),
        "round": now.round,
        "ended": now.ended,
    }
