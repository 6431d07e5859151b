"""One fighter's rewards: working them out, and putting them on its sheet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tussle.campaign.game import Game
from tussle.campaign.state import State
from tussle.errors import DiceError, Faults, TussleError
from tussle.language import DiceSource, Die, Value, as_whole, tree
from tussle.rulebook import Formula, Rulebook, RuleScope, as_written, respelt

_Result = TypeVar("_Result")
RewardDice: TypeAlias = Callable[[str, str], DiceSource]
"""Gives the dice of one fighter's name and one key of [rewards], such as "rolls.survival"."""


class RewardRoll(NamedTuple):
    key: str
    """`points`, `currency`, or the name of a roll, a sheet field or a proposal."""
    dice: tuple[Die, ...]


@dataclass(frozen=True)
class Reward:
    points: int = 0
    currency: int = 0
    adds: Mapping[str, int] = field(default_factory=dict)
    proposes: tuple[str, ...] = ()
    rolls: tuple[RewardRoll, ...] = ()


def banks_points(rulebook: Rulebook) -> bool:
    return bool(rulebook.rewards and (rulebook.rewards.points or rulebook.rewards.spend_on))


def has_currency(rulebook: Rulebook) -> bool:
    return bool(rulebook.bazaar or (rulebook.rewards and rulebook.rewards.currency))


def currency_name(rulebook: Rulebook) -> str:
    named = rulebook.bazaar.currency if rulebook.bazaar else rulebook.rewards and rulebook.rewards.currency_name
    return named or "currency"


def work_out(scope: RuleScope, dice: Callable[[str], DiceSource], faults: Faults) -> Reward:
    """Works out each formula of [rewards] with dice of its own. One that fails gives nothing, and joins `faults`."""
    rules, evaluation = scope.rulebook.rewards, scope.evaluation
    rolls: list[RewardRoll] = []

    def rolling(formula: Formula, as_type: Callable[[Value], _Result], *path: str) -> _Result:
        outer = evaluation.source, evaluation.rolled
        evaluation.source, evaluation.rolled = dice(".".join(path)), []
        try:
            return scope.typed(formula, as_type)
        finally:
            if evaluation.rolled:
                rolls.append(RewardRoll(path[-1], tuple(evaluation.rolled)))
            evaluation.source, evaluation.rolled = outer

    def amount(formula: Formula | None, *path: str, as_type: Callable[[Value], int] = as_whole) -> int:
        try:
            return rolling(formula, as_type, *path) if formula else 0
        except DiceError:
            raise  # Typed faces that do not fit are the script's fault, not the rule's.
        except TussleError as error:
            faults.problems += error.problems
            return 0

    if rules is None:
        return Reward()
    named = {
        name: cache(partial(rolling, one, lambda value: value, "rolls", name)) for name, one in rules.rolls.items()
    }
    scope.on_demand = {**scope.on_demand, **named}
    points, currency = amount(rules.points, "points"), amount(rules.currency, "currency")
    adds = {name: by for name, formula in rules.adds.items() if (by := amount(formula, "adds", name))}
    proposes = tuple(name for name, one in rules.proposes.items() if amount(one.when, "proposes", name, as_type=bool))
    return Reward(points, currency, adds, proposes, tuple(rolls))


def worked_out_counters(game: Game, state: State) -> dict[str, object]:
    """Gives the sheet's fields whose `otherwise` reads a number that rewards add to."""
    rulebook = game.rulebook
    if not (rulebook.rewards and (adds := rulebook.rewards.adds) and game.fits(state)):
        return {}
    sheet = game.sheet(state)
    return {
        name: as_written(sheet.values[name])
        for name, one in rulebook.sheet.items()
        if name in sheet.worked_out and one.otherwise
        if any(isinstance(node, tree.Attribute) and node.name in adds for node in one.otherwise.tree.walk())
    }


def with_added(game: Game, state: State, adds: Mapping[str, int]) -> tuple[State, dict[str, int]]:
    """Moves each number as far as the sheet's rules allow. Gives the new state, and how far each moved."""
    moved = {}
    for name, by in adds.items():
        state, moved[name] = game.raised(game.checked(state), name, by)
    return state, {name: by for name, by in moved.items() if by}


def with_given(game: Game, state: State, gives: Mapping[str, Any]) -> State:
    """A list gains what is given, a whole number moves by it, and any other field is set to it."""
    for name, written in gives.items():
        if (declared := game.rulebook.sheet.get(name)) is None:
            continue  # Later rules have dropped the field.
        if declared.type == "whole":
            state = with_added(game, state, {name: int(written)})[0]
            continue
        value = respelt(game.rulebook, declared, written)
        # A second scar is listed again, so that taking one back leaves the other.
        state = state.with_sheet(**{name: [*state.sheet.get(name, ()), *value] if isinstance(value, list) else value})
    return game.checked(state)


def given_by(rulebook: Rulebook, proposal: str) -> dict[str, Any]:
    """What a proposal gives, in a form that can be stored."""
    assert rulebook.rewards
    gives, sheet = rulebook.rewards.proposes[proposal].gives, rulebook.sheet
    return {
        key: one if sheet[key].type == "whole" else respelt(rulebook, sheet[key], one) for key, one in gives.items()
    }
