"""Every way in which a formula rolls dice."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, groupby

from tussle import limits
from tussle.errors import LimitError, RuleError
from tussle.language.context import Die, Handful
from tussle.language.scope import Scope
from tussle.language.syntax.advice import NEVER_STOPS
from tussle.language.values import Number, Value, describe, exact
from tussle.language.working import Throw


def check_count(count: int) -> None:
    if count < 0:
        raise RuleError(f"{count} dice cannot be rolled.")
    if count > limits.DICE_IN_A_ROLL:
        raise LimitError(f"{count:,} dice are too many: the limit is {limits.DICE_IN_A_ROLL:,} in a roll.")


def check_handful(handful: Handful) -> None:
    check_count(handful.dice)
    if handful.dice and handful.explodes and handful.sides == 1:
        raise RuleError(*NEVER_STOPS)


def _one_die(scope: Scope, sides: int, explodes: bool) -> list[Die]:
    faces = [scope.roll(sides)]
    while explodes and faces[-1].face == sides:
        faces.append(scope.roll(sides))
    return faces


def throw(scope: Scope, handful: Handful, with_faces: bool) -> Throw:
    """Rolls each die to its end before the next. A die is kept or dropped with all of its faces."""
    check_handful(handful)
    count, sides, kept, keep_lowest, explodes, _ = handful
    if count and not with_faces and (total := scope.evaluation.total(handful)) is not None:
        return Throw(total, ())
    if count == kept == 1 and not explodes:  # The usual throw.
        die = scope.roll(sides)
        return Throw(die.face, (die,))
    each = [_one_die(scope, sides, explodes) for _ in range(count)]
    dice, sums = tuple(die for faces in each for die in faces), [sum(die.face for die in faces) for faces in each]
    if kept == count:
        return Throw(sum(sums), dice, explodes=explodes)
    best_first = sorted(range(count), key=sums.__getitem__, reverse=not keep_lowest)
    starts = [0, *accumulate(map(len, each))]
    dropped = tuple(place for one in sorted(best_first[kept:]) for place in range(starts[one], starts[one + 1]))
    return Throw(sum(sums[one] for one in best_first[:kept]), dice, dropped, explodes=explodes)


def between(scope: Scope, low: int, high: int) -> Throw:
    if high < low:
        raise RuleError(f"The range {low} to {high} runs backwards.", "Put the smaller number first.")
    die = scope.roll(high - low + 1)
    return Throw(exact(low + die.face - 1), (die,), low=low)


def pick(scope: Scope, choices: Sequence[Value]) -> Value:
    if len(choices) < 2:
        return choices[0] if choices else None
    return choices[scope.roll(len(choices)).face - 1]


def draw(scope: Scope, items: Sequence[Value], weights: Sequence[int]) -> tuple[Value, ...]:
    """Orders the items by weighted lot: one die, as large as the weights together, picks each next item."""
    if any(weight < 0 for weight in weights):
        raise RuleError("A draw cannot have a weight below 0.")
    left, shares, placed = list(items), list(weights), []
    while len(left) > 1:
        scope.evaluation.spend(len(left) // 8)
        last_faces = list(accumulate(shares if any(shares) else [1] * len(left)))
        winner = bisect_left(last_faces, scope.roll(last_faces[-1]).face)
        if scope.evaluation.narrated:
            scope.evaluation.mark(
                describe(left[winner]), (last_faces[winner - 1] + 1 if winner else 1, last_faces[winner])
            )
        placed.append(left.pop(winner))
        del shares[winner]
    return (*placed, *left)


def tiers(items: Sequence[Value], scores: Iterable[Number]) -> list[list[Value]]:
    """The items from the highest score down, with those that tie together and in their given order."""
    scored = sorted(zip(scores, items, strict=True), key=lambda pair: -pair[0])
    return [[item for _, item in tied] for _, tied in groupby(scored, key=lambda pair: pair[0])]


def rank_with_rerolls(
    scope: Scope, items: Sequence[Value], score: Callable[[Value], Number], *, must_roll: bool = True
) -> list[list[Value]]:
    """As `tiers`, but ties are rolled again. They stay only where the score rolls no dice."""
    placed: list[list[Value]] = []
    pending = [list(items)]
    while pending:
        tied, rolled_before = pending.pop(), len(scope.evaluation.rolled)
        if len(tied) < 2:
            placed.append(tied)
            continue
        scores = list(map(score, tied))
        if len(scope.evaluation.rolled) == rolled_before:
            if must_roll:
                raise RuleError("Ties are to be rolled again, but this rank rolls no dice.", 'Remove "then reroll".')
            placed += tiers(tied, scores)
            continue
        scope.evaluation.expect_rerolls(scores, rolled_before)
        pending += reversed(tiers(tied, scores))
    return placed
