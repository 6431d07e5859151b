"""Tussle, a referee for play-by-post roleplay fights. The names listed here are its whole public API."""

from tussle.errors import (
    AmbiguousNameError,
    DieNeededError,
    IllegalActionError,
    InputError,
    LimitError,
    RuleError,
    TussleError,
)
from tussle.fight.actions import Action
from tussle.fight.choices import choices
from tussle.fight.play import play, start
from tussle.fight.script import referee
from tussle.fight.status import result
from tussle.games import load_rulebook

__all__ = [
    "Action",
    "AmbiguousNameError",
    "DieNeededError",
    "IllegalActionError",
    "InputError",
    "LimitError",
    "RuleError",
    "TussleError",
    "choices",
    "load_rulebook",
    "play",
    "referee",
    "result",
    "start",
]
