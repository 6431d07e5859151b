"""The fighters to compare where there is no roster."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from typing import TypeVar

from tussle.campaign import Game, State, created
from tussle.errors import TussleError
from tussle.language import tree
from tussle.lint import sample_fighters
from tussle.odds.balance.result import Source
from tussle.rulebook import Creation
from tussle.text import capital

_MADE_UP = 8
_MOST_STARTING_CHOICES = 8
_MOST_STATS_TO_PAIR = 5
Written = dict[str, object]
_Item = TypeVar("_Item")


def spaced(items: Sequence[_Item], most: int) -> list[_Item]:
    return [items[place * len(items) // most] for place in range(most)] if len(items) > most else list(items)


def _starting_choices(game: Game, creation: Creation) -> Iterator[dict[str, str]]:
    """Each way to make the choices that the starting numbers depend on."""
    rulebook, formulas = game.rulebook, (creation.points, *creation.base.values())
    read = {node.name for one in formulas for node in one.tree.walk() if isinstance(node, tree.Attribute)}
    fields = {name: rulebook.sheet[name] for name in creation.chooses}
    choices = {
        name: rulebook.choices(field) or ()
        for name, field in fields.items()
        if field.type == "choice" and (name in read or field.required)
    }
    for chosen in islice(product(*choices.values()), _MOST_STARTING_CHOICES):
        yield dict(zip(choices, map(str, chosen), strict=True))


def _spent(game: Game, state: State, points: int, stats: Sequence[str]) -> State:
    """Spends the points evenly. What a stat cannot take goes to those after it."""
    for place, stat in enumerate(stats):
        state, raised = game.raised(state, stat, -(-points // (len(stats) - place)))
        points -= raised
    return state


def _builds_of(game: Game, creation: Creation, blank: Written, choices_made: dict[str, str]) -> Iterator[Written]:
    stats, label = list(creation.base), game.rulebook.label
    example = State(blank | choices_made)
    base = example.with_sheet(**{stat: game.whole(formula, example) for stat, formula in creation.base.items()})
    pairs = combinations(stats, 2) if 2 < len(stats) <= _MOST_STATS_TO_PAIR else ()
    for chosen in dict.fromkeys([*((stat,) for stat in stats), *pairs, tuple(stats)]):
        spread = "even" if len(chosen) == len(stats) > 1 else " + ".join(map(label, chosen))
        name = f"{' '.join(choices_made.values())}: {spread}" if choices_made else spread
        with suppress(TussleError):
            state = _spent(game, base, game.whole(creation.points, example), chosen)
            yield dict(created(game, state.sheet).sheet) | {"name": capital(name[:100])}


def usual_fighters(game: Game) -> tuple[list[Written], Source]:
    """New characters with their points in one stat, in two, or in all. Without rules for that, made-up sheets."""
    rulebook, made_up = game.rulebook, sample_fighters(game.rulebook, seed=1, count=_MADE_UP)
    if creation := rulebook.creation:
        blank = {key: value for key, value in made_up[0].items() if key == "name" or rulebook.sheet[key].required}
        builds: list[Written] = []
        for choices_made in _starting_choices(game, creation):
            with suppress(TussleError):
                builds += _builds_of(game, creation, blank, choices_made)
        if len(builds) > 1:
            return builds, "starting builds"
    return made_up, "made up"
