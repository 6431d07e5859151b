"""How hard to try for odds."""

from collections.abc import Callable
from dataclasses import dataclass

from tussle import limits
from tussle.odds.budget import Budget

USUAL_SEED = "tussle"
USUAL_SAMPLES = 20_000


@dataclass(frozen=True)
class Effort:
    work: float = limits.ODDS_WORK
    """For exact odds."""
    sample_work: float = limits.ODDS_SAMPLE_WORK
    samples: int | None = None
    """Play just so many fights, whatever the work, and do not try for exact odds."""
    seed: str = USUAL_SEED
    charted: bool = True
    """Follow a very long fight far enough to show the spread of its length."""
    heartbeat: Callable[[], None] | None = None

    def budget(self, share: float = 1) -> Budget:
        return Budget(self.work * share, self.heartbeat)
