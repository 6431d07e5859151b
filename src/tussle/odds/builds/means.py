"""What a study of all builds may use. It needs no NumPy."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from tussle import limits
from tussle.errors import LimitError

Progress: TypeAlias = Callable[[str, int, int], None]
"""Takes what is being done, how much of it is done, and how much there is, or 0 if that is not known."""
SOLVING = "Working out the duels"
"""The last stage, and in a large study the longest."""
FEWER = "Study fewer fighters, such as a roster, or give fewer points."


class Means(NamedTuple):
    progress: Progress
    cores: int = 1
    work: float = limits.BALANCE_BUILDS_WORK
    kinds: int = limits.BALANCE_BUILD_KINDS

    def check_kinds(self, count: int) -> None:
        if count > self.kinds:
            raise LimitError(f"At least {count:,} builds fight differently: the limit is {self.kinds:,}.", FEWER)

    def check_work(self, duels: int, needed: float) -> None:
        if needed > self.work:
            most = int(duels * self.work / needed)
            cause = f"The builds make {duels:,} different duels: for duels of this size, the limit is {most:,}."
            raise LimitError(cause, FEWER)
