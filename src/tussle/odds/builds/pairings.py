"""The odds of every pair of builds, and the limits on working them out."""

from typing import NamedTuple

from tussle import limits
from tussle.errors import LimitError
from tussle.odds.vector.splitter import Chances, IntArray

_MEND = "Study a roster, or give fewer points."


class Pairings(NamedTuple):
    """The matrices have a row for each kind of challenger, and a column for each kind of defender."""

    kinds: IntArray
    """Each build's kind. The rules cannot tell builds of one kind apart."""
    lead: Chances
    """The challenger's chance to win, less the defender's."""
    ends: Chances
    fails: Chances
    """The chance that a rule fails."""


def check_kinds(count: int) -> None:
    if count > limits.BALANCE_BUILD_KINDS:
        cause = f"At least {count:,} builds fight differently: the limit is {limits.BALANCE_BUILD_KINDS:,}."
        raise LimitError(cause, _MEND)


def too_much_work(duels: int, needed: float, left: float) -> LimitError:
    most = int(duels * max(0, left) / needed)
    return LimitError(
        f"The builds make {duels:,} different duels: for duels of this size, the limit is {most:,}.", _MEND
    )
