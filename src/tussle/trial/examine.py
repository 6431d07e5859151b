"""Everything that `tussle check` finds in a rulebook that has loaded."""

from dataclasses import dataclass, field

from tussle import limits
from tussle.errors import Problem
from tussle.rulebook.model import Rulebook


@dataclass(frozen=True)
class Findings:
    problems: list[Problem] = field(default_factory=list)
    fights: int = 0
    actions: int = 0
    stalemates: int = 0


def examine(rulebook: Rulebook, *, fights: int = limits.TRIAL_FIGHTS) -> Findings:
    return Findings()
