"""A number with a value for each of many cases. The engine takes it for a fraction, so no rule is written twice."""

import operator
from collections.abc import Callable
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from tussle import limits
from tussle.language import Number, Unsettled, exact, is_number
from tussle.odds.budget import TooBigError, check_cases
from tussle.odds.vector.splitter import BoolArray, IntArray, Splitter

_Parts = tuple[Any, int, int]
"""The top or tops of a fraction, its bottom, and how large a top can be."""
_SMALL = 1_000_000
"""Work on fewer cells is charged well enough with the tests that follow it."""


def _parts(number: Number) -> _Parts:
    if type(number) is Vector:
        return number.tops, number.bottom, number.size
    return number.numerator, number.denominator, abs(number.numerator)


def settled(number: Number) -> Number:
    return number.settled() if type(number) is Vector else number


def _charge(splitter: Splitter[Any], left: Any, right: Any) -> None:
    if getattr(left, "size", 1) * getattr(right, "size", 1) > _SMALL:
        cells = np.broadcast(left, right).size
        check_cases(cells)
        splitter.budget.spend_on_cells(cells)


def _over_one_bottom(splitter: Splitter[Any], first: Number, second: Number) -> tuple[Any, Any, int, int] | None:
    """Both tops, their bottom and how large their sum can be, unless that is past what a number may be."""
    if type(second) is int and type(first) is Vector and first.bottom == 1:
        size = first.size + abs(second)
        return (first.tops, second, 1, size) if size <= limits.NUMBER else None
    if type(first) is int and type(second) is Vector and second.bottom == 1:
        size = second.size + abs(first)
        return (first, second.tops, 1, size) if size <= limits.NUMBER else None
    (left, left_bottom, left_size), (right, right_bottom, right_size) = _parts(first), _parts(second)
    bottom = lcm(left_bottom, right_bottom)
    left_scale, right_scale = bottom // left_bottom, bottom // right_bottom
    size = left_size * left_scale + right_size * right_scale
    if size > limits.NUMBER or bottom > limits.NUMBER:
        return None
    _charge(splitter, left, right)
    return (
        left if left_scale == 1 else left * left_scale,
        right if right_scale == 1 else right * right_scale,
        bottom,
        size,
    )


def _summing(work: Callable[[Any, Any], Any], *, flipped: bool = False) -> Callable[[Any, Any], Any]:
    def method(self: "Vector", other: Number) -> Number:
        if type(other) is int and other == 0 and not flipped:
            return self
        if type(other) is Vector and (tops := self.splitter.beside(other.tops, self.tops)) is not other.tops:
            other = Vector(self.splitter, tops, other.bottom, other.size)
        first, second = (other, self) if flipped else (self, other)
        if aligned := _over_one_bottom(self.splitter, first, second):
            return Vector(self.splitter, work(aligned[0], aligned[1]), *aligned[2:])
        result: Number = work(settled(first), settled(second))
        return result

    return method


def _comparing(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: "Vector", other: Any) -> Any:
        if not (type(other) in (int, bool) or is_number(other)):
            return NotImplemented
        if aligned := _over_one_bottom(self.splitter, self, other):
            return self.splitter.decide(lambda: test(aligned[0], aligned[1]))
        return test(self.settled(), settled(other))

    return method


def _settling(work: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """A method that divides by the vector. Each divisor is a case of its own, so that only a zero fails."""
    return lambda self, other: work(other, Fraction(self.settled()))


class Vector(Unsettled):
    """One fraction for each case. An operation that is not defined here settles it first: slower, and still right."""

    __slots__ = ("bottom", "size", "splitter", "tops")
    splitter: Splitter[Any]
    tops: IntArray
    bottom: int
    size: int

    def __new__(cls, splitter: Splitter[Any], tops: IntArray, bottom: int, size: int) -> "Vector":
        self = object.__new__(cls)
        self.splitter, self.tops, self.bottom, self.size = splitter, tops, bottom, size
        return self

    def settled(self) -> Number:
        top = self.splitter.settle(self.tops)
        return top if self.bottom == 1 else exact(Fraction(top, self.bottom))

    @property
    def numerator(self) -> int:
        return self.settled().numerator

    @property
    def denominator(self) -> int:
        return self.settled().denominator

    _numerator, _denominator = numerator, denominator

    def extreme(self, other: Number, highest: bool) -> Number:
        if aligned := _over_one_bottom(self.splitter, self, other):
            return Vector(self.splitter, (np.maximum if highest else np.minimum)(aligned[0], aligned[1]), *aligned[2:])
        return (max if highest else min)(self.settled(), settled(other))

    def equals(self, other: Number) -> BoolArray:
        if aligned := _over_one_bottom(self.splitter, self, other):
            return np.asarray(aligned[0] == aligned[1])
        raise TooBigError("its numbers are too large")

    def __mul__(self, other: Any) -> Any:
        tops, bottom, size = _parts(other)
        if type(tops) is int and tops == 1 and self.bottom * bottom <= limits.NUMBER:
            return self if bottom == 1 else Vector(self.splitter, self.tops, self.bottom * bottom, self.size)
        if max(self.size * size, self.bottom * bottom, size) > limits.NUMBER:
            return self.settled() * settled(other)
        _charge(self.splitter, self.tops, tops)
        return Vector(self.splitter, self.tops * tops, self.bottom * bottom, self.size * size)

    def __truediv__(self, other: Any) -> Any:
        divisor = settled(other)
        if type(divisor) is int and 0 < self.bottom * divisor <= limits.NUMBER:
            return Vector(self.splitter, self.tops, self.bottom * divisor, self.size)
        return self * Fraction(divisor.denominator, divisor.numerator)

    def __floordiv__(self, other: Any) -> Any:
        return (self / other).__floor__()

    def __mod__(self, other: Any) -> Any:
        divisor = settled(other)
        return self - self // divisor * divisor

    def __neg__(self) -> "Vector":
        return Vector(self.splitter, -self.tops, self.bottom, self.size)

    def __abs__(self) -> "Vector":
        return Vector(self.splitter, np.abs(self.tops), self.bottom, self.size)

    def __floor__(self) -> Any:
        if self.bottom == 1:
            return self
        return Vector(self.splitter, self.tops // self.bottom, 1, self.size // self.bottom + 1)

    def __ceil__(self) -> Any:
        return self if self.bottom == 1 else -(-self).__floor__()

    def __bool__(self) -> bool:
        return self.splitter.decide(lambda: self.tops != 0)

    def __index__(self) -> int:
        return operator.index(self.settled())  # type: ignore[arg-type]

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.settled())

    __add__ = __radd__ = _summing(operator.add)
    __sub__, __rsub__ = _summing(operator.sub), _summing(operator.sub, flipped=True)
    __rmul__ = __mul__
    __rtruediv__, __rfloordiv__, __rmod__ = map(_settling, (operator.truediv, operator.floordiv, operator.mod))
    __lt__, __le__, __gt__, __ge__ = map(_comparing, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__ = _comparing(operator.eq)


def whole_numbers(splitter: Splitter[Any], numbers: IntArray, size: int) -> Number:
    """A vector of these numbers, which are at most `size` away from 0."""
    return numbers.item() if numbers.size == 1 else Vector(splitter, numbers, 1, size)
