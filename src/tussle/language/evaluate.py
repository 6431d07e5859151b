"""Works out the value of a formula. It changes nothing, and rolls dice from left to right."""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tussle import limits
from tussle.errors import DiceError, TussleError
from tussle.language import chance
from tussle.language.context import EvalContext, Handful
from tussle.language.scope import Scope
from tussle.language.syntax import tree
from tussle.language.syntax.tree import Attribute, Compare, Constant, Name, Node
from tussle.language.values import Number, Value, as_list, as_number, as_whole, bounded_list, calculate
from tussle.language.working import Throw

_MOST_FACES_SCORED = 1_000
_OVER_FACES = ("count", "sum")
ORDERINGS: dict[str, Callable[[Number, Number], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def point_at(node: Node, error: TussleError) -> None:
    """Give the node's place to those of the error's problems that have none yet."""
    if isinstance(error, DiceError):
        return
    error.problems = [
        replace(problem, offset=node.at) if problem.offset is None and not problem.file else problem
        for problem in error.problems
    ]


def work_out(sign: str, left: Value, right: Value, operand: Node, scope: Scope) -> Value:
    """Applies one sign. A fault is placed at the right-hand operand, such as a divisor, once the left is sound."""
    if type(left) is not int and (sign != "+" or not isinstance(left, tuple)):
        as_number(left)
    try:
        value = calculate(sign, left, right)
    except TussleError as error:
        point_at(operand, error)
        raise
    if type(value) is tuple:
        scope.evaluation.spend_on(value)
    return value


def evaluate(node: Node, scope: Scope) -> Value:
    try:
        evaluation = scope.evaluation
        evaluation.work_left -= 1  # As `spend` does it, without a call for each of the many nodes.
        if evaluation.work_left < evaluation.paid_to:
            evaluation.spend(0)
        # Three nodes in four are of these kinds, so they too are spared a call.
        if type(node) is Name:
            return scope.read(node.name)
        if type(node) is Attribute:
            return scope.attribute(evaluate(node.owner, scope), node.name)
        if type(node) is Constant:
            return node.value
        if type(node) is Compare:
            return compare(node.sign, evaluate(node.left, scope), evaluate(node.right, scope), scope)
        return _RULES[type(node)](node, scope)
    except TussleError as error:
        point_at(node, error)
        raise


def loop_over(loop: tree.Loop, scope: Scope) -> Iterator[Scope]:
    for item in as_list(evaluate(loop.source, scope)):
        scope.evaluation.spend(1 + len(scope.names) // 32)
        inner = scope.naming(loop.variable, item)
        if loop.where is None or evaluate(loop.where, inner):
            yield inner


def compare(sign: str, left: Value, right: Value, scope: Scope) -> bool:
    if sign in ORDERINGS:
        if type(left) is int and type(right) is int:
            return ORDERINGS[sign](left, right)
        return ORDERINGS[sign](as_number(left), as_number(right))
    if type(left) is tuple or type(right) is tuple:
        scope.evaluation.spend_on(left, right)
    if sign in ("has", "lacks"):
        return scope.has(left, right) == (sign == "has")
    if sign in ("in", "not in"):
        return (left in as_list(right)) == (sign == "in")
    return (left == right) == (sign == "==")


def throw(node: tree.Dice | tree.Between, scope: Scope, with_faces: bool = False) -> Throw:
    if isinstance(node, tree.Between):
        return chance.between(scope, as_whole(evaluate(node.low, scope)), as_whole(evaluate(node.high, scope)))
    return chance.throw(scope, _handful(node, scope), with_faces)


def _handful(node: tree.Dice, scope: Scope) -> Handful:
    count, sides = as_whole(evaluate(node.count, scope)), as_whole(evaluate(node.sides, scope))
    return Handful(count, sides, node.kept(count), node.keep_lowest, node.explodes)


def scored_faces(call: tree.Call, scope: Scope) -> tuple[Handful, list[Value]] | None:
    """For a count or sum over the faces of dice: those dice, and what each face adds. It rolls nothing.

    Odds can then add up one die at a time. None if the call is anything else, or if more than those dice is rolled.
    """
    each = call.arguments[0] if call.name in _OVER_FACES and len(call.arguments) == 1 else None
    if not (isinstance(each, tree.Each) and len(each.loops) == 1 and isinstance(each.loops[0].source, tree.Faces)):
        return None
    loop, dice, quiet = each.loops[0], each.loops[0].source.dice, scope.also()
    quiet.evaluation = EvalContext(work=scope.evaluation.work_left // 2)

    def score(face: int) -> Value:
        inner = quiet.naming(loop.variable, face)
        counts = loop.where is None or evaluate(loop.where, inner)
        return scope.call(call.name, [(evaluate(each.value, inner),) if counts else ()])

    with suppress(TussleError):  # Rolling the dice meets the same fault, if it is one.
        handful = _handful(dice, quiet)
        chance.check_handful(handful)
        if handful.kept == handful.dice > 0 and 0 < handful.sides <= _MOST_FACES_SCORED:
            return handful, [score(face) for face in range(1, handful.sides + 1)]
    return None


def _call(node: tree.Call, scope: Scope) -> Value:
    if node.name in _OVER_FACES and not scope.evaluation.narrated and (pool := scored_faces(node, scope)):
        scores = tuple(score for score in pool[1] if type(score) is int and abs(score) <= limits.SIDES)
        total = scope.evaluation.total(pool[0]._replace(scores=scores)) if len(scores) == pool[0].sides else None
        if total is not None:
            return total
    return scope.call(node.name, [evaluate(argument, scope) for argument in node.arguments])


def _faces(node: tree.Faces, scope: Scope) -> Value:
    thrown = throw(node.dice, scope, with_faces=True)
    dropped = set(thrown.dropped)
    return tuple(die.face for position, die in enumerate(thrown.dice) if position not in dropped)


def _arithmetic(node: tree.Arithmetic, scope: Scope) -> Value:
    value = evaluate(node.first, scope)
    for sign, operand in node.rest:
        value = work_out(sign, value, evaluate(operand, scope), operand, scope)
    return value


def _logic(node: tree.Logic, scope: Scope) -> Value:
    deciding = node.word == "or"
    for operand in node.operands:
        if bool(evaluate(operand, scope)) == deciding:
            return deciding
    return not deciding


def each_scope(loops: tuple[tree.Loop, ...], outer: Scope) -> Iterator[Scope]:
    for inner in loop_over(loops[0], outer):
        if len(loops) > 1:
            yield from each_scope(loops[1:], inner)
        else:
            yield inner


def _each(node: tree.Each, scope: Scope) -> Value:
    return bounded_list([evaluate(node.value, inner) for inner in each_scope(node.loops, scope)])


def _items(loop: tree.Loop, scope: Scope) -> list[Value]:
    return [inner.names[loop.variable] for inner in loop_over(loop, scope)]


def _scorer(loop: tree.Loop, by: Node, scope: Scope) -> Callable[[Value], Number]:
    return lambda item: as_number(evaluate(by, scope.naming(loop.variable, item)))


def _rank(node: tree.Rank, scope: Scope) -> Value:
    items, score = _items(node.loop, scope), _scorer(node.loop, node.by, scope)
    if node.ties == "reroll":
        return tuple(item for tied in chance.rank_with_rerolls(scope, items, score) for item in tied)
    tiers = chance.tiers(items, map(score, items))
    if isinstance(node.ties, Node):
        tie_break = _scorer(node.loop, node.ties, scope)
        broken = (chance.tiers(tied, map(tie_break, tied)) if len(tied) > 1 else [tied] for tied in tiers)
        tiers = [part for parts in broken for part in parts]
    return tuple(item for tied in tiers for item in tied)


def _draw(node: tree.Draw, scope: Scope) -> Value:
    items, weight = _items(node.loop, scope), _scorer(node.loop, node.by, scope)
    return chance.draw(scope, items, [as_whole(weight(item)) for item in items])


_RULES: dict[type[Node], Callable[[Any, Scope], Value]] = {
    tree.Call: _call,
    tree.ListOf: lambda node, scope: bounded_list([evaluate(item, scope) for item in node.items]),
    tree.Each: _each,
    tree.Rank: _rank,
    tree.Draw: _draw,
    tree.Choose: lambda node, scope: evaluate(node.yes if evaluate(node.condition, scope) else node.no, scope),
    tree.Arithmetic: _arithmetic,
    tree.Negative: lambda node, scope: -as_number(evaluate(node.operand, scope)),
    tree.Not: lambda node, scope: not evaluate(node.operand, scope),
    tree.Logic: _logic,
    tree.On: lambda node, scope: scope.on(evaluate(node.effect, scope), evaluate(node.bearer, scope)),
    tree.Dice: lambda node, scope: throw(node, scope).value,
    tree.Between: lambda node, scope: throw(node, scope).value,
    tree.Faces: _faces,
    tree.Pick: lambda node, scope: chance.pick(scope, as_list(evaluate(node.choices, scope))),
}
