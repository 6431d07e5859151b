"""What formulas work on, and exact arithmetic over it."""

import math
import operator
from abc import abstractmethod
from collections.abc import Callable, Hashable
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, TypeAlias, TypeGuard

from pydantic import PlainSerializer, PlainValidator

from tussle import limits
from tussle.errors import LimitError, RuleError

Value: TypeAlias = Hashable
"""A number, flag, text, None, a tuple of values, or a reference, such as to a fighter."""


def _stored_number(stored: object) -> int | Fraction:
    if isinstance(stored, str):
        numerator, _, denominator = stored.partition("/")
        if int(denominator or 1) > 0:
            return exact(Fraction(int(numerator), int(denominator or 1)))
    if isinstance(stored, int | Fraction):
        return stored
    raise ValueError('a whole number or a fraction such as "1/2" is needed')


Number: TypeAlias = Annotated[
    int | Fraction,
    PlainValidator(_stored_number),
    PlainSerializer(lambda number: number if isinstance(number, int) else str(number)),
]


class Unsettled(Fraction):
    """A number that stands for many at once, as the odds need. It does its own arithmetic."""

    __slots__ = ()

    @abstractmethod
    def settled(self) -> Number:
        """One of its values. The others each get a turn of their own."""

    @abstractmethod
    def extreme(self, other: Number, highest: bool) -> Number:
        """The higher or lower of the two, without asking which one that is."""


def is_unsettled(value: object) -> TypeGuard[Unsettled]:
    """As `isinstance`, which is slow for the abstract classes of numbers."""
    return hasattr(value, "settled")


def _divide(left: Number, right: Number) -> Number:
    if isinstance(left, int):
        return Fraction(left, right) if isinstance(right, int) else left / right
    return left / right


_DIGITS = len(str(limits.NUMBER))
_HALF = Fraction(1, 2)
_LONGEST_LIST_TEXT = 2_000
_OPERATORS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "//": operator.floordiv,
    "%": operator.mod,
}


def _too_large() -> LimitError:
    return LimitError(f"A number is too large or too fine: the limit is {limits.NUMBER:,}.", "Use a smaller one.")


def exact(number: Number | Decimal) -> Number:
    """The number as an int where it is whole, refused past the size limit."""
    if (type(number) is int and abs(number) <= limits.NUMBER) or is_unsettled(number):
        return number
    if isinstance(number, Decimal):
        # Fraction would first spell out every digit of 1e999999999.
        if number.is_zero():
            return 0
        if not number.is_finite() or abs(number.adjusted()) > _DIGITS or len(number.as_tuple().digits) > 4 * _DIGITS:
            raise _too_large()
        number = Fraction(number)
    if abs(number.numerator) > limits.NUMBER or number.denominator > limits.NUMBER:
        raise _too_large()
    return number.numerator if number.denominator == 1 else number


def plain(number: Number) -> int | float:
    """The number for JSON that programs read, where a fraction has to become a float."""
    return number if isinstance(number, int) else float(number)


def number_text(number: Number) -> str:
    """A whole number, an exact decimal of up to six places, or else a fraction."""
    if number.denominator == 1 or 10**6 % number.denominator:
        return str(number)
    return format(Decimal(number.numerator) / Decimal(number.denominator), "f")


def describe(value: Value) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | Fraction):
        return number_text(value)
    if isinstance(value, tuple):
        return _listed(value)
    return str(value)


def _listed(items: tuple[Value, ...]) -> str:
    text = ""
    for position, item in enumerate(items):
        if len(text) > _LONGEST_LIST_TEXT:
            return f"{text} and {len(items) - position:,} more"
        text += f"{', ' if position else ''}{describe(item)}"
    return text


def _wrong_type(wanted: str, value: Value) -> RuleError:
    found = "a list" if isinstance(value, tuple) else describe(value)
    return RuleError(f"{wanted} is needed here, but this is {found[: limits.NAME_CHARACTERS]}.")


def is_number(value: Value) -> TypeGuard[Number]:
    return type(value) is int or type(value) is Fraction or is_unsettled(value)


def as_number(value: Value) -> Number:
    """The value as a number. Flags count as 1 and 0, as they do in a spreadsheet."""
    if type(value) is int or type(value) is Fraction or is_unsettled(value):
        return value
    if isinstance(value, int):
        return int(value)
    raise _wrong_type("A number", value)


def as_whole(value: Value) -> int:
    if type(value) is int:
        return value
    number = as_number(value)
    if is_unsettled(number):
        number = number.settled()
    if not isinstance(number, int):
        raise RuleError(f"A whole number is needed here, but this is {describe(number)}.", "Round it first.")
    return number


def as_list(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, tuple):
        raise _wrong_type("A list", value)
    return value


def bounded_list(items: list[Value] | tuple[Value, ...]) -> tuple[Value, ...]:
    if len(items) > limits.LIST_ITEMS:
        raise LimitError(f"A list is too long: the limit is {limits.LIST_ITEMS:,} items.")
    # Lists in lists could double in size at every statement, unseen by the limit above.
    if tuple in map(type, items):
        raise RuleError("A list cannot hold another list.", "Join lists with +.")
    return tuple(items)


def extreme(first: Number, second: Number, *, highest: bool) -> Number:
    if is_unsettled(first):
        return first.extreme(second, highest)
    if is_unsettled(second):
        return second.extreme(first, highest)
    return max(first, second) if highest else min(first, second)


def round_half_up(number: Number) -> int:
    return number if type(number) is int else math.floor(number + _HALF)


def calculate(sign: str, left: Value, right: Value) -> Value:
    if type(left) is not int or type(right) is not int:
        if sign == "+" and isinstance(left, tuple):
            return bounded_list(left + as_list(right))
        left, right = as_number(left), as_number(right)
    try:
        return exact(_OPERATORS[sign](left, right))
    except ZeroDivisionError:
        raise RuleError("This divides by zero.", "Make sure that it is never 0, as with max(1, ...).") from None
