"""Evaluates a formula and keeps its working, so that narration never needs a second copy of a rule."""

from fractions import Fraction
from functools import partial
from itertools import islice

from tussle import limits
from tussle.errors import TussleError
from tussle.language.evaluate import ORDERINGS, compare, each_scope, evaluate, point_at, throw, work_out
from tussle.language.functions import FUNCTIONS, ROUNDINGS
from tussle.language.scope import Scope, unexplained
from tussle.language.second_look import second_look
from tussle.language.syntax import tree
from tussle.language.syntax.tree import Node
from tussle.language.values import as_list, as_number, calculate, exact, is_number
from tussle.language.working import (
    Adjusted,
    Applied,
    Figure,
    Series,
    Throw,
    Worked,
    Working,
    bounded,
    dice_in,
    parts_of,
)

_MOST_PARTS = 60


def explain(node: Node, scope: Scope) -> Worked:
    """Gives the same value, from the same dice, as `evaluate`."""
    if not scope.evaluation.narrated:
        return unexplained(scope.evaluation.recalled(evaluate, node, scope))
    rolled_before = len(scope.evaluation.rolled)
    try:
        scope.evaluation.spend()
        worked = _explain(node, scope)
    except TussleError as error:
        point_at(node, error)
        raise
    value, working = worked
    if working is None:
        return worked
    rolled = tuple(scope.evaluation.rolled[rolled_before:])
    if rolled and not set(map(id, rolled)) <= set(map(id, dice_in(working))):
        # Dice that only chose a branch or a size have no place in a sum, but must still be seen.
        parts = working.parts if isinstance(working, Figure) and not working.name else None
        has_all = parts and set(map(id, rolled)) <= set(map(id, dice_in(parts)))
        return Worked(value, Figure(working.value, dice=rolled, parts=parts if has_all else None))
    return Worked(value, readable(working))


def readable(working: Working) -> Working:
    """The working, or just its value and dice if it is too long to read."""
    if isinstance(working, Figure | Throw) or not next(islice(parts_of(working), _MOST_PARTS, None), None):
        return working
    return Figure(working.value, dice=tuple(dice_in(working)))


def number_working(worked: Worked) -> Working:
    return worked.working or Figure(as_number(worked.value))


def joined(left: Working, sign: str, right: Working) -> Working:
    """`left`, then `sign` and `right`, worked out."""
    value = as_number(calculate(sign, left.value, right.value))
    if sign == "//":
        quotient = Fraction(left.value, right.value)
        # A quotient too fine to keep must not refuse a division whose rounded result is in bounds.
        fits = max(abs(quotient.numerator), quotient.denominator) <= limits.NUMBER
        if fits:
            return rounded(joined(left, "/", right), value)
        return Figure(value, dice=(*dice_in(left), *dice_in(right)))
    if isinstance(left, Series):
        return Series(value, left.first, (*left.rest, (sign, right)))
    return Series(value, left, ((sign, right),))


def rounded(working: Working, value: int | Fraction) -> Working:
    return working if working.value == value else Adjusted(exact(value), "rounded", working)


def _explain(node: Node, scope: Scope) -> Worked:
    match node:
        case tree.Name():
            return scope.explain_read(node.name)
        case tree.Attribute():
            return scope.explain_attribute(evaluate(node.owner, scope), node.name)
        case tree.Choose():
            return _choice(node, scope)
        case tree.Dice() | tree.Between():
            thrown = throw(node, scope)
            return Worked(thrown.value, thrown)
        case tree.Arithmetic():
            return _arithmetic(node, scope)
        case tree.Negative():
            return _negative(number_working(explain(node.operand, scope)))
        case tree.Call():
            return _call(node, scope)
        case tree.Compare() if node.sign in (*ORDERINGS, "==", "!="):
            return _comparison(node, scope)
    return unexplained(evaluate(node, scope))


def _choice(node: tree.Choose, scope: Scope) -> Worked:
    rolled_before = len(scope.evaluation.rolled)
    branch = node.yes if evaluate(node.condition, scope) else node.no
    by_dice = len(scope.evaluation.rolled) > rolled_before
    test = second_look(scope, rolled_before, partial(explain, node.condition)) if by_dice else None
    value, working = explain(branch, scope)
    if test and test.working and working and is_number(value):
        return Worked(value, Figure(value, parts=readable(Applied(value, "if", (test.working, working)))))
    return Worked(value, working)


def _arithmetic(node: tree.Arithmetic, scope: Scope) -> Worked:
    worked = explain(node.first, scope)
    for sign, operand in node.rest:
        right = explain(operand, scope)
        value = work_out(sign, worked.value, right.value, operand, scope)
        if isinstance(value, tuple):
            worked = unexplained(value)
        else:
            working = joined(number_working(worked), sign, number_working(right))
            worked = Worked(working.value, working)
    return worked


def _negative(working: Working) -> Worked:
    value = -working.value
    return Worked(value, Figure(value) if working == Figure(working.value) else Applied(value, "-", (working,)))


def _comparison(node: tree.Compare, scope: Scope) -> Worked:
    left, right = explain(node.left, scope), explain(node.right, scope)
    holds = compare(node.sign, left.value, right.value, scope)
    if left.working and right.working:
        return Worked(holds, Applied(int(holds), node.sign, (left.working, right.working)))
    return unexplained(holds)


def _items(node: Node, scope: Scope) -> tuple[Working, ...]:
    if isinstance(node, tree.Each):
        return tuple(number_working(explain(node.value, inner)) for inner in each_scope(node.loops, scope))
    if isinstance(node, tree.ListOf):
        return tuple(number_working(explain(item, scope)) for item in node.items)
    return tuple(Figure(as_number(item)) for item in as_list(evaluate(node, scope)))


def _call(node: tree.Call, scope: Scope) -> Worked:
    rolled_before = len(scope.evaluation.rolled)
    arguments = [explain(argument, scope) for argument in node.arguments]
    worked = scope.explain_call(node.name, arguments)
    value, workings = worked.value, tuple(argument.working for argument in arguments if argument.working)
    if node.name in ("sum", "min", "max") and isinstance(arguments[0].value, tuple) and is_number(value):
        items = second_look(scope, rolled_before, partial(_items, node.arguments[0]))
        parts = items and readable(items[0] if len(items) == 1 else Applied(value, node.name, items))
        return Worked(value, Figure(value, parts=parts or None))
    if node.name not in FUNCTIONS or len(workings) < len(arguments) or not is_number(value):
        return worked
    if node.name in ROUNDINGS:
        return Worked(value, rounded(workings[0], value))
    sums = [working for working in workings if working != Figure(working.value)]
    if node.name in ("min", "max") and len(sums) == 1:
        return Worked(value, bounded(sums[0], least=value, most=value))
    applied = Applied(value, node.name, workings)
    has_parts = any(isinstance(working, Figure) and working.parts for working in workings)
    return Worked(value, applied if sums else Figure(value, parts=applied if has_parts else None))
