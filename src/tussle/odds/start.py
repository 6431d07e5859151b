"""Where odds are worked out from."""

from collections.abc import Sequence
from dataclasses import dataclass

from tussle.engine import Aim, Fight, Setup, sides_of
from tussle.odds.play import TACTICS, Play
from tussle.rulebook import Sheet


@dataclass(frozen=True)
class Start:
    fight: Fight
    entering: tuple[Sheet, ...] = ()
    """The fighters, before the opening rolls."""
    aim: Aim | None = None
    """A move to play first, whatever the tactic says."""
    play: Play = TACTICS

    def __post_init__(self) -> None:
        # Picks that are face down are unknown, so odds are those of the round before anybody picked.
        object.__setattr__(self, "fight", self.fight.changed(sealed=()))

    @classmethod
    def before_opening(cls, setup: Setup, sheets: Sequence[Sheet], play: Play = TACTICS) -> "Start":
        return cls(Fight(setup, rounds_left=setup.rounds, turns_left=setup.turns), tuple(sheets), play=play)

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        fight = self.fight
        return self.entering or (*(fight.fighters[who].sheet for who in fight.entrants()), *fight.arriving)

    @property
    def sides(self) -> tuple[tuple[str, ...], ...]:
        return sides_of((sheet.name, sheet.side) for sheet in self.sheets)
