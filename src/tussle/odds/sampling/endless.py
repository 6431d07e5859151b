"""Proves that a fight cannot end: every position that it can come to leads only to others."""

from contextlib import suppress

from tussle.engine import Fight
from tussle.errors import TussleError
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.exact.cases import ExactCases
from tussle.odds.vector.playing import Chooser, play_answered, settled_outcomes
from tussle.odds.vector.splitter import Splitter

_MOST_POSITIONS = 200


class Stalemates:
    def __init__(self, budget: Budget, claims: bool, chooser: Chooser) -> None:
        self._claims, self._chooser = claims, chooser
        self._splitter: Splitter[ExactCases] = Splitter(budget)
        self._proved: set[Fight] = set()

    def holds(self, fight: Fight) -> bool:
        """Whether the fight can never end. False also where there are too many positions to tell."""
        seen, open_positions = {fight}, [fight]
        with suppress(TooBigError, TussleError):
            while open_positions and len(seen) <= _MOST_POSITIONS:
                if (position := open_positions.pop()) in self._proved:
                    continue
                outcomes = play_answered(self._splitter, ExactCases(), position, self._claims, self._chooser)
                for _, after in settled_outcomes(self._splitter, outcomes):
                    if after.over:
                        return False
                    if after not in seen:
                        seen.add(after)
                        open_positions.append(after)
            if not open_positions:
                self._proved |= seen
                return True
        return False
