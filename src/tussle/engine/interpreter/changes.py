"""Applies the changes of effects to a number, in the fixed order: set, additions, percentages, factors, bounds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tussle.language import Figure, Working, as_number, bounded, exact, extreme, joined, number_text
from tussle.rulebook import Change, RuleScope


class Applying(NamedTuple):
    scope: RuleScope
    change: Change
    name: str


def _figures(applying: Sequence[Applying], key: str) -> Iterator[Figure]:
    for scope, change, name in applying:
        if formula := getattr(change, key):
            scope.evaluation.spend(2)
            yield Figure(scope.typed(formula, as_number), name, "bonus" if name else "")


def _percentages(applying: Sequence[Applying]) -> Iterator[Figure]:
    """The one factor that all percentages come to when they are added up. It is never below 0."""
    if not (figures := list(_figures(applying, "percent"))):
        return
    total = extreme(exact(100 + sum(figure.value for figure in figures)), 0, highest=True)
    shown = (figure for figure in figures if applying[0].scope.evaluation.narrated and figure.value)
    name = ", ".join(
        f"{one.name} {'+' if one.value > 0 else '−'}{number_text(max(one.value, -one.value))}%".strip() for one in shown
    )
    yield Figure(joined(Figure(total), "/", Figure(100)).value, name, "bonus" if name else "")


def changed(working: Working, applying: Sequence[Applying]) -> Working:
    given = {key for one in applying for key in one.change.model_fields_set}  # Most changes have just one key.
    for figure in _figures(applying, "set") if "set" in given else ():
        working = figure
    for figure in _figures(applying, "add") if "add" in given else ():
        working = joined(working, "+", figure)
    if "percent" in given or "times" in given:
        for figure in (*_percentages(applying), *_figures(applying, "times")):
            working = joined(working, "*", figure)
    if "at_least" in given:
        working = bounded(working, least=max([figure.value for figure in _figures(applying, "at_least")], default=None))
    if "at_most" in given:
        working = bounded(working, most=min([figure.value for figure in _figures(applying, "at_most")], default=None))
    return working
