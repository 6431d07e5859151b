"""What a player may put on a new sheet, and change on an approved one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tussle.campaign.game import Game
from tussle.campaign.state import State
from tussle.errors import Faults
from tussle.rulebook import Rulebook, as_written, respelt, spellings
from tussle.text import counted, fold


def kept_by_rules(rulebook: Rulebook) -> set[str]:
    """Names the sheet fields that a rule between fights fills in, so that nobody types them."""
    recovery = {rulebook.recovery.flag, rulebook.recovery.healed} if rulebook.recovery else set()
    return (recovery | ({rulebook.groups.field} if rulebook.groups else set())) - {""}


def _earned(rulebook: Rulebook) -> set[str]:
    """Names the fields that start at nothing and that rewards fill, such as a counter or a list of scars."""
    rewards = rulebook.rewards
    filled = {*rewards.adds, *(name for one in rewards.proposes.values() for name in one.gives)} if rewards else ()
    return {name for name in filled if not (rulebook.sheet[name].required or rulebook.sheet[name].default)}


def open_to_players(rulebook: Rulebook, *, new: bool) -> list[str]:
    creation, closed = rulebook.creation, kept_by_rules(rulebook)
    if not (new and creation):
        closed |= _earned(rulebook)
    if not new:
        closed |= {*(creation.base if creation else ()), *([rulebook.tiers.field] if rulebook.tiers else ())}
    chosen = (*creation.base, *creation.chooses) if creation else rulebook.sheet
    return [name for name in rulebook.sheet if name in chosen and name not in closed]


def completed(rulebook: Rulebook, state: State, written: Mapping[str, object], *, staff: bool) -> dict[str, object]:
    """Fills in the fields that a change leaves out and that its writer may not type."""
    closed = kept_by_rules(rulebook) if staff else rulebook.sheet.keys() - open_to_players(rulebook, new=False)
    names = {fold(spelling): name for spelling, name in spellings(rulebook.sheet.items()).items()}
    left_out = closed - {names.get(fold(str(key))) for key in written}
    return {name: value for name, value in state.sheet.items() if name in left_out} | dict(written)


def _refuse_closed(game: Game, state: State, usual: Mapping[str, object], faults: Faults, *, new: bool) -> None:
    rulebook, opened = game.rulebook, open_to_players(game.rulebook, new=new)
    for name in rulebook.sheet:
        if name not in opened and (state.sheet.get(name) or None) != (usual.get(name) or None):
            faults.add(
                f"A player cannot set {rulebook.label(name)} here.", "It is earned, or granted by staff.", (name,)
            )


class Spending(NamedTuple):
    points: int
    spread: int
    short: dict[str, int]
    """The base of each stat that is below it."""


def _spending(game: Game, state: State, stats: Mapping[str, Any]) -> Spending:
    creation = game.has(game.rulebook.creation, "rules for new characters")
    bases = {stat: game.whole(base, state) for stat, base in creation.base.items()}
    spread = sum(max(0, stats.get(stat, 0) - base) for stat, base in bases.items())
    short = {stat: base for stat, base in bases.items() if stats.get(stat, 0) < base}
    return Spending(game.whole(creation.points, state), spread, short)


def spending_so_far(game: Game, typed: Mapping[str, object]) -> Spending:
    """Counts the points of a sheet that is still being typed. A stat that is empty has used none."""
    fields, creation = game.rulebook.sheet, game.has(game.rulebook.creation, "rules for new characters")
    # The rules can only read a whole sheet, so a number that is still missing stands at its least.
    numbers = (name for name, field in fields.items() if field.required and field.type == "whole")
    least = {name: as_written(fields[name].min or 0) for name in numbers}
    state = State(game.sheet(State(least | dict(typed) | {"name": "New"})).as_written())
    return _spending(game, state, {stat: state.sheet[stat] for stat in creation.base if stat in typed})


def created(game: Game, written: Mapping[str, object]) -> State:
    """Checks a player's new sheet against the rules for creation, and banks the points that it did not spread."""
    rulebook, faults = game.rulebook, Faults()
    state = game.checked(State(written))
    usual = {name: respelt(rulebook, f, f.default) for name, f in rulebook.sheet.items() if f.default is not None}
    _refuse_closed(game, state, usual, faults, new=True)
    if creation := rulebook.creation:
        with faults.gather():
            game.require(creation.needs, state)
        points, spread, short = _spending(game, state, state.sheet)
        for stat, base in short.items():
            faults.add(f"This starts at {base}, before any points.", path=(stat,))
        if spread > points:
            cause = f"This sheet spreads {counted(spread, 'point')}, and a new character has {points}."
            faults.add(cause, f"Take {counted(spread - points, 'point')} off.")
        state = replace(state, points=points - spread)
    faults.raise_any()
    return state


def changed_by_player(game: Game, state: State, written: Mapping[str, object]) -> State:
    new, faults = game.checked(replace(state, sheet=written)), Faults()
    _refuse_closed(game, new, state.sheet, faults, new=False)
    faults.raise_any()
    return new
