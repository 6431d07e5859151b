"""Probability mass on the grid of two healths."""

from typing import TypeAlias

import numpy as np

from tussle.odds.exact.kernels import Kernel, drops_of
from tussle.odds.vector.splitter import Chances

Factored: TypeAlias = tuple[Chances, Chances]
"""While the healths do not depend on each other, a row for each says as much as the whole grid."""
Mass: TypeAlias = Factored | Chances


def as_grid(mass: Mass) -> Chances:
    return np.multiply.outer(*mass) if isinstance(mass, tuple) else mass


def total(mass: Mass) -> float:
    return float(mass[0].sum() * mass[1].sum() if isinstance(mass, tuple) else mass.sum())


def added(mass: Mass | None, more: Mass) -> Mass:
    if mass is None:
        return more
    if not isinstance(mass, tuple):
        return mass + (as_grid(more) if isinstance(more, tuple) else more)
    if isinstance(more, tuple):
        if mass[0] is more[0]:
            return mass[0], mass[1] + more[1]
        if mass[1] is more[1]:
            return mass[0] + more[0], mass[1]
    return as_grid(mass) + as_grid(more)


def _times(row: Chances, matrix: Chances) -> Chances:
    if (drops := drops_of(matrix)) is None:
        return np.asarray(row.dot(matrix))
    most = len(drops) - 1 - (drops[::-1] > 0).argmax()
    return np.correlate(row, drops[: most + 1], "full")[most:]


def moved(mass: Mass, kernel: Kernel, share: Chances | None = None) -> Mass:
    first, second, scale = kernel
    if share is not None:
        mass = as_grid(mass) * share
    if isinstance(mass, tuple):
        one, other = mass
        if scale != 1:
            return one * scale, other
        return one if first is None else _times(one, first), other if second is None else _times(other, second)
    if scale != 1:
        return mass * scale
    mass = mass if first is None else first.T.dot(mass)
    return mass if second is None else mass.dot(second)


def expected(values: Chances, kernel: Kernel) -> Chances:
    """The reverse of `moved`: for each cell, the mean of the values at the cells that it moves to."""
    first, second, scale = kernel
    values = values if first is None else first.dot(values)
    values = values if second is None else values.dot(second.T)
    return values if scale == 1 else values * scale


def weighed(mass: Mass, chances: Chances) -> float:
    """The chance of something that is so likely at each pair of healths. `chances` may need broadcasting."""
    if not isinstance(mass, tuple):
        return float(np.vdot(mass, chances) if mass.shape == chances.shape else np.einsum("ij,ij", mass, chances))
    (first, second), (rows, columns) = mass, chances.shape
    by_first = chances.dot(second if columns > 1 else np.add.reduce(second, keepdims=True))
    return float(by_first.dot(first if rows > 1 else np.add.reduce(first, keepdims=True)))
