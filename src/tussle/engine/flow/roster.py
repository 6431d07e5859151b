"""Who is in a fight, and how they enter it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tussle import limits
from tussle.engine.interpreter.entering import get_ready
from tussle.engine.interpreter.moments import fire_for
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.state import Fighter, Level
from tussle.errors import InputError, LimitError, under
from tussle.language import EvalContext, Value
from tussle.rulebook import FewFaults, Rulebook, Sheet, read_sheet
from tussle.text import fold


def sides_of(fighters: Iterable[tuple[str, str]]) -> tuple[tuple[str, ...], ...]:
    """Takes each fighter's name and side, and gives the names on each side."""
    sides: dict[tuple[str, str], list[str]] = {}
    for name, side in fighters:
        sides.setdefault((side, "" if side else name), []).append(name)
    return tuple(map(tuple, sides.values()))


def room_for(rulebook: Rulebook) -> int:
    return min(rulebook.fight.most_fighters or limits.FIGHTERS, limits.FIGHTERS)


def check_room(rulebook: Rulebook, count: int, summons: int = 0) -> None:
    if count + summons > limits.FIGHTERS:
        raise LimitError(f"{count + summons:,} fighters are too many: the limit is {limits.FIGHTERS}.")
    if (most := rulebook.fight.most_fighters) and count > most:
        raise InputError(f"{rulebook.name} takes at most {most} fighters, not {count}.")


def admit(
    rulebook: Rulebook,
    options: Mapping[str, Value],
    written: object,
    present: Sequence[Sheet],
    evaluation: EvalContext | None = None,
) -> Sheet:
    """Reads a newcomer's sheet, with its side spelt as those already there spell it."""
    if not isinstance(written, Mapping):
        raise InputError("A fighter is a table.", 'Write it like { name = "Ash", ... }.')
    sheet = read_sheet(rulebook, options, written, evaluation)
    if any(fold(other.name) == fold(sheet.name) for other in present):
        raise InputError(f'Two fighters are called "{sheet.name}".', "Give each a different name.", ("name",))
    return replace(
        sheet, side=next((s.side for s in present if s.side and fold(s.side) == fold(sheet.side)), sheet.side)
    )


def read_roster(rulebook: Rulebook, options: Mapping[str, Value], fighters: Sequence[object]) -> list[Sheet]:
    with under("fighters"):
        if not isinstance(fighters, list | tuple):
            raise InputError("The fighters are a list of sheets.", "Put them in square brackets.")
        check_room(rulebook, len(fighters))
        faults, evaluation = FewFaults(), EvalContext()
        sheets: list[Sheet] = []
        for position, written in enumerate(fighters):
            with faults.gather(position):
                sheets.append(admit(rulebook, options, written, sheets, evaluation))
            if evaluation.work_left < 0:
                break
        faults.raise_any()
        if len(sheets) < 2:
            raise InputError("A fight needs at least 2 fighters.", "Add another.")
        if sheets[0].side and all(sheet.side == sheets[0].side for sheet in sheets):
            raise InputError("Everyone is on the same side.", "Give one of them another side, or none.")
    return sheets


def enter(scope: FightScope, sheets: Sequence[Sheet], filled: Sequence[Mapping[str, Level]] = ()) -> range:
    """Puts the fighters into the fight, and gives their positions. `filled` holds their pools, if those are known."""
    context, first = scope.context, len(scope.context.fight.fighters)
    for sheet in sheets:
        fighters = context.fight.fighters
        team = next((f.team for f in fighters if sheet.side and f.sheet.side == sheet.side), len(fighters))
        context.update(fighters=(*fighters, Fighter(sheet, team)))
    entered = range(first, first + len(sheets))
    for who in entered:
        get_ready(scope, who, filled[who - first] if filled else {})
    for who in entered:
        fire_for(scope, who, "enter")
    context.tell_other_dice()
    return entered
