"""What a balance study is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from tussle import limits
from tussle.campaign import Game
from tussle.engine import checked_limits
from tussle.errors import InputError, under
from tussle.odds.effort import USUAL_SEED
from tussle.odds.play import Play
from tussle.rulebook import Rulebook, as_written, read_options, spellings
from tussle.text import find


@dataclass(frozen=True)
class Question:
    rulebook: Rulebook
    roster: Sequence[Mapping[str, object]] | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    change: Mapping[str, object] = field(default_factory=dict)
    """Other options, to compare with."""
    rounds: int | None = None
    turns: int | None = None
    play: Play = field(default=Play(best=True))
    seed: str = USUAL_SEED
    most_fighters: int = limits.BALANCE_FIGHTERS
    work: float = inf
    """For the exact odds of a whole study. Its duels share it, and none gets more than the limit for one."""
    unfit: Sequence[str] = ()
    """The names of those who were left off the roster, since their sheets do not fit the rules."""
    version: str = ""
    """Which version of the rules this is, in words."""


def games_of(question: Question) -> list[Game]:
    """The game as it is, and after the change if that makes a difference. It refuses a senseless question."""
    rulebook = question.rulebook
    checked_limits(question.rounds, question.turns)
    with under("options"):
        games = [Game(rulebook, read_options(rulebook, question.options))]
    if question.change:
        with under("change"):
            changed = {
                find(name, spellings(rulebook.options.items()), "option"): value
                for name, value in question.change.items()
            }
            before = {name: as_written(value) for name, value in games[0].options.items()}
            if (after := Game(rulebook, read_options(rulebook, before | changed))) != games[0]:
                games.append(after)
    if question.roster is not None and len(question.roster) < 2:
        raise InputError("A balance study needs at least 2 fighters.", "Add another, or study the starting builds.")
    return games
