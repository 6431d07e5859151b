"""Remembers what the rulebook's fixed formulas came to, and the work that they cost."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from tussle.language import EvalContext, Value
from tussle.rulebook import EffectName, MoveName

_MOST = 2_000
_PLAIN = {int, bool, Fraction, str, MoveName, EffectName, type(None)}
_KNOWN: dict[tuple[int, ...], tuple[Value, int, object]] = {}


def _is_plain(value: Value) -> bool:
    """Whether nothing that changes can be read through it, as it can through a fighter."""
    return _PLAIN.issuperset(map(type, value)) if type(value) is tuple else type(value) in _PLAIN


def remembered(
    evaluation: EvalContext, fixed: tuple[object, ...], arguments: Sequence[Value], work: Callable[[], Value]
) -> Value:
    """The result of `work`, which depends only on `fixed` and the arguments. It costs the rules the same each time."""
    # By identity, which is quick and tells true from 1. An entry holds on to its objects, so no id is used again.
    read = (*fixed, *arguments)
    known = _KNOWN.get(key := tuple(map(id, read)))
    # Where work runs out, the fault must still be placed at the very part that used it up.
    if known and known[1] <= evaluation.work_left - evaluation.paid_to:
        evaluation.work_left -= known[1]
        return known[0]
    before = evaluation.work_left
    value = work()
    if _is_plain(value) and all(map(_is_plain, arguments)):
        if len(_KNOWN) >= _MOST:
            _KNOWN.clear()
        _KNOWN[key] = value, before - evaluation.work_left, read
    return value
