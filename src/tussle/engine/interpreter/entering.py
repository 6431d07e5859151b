"""Readies a fighter that comes into the fight, and brings in summons."""

from collections.abc import Mapping
from itertools import count

from tussle import limits
from tussle.engine.events import Joined
from tussle.engine.interpreter.effects import new_effect, replace_effect
from tussle.engine.interpreter.moments import fire_for
from tussle.engine.interpreter.pools import fill_pools
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.legal import summon_refusal
from tussle.engine.state import Fight, Fighter, Level
from tussle.errors import InputError, RuleError
from tussle.language import as_number
from tussle.rulebook import Sheet, always_on, as_written, read_sheet
from tussle.text import fold


def get_ready(scope: FightScope, who: int, pools: Mapping[str, Level]) -> None:
    for name in always_on(scope.rulebook, scope.context[who].sheet.values):
        replace_effect(scope, who, new_effect(scope, who, str(name), who, {}))
    fill_pools(scope, who, pools)


def _free_name(fight: Fight, summoner: int, kind: str) -> str:
    taken, usual = set(map(fold, fight.everyone)), f"{fight.fighters[summoner].name}'s {kind}"
    usual = (usual if len(usual) <= limits.NAME_CHARACTERS - 4 else kind[: limits.NAME_CHARACTERS - 4]).strip()
    return next(name for number in count(1) if fold(name := f"{usual} {number}" if number > 1 else usual) not in taken)


def _sheet(scope: FightScope, summoner: int, kind: str, name: str) -> Sheet:
    rulebook, theirs = scope.rulebook, scope.context[summoner].sheet
    values = {key: theirs.values[key] for key, field in rulebook.sheet.items() if field.required}
    values |= {key: scope.of(summoner).value(formula) for key, formula in rulebook.summons[kind].sheet.items()}
    written = {key: as_written(scope.evaluation.settled(value)) for key, value in values.items() if value is not None}
    written |= {"name": name, "side": theirs.side}
    try:
        return read_sheet(rulebook, scope.context.fight.setup.options, written, summoned=True)
    except InputError as error:
        fault = error.problems[0]
        key = "".join(f"{key} " for key in fault.path[:1])
        raise RuleError(f"The {key}of a summoned {kind} does not fit the sheet: {fault.cause}", fault.mend) from None


def _after(line: tuple[int, ...], summoner: int, who: int) -> tuple[int, ...]:
    line = tuple(other for other in line if other != who)
    place = line.index(summoner) + 1 if summoner in line else 0
    return (*line[:place], who, *line[place:])


def summon(scope: FightScope, summoner: int, kind: str) -> None:
    """Brings in a summon, if there is room for it. It takes the place and name of one of its kind that has fallen."""
    context, fight = scope.context, scope.context.fight
    scope.evaluation.spend(20 + len(scope.rulebook.sheet) + len(fight.fighters))
    if not context[summoner].standing or summon_refusal(fight, summoner, kind):
        return
    like_it = (who for who, one in enumerate(fight.fighters) if (one.summoner, one.summoned_as) == (summoner, kind))
    who = next((who for who in like_it if not context[who].standing), len(fight.fighters))
    sheet = _sheet(
        scope, summoner, kind, fight.names[who] if fight.fighters[who:] else _free_name(fight, summoner, kind)
    )
    pools = {
        pool: scope.of(summoner).typed(full, as_number) for pool, full in scope.rulebook.summons[kind].pools.items()
    }
    fighter = Fighter(sheet, context[summoner].team, summoner=summoner, summoned_as=kind)
    context.update(fighters=(*fight.fighters[:who], fighter, *fight.fighters[who + 1 :]))
    if fight.order:
        context.update(order=_after(fight.order, summoner, who))
    # One that has had its turn in this round does not get another by being called again.
    has_turn = not fight.fighters[who:] or who in fight.queue or who not in fight.order
    # Called by a secret pick, it picks when the others next do.
    if fight.in_round and has_turn and (context.together is None):
        context.update(queue=_after(fight.queue, summoner, who))
    context.tell(Joined(sheet.name, waits=False))
    get_ready(scope, who, {pool: Level(full, full, full) for pool, full in pools.items()})
    fire_for(scope, who, "enter")
