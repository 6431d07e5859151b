"""No rule can read how far off a fight's limit is. So what an action does is worked out once for all distances."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from tussle.engine import Fight

FAR_OFF = 10**9


class _Worked(Protocol):
    @property
    def used(self) -> int:
        """The most rounds or turns of the limit that the action takes."""


_Result = TypeVar("_Result", bound=_Worked)


def to_the_limit(fight: Fight) -> int:
    return fight.rounds_left or fight.turns_left or 0


def _with_limit(fight: Fight, left: int) -> Fight:
    return fight.changed(rounds_left=left) if fight.rounds_left else fight.changed(turns_left=left)


class FarFromTheLimit(Generic[_Result]):
    def __init__(self, work_out: Callable[[Fight], _Result]) -> None:
        self._work_out = work_out
        self._known: dict[Fight, _Result] = {}

    def work_out(self, fight: Fight) -> tuple[_Result, Callable[[Fight], Fight]]:
        """What an action does here, and a function that gives its positions their true distance from the limit."""
        if left := to_the_limit(fight):
            far = _with_limit(fight, FAR_OFF)
            if far not in self._known:
                self._known[far] = self._work_out(far)
            if self._known[far].used < min(left, FAR_OFF):
                return self._known[far], lambda after: _with_limit(after, left + to_the_limit(after) - FAR_OFF)
        return self._work_out(fight), lambda after: after
