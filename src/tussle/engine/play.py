"""Starting a fight and playing an action: pure functions from a position and dice to a position and events."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from tussle import limits
from tussle.engine.actions import Action, Adjust, AnyAction, End, Join, Mark
from tussle.engine.events import Event
from tussle.engine.flow import staff
from tussle.engine.flow.marks import give_marks
from tussle.engine.flow.moves import play_move
from tussle.engine.flow.roster import enter, read_roster
from tussle.engine.flow.rounds import carry_on
from tussle.engine.interpreter.context import ActionContext
from tussle.engine.interpreter.moments import fire
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.state import Fight, Level, Setup
from tussle.engine.status import status
from tussle.errors import InputError, under
from tussle.language import DiceSource, Die, EvalContext, GivenDice, as_whole, random_dice, read_number
from tussle.rulebook import Rulebook, RuleScope, Sheet, read_options
from tussle.text import fold, quoted, suggestion

Dice: TypeAlias = Sequence[int] | DiceSource | None
"""The faces in the order that they are rolled, a source of faces, or None for fresh random ones."""


class Played(NamedTuple):
    fight: Fight
    action: AnyAction | None
    """The action with its names as the fight spells them. None for the opening."""
    dice: tuple[Die, ...]
    events: tuple[Event, ...]
    work_left: int = 0


def dice_source(dice: Dice) -> DiceSource:
    if dice is None:
        return random_dice()
    return GivenDice(dice) if isinstance(dice, Sequence) else dice


def _conclude(scope: FightScope, source: DiceSource, action: AnyAction | None) -> Played:
    context = scope.context
    if not context.fight.over:
        carry_on(scope)
    source.close(len(context.evaluation.rolled))
    context.tell_other_dice()
    told = (*context.events, status(context.fight))
    return Played(context.fight, action, tuple(context.evaluation.rolled), told, context.evaluation.work_left)


def _limit(name: str, count: int | None) -> int | None:
    if count is None:
        return None
    with under(name):
        count = int(read_number(count, whole=True))
        if count < 1:
            raise InputError(f"A fight cannot last {count} {name}.", "Give 1 or more, or leave it out.")
    return count


def checked_limits(rounds: int | None, turns: int | None) -> tuple[int | None, int | None]:
    if rounds is not None and turns is not None:
        raise InputError("A fight is limited to rounds or to turns, not both.", "Remove one.", ("turns",))
    return _limit("rounds", rounds), _limit("turns", turns)


def _sides_in_any_order(any_order: bool | Sequence[str], sheets: Sequence[Sheet]) -> tuple[str, ...]:
    sides = {fold(sheet.side): sheet.side for sheet in sheets if sheet.side}
    if isinstance(any_order, bool):
        return tuple(sides.values()) if any_order else ()
    named = [any_order] if isinstance(any_order, str) else any_order
    for position, side in enumerate(named):
        if fold(side) not in sides:
            mend = suggestion(side, sides.values()) or "Give its fighters a side."
            raise InputError(f"Nobody is on the side {quoted(side)}.", mend, ("any_order", position))
    return tuple(dict.fromkeys(sides[fold(side)] for side in named))


def set_up(
    rulebook: Rulebook,
    fighters: Sequence[object],
    options: Mapping[str, object] | None = None,
    rounds: int | None = None,
    turns: int | None = None,
    any_order: bool | Sequence[str] = False,
) -> tuple[Setup, list[Sheet]]:
    rounds, turns = checked_limits(rounds, turns)
    with under("options"):
        chosen = read_options(rulebook, options or {})
    sheets = read_roster(rulebook, chosen, fighters)
    if rounds is None and turns is None and (own := rulebook.fight.rounds):
        rounds = max(0, RuleScope(rulebook, chosen, EvalContext()).typed(own, lambda n: as_whole(n or 0))) or None
    sides = _sides_in_any_order(any_order, sheets)
    return Setup(rulebook, chosen, rounds, turns, sides), sheets


def bring_in(scope: FightScope, sheets: Sequence[Sheet], filled: Sequence[Mapping[str, Level]] = ()) -> None:
    enter(scope, sheets, filled)
    fire(scope, "start")
    if (opening := scope.rulebook.fight.opening) != "none":
        scope.context.update(opening=True, queue=tuple(range(len(sheets) if opening == "everyone" else 1)))


def open_fight(setup: Setup, sheets: Sequence[Sheet], dice: Dice, work: int = limits.STEPS) -> Played:
    source = dice_source(dice)
    scope = FightScope(ActionContext(Fight(setup, rounds_left=setup.rounds, turns_left=setup.turns), source, work))
    bring_in(scope, sheets)
    return _conclude(scope, source, None)


def play_action(fight: Fight, action: AnyAction, dice: Dice, work: int = limits.STEPS) -> Played:
    source = dice_source(dice)
    scope = FightScope(ActionContext(fight, source, work))
    match action:
        case Action():
            action = play_move(scope, action)
        case Join():
            action = staff.join(scope, action)
        case Adjust():
            action = staff.adjust(scope, action)
        case End():
            action = staff.end(scope, action)
        case Mark():
            action = give_marks(scope, action)
        case _:
            raise InputError("This is not an action.", 'Write it like Action("Ash", "Pass").')
    return _conclude(scope, source, action)


def try_pick(fight: Fight, action: Action) -> tuple[Fight, Action]:
    """Refuses an illegal pick, or adds it to the position. Nothing is played off, even if it is the last."""
    scope = FightScope(ActionContext(fight))
    action = play_move(scope, action)
    return scope.context.fight, action


def start(
    rulebook: Rulebook,
    fighters: Sequence[Mapping[str, object]],
    *,
    options: Mapping[str, object] | None = None,
    rounds: int | None = None,
    turns: int | None = None,
    any_order: bool | Sequence[str] = False,
    dice: Dice = None,
) -> tuple[Fight, tuple[Event, ...]]:
    """Start a fight between sheets keyed as in a script, the challenger first, and play up to the first decision."""
    played = open_fight(*set_up(rulebook, fighters, options, rounds, turns, any_order), dice)
    return played.fight, played.events
