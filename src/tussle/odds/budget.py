"""Counts the work on odds. It is not timed, so that a question gets the same answer on every machine."""

from collections.abc import Callable

from tussle import limits

# These prices, and those where work is charged, are rough fits to profiles. They decide only when to give up.
STEPS_IN_AN_ACTION = 400
_CELLS_IN_AN_ACTION = 100_000
_CELLS_KEPT_FOR_AN_ACTION = 1_000
_UNITS_BETWEEN_REPORTS = 1_000


class TooBigError(Exception):
    """Raised when a method has to give up. It is no fault of the rules, so the engine must not catch it."""


def check_cases(count: int) -> None:
    if count > limits.ODDS_CASES:
        raise TooBigError("one action has too many cases")


class Budget:
    """The work left, in units of about one action played. `heartbeat` is called now and then, to show progress."""

    def __init__(self, units: float, heartbeat: Callable[[], None] | None = None) -> None:
        self.units, self.spent = units, 0.0
        self._heartbeat, self._next_beat = heartbeat, _UNITS_BETWEEN_REPORTS

    @property
    def left(self) -> float:
        return self.units - self.spent

    def another(self, units: float) -> "Budget":
        return Budget(units, self._heartbeat)

    def spend(self, units: float) -> None:
        self.spent += units
        if self.spent > self.units:
            raise TooBigError("it takes too much work")
        if self._heartbeat and self.spent >= self._next_beat:
            self._next_beat += _UNITS_BETWEEN_REPORTS
            self._heartbeat()

    def spend_on_cells(self, cells: float) -> None:
        self.spend(cells / _CELLS_IN_AN_ACTION)

    def spend_on_memory(self, cells: int) -> None:
        """Charges for cells that are kept. At this price, the largest budget buys about 500 MB."""
        self.spend(cells / _CELLS_KEPT_FOR_AN_ACTION)
