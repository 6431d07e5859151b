"""What a study of all builds finds, as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tussle.language import Value
from tussle.odds.balance.question import Question
from tussle.odds.builds.listing import Build
from tussle.rulebook import Rulebook


class Standing(NamedTuple):
    """How a build does against all the others. Against each, it challenges once and defends once."""

    build: Build
    score: float
    beats: int
    loses_to: int
    hardest: Build
    against_hardest: float


class Stalemates(NamedTuple):
    pairings: int
    worst: tuple[Build, Build]
    chance: float


@dataclass(frozen=True)
class BuildStudy:
    options: Mapping[str, Value]
    standings: Sequence[Standing]
    """The best first."""
    challenger: float
    stalemates: Stalemates

    @property
    def pairings(self) -> int:
        return len(self.standings) * (len(self.standings) - 1)


@dataclass(frozen=True)
class AllBuilds:
    question: Question
    before: BuildStudy
    after: BuildStudy | None = None

    @property
    def rulebook(self) -> Rulebook:
        return self.question.rulebook
