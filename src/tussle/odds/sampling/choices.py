"""Remembers what tactics choose. A team fight has far more positions than one fighter has ways to stand."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any, NoReturn

from tussle.engine import Aim, Fight, Fighter, tactic_aim
from tussle.errors import TussleError
from tussle.odds.vector.playing import choose
from tussle.odds.vector.splitter import Splitter

_AFTER_POOLS = Fighter._fields.index("pools") + 1


class _HiddenError(Exception):
    """A rule has read something that the choice was to be made without."""


class _Hidden:
    def _refuse(self, *_: object) -> NoReturn:
        raise _HiddenError

    __getattr__ = __getitem__ = __contains__ = __iter__ = __len__ = _refuse


def _blind_aim(fight: Fight, who: int) -> Aim | None:
    """What the tactic plays, if that depends on no pool, and on nothing of the others but who stands."""
    hidden: Any = _Hidden()
    others = dict.fromkeys(("effects", "uses", "cooldowns", "questions"), hidden)
    fighters = (one._replace(pools=hidden, **({} if at == who else others)) for at, one in enumerate(fight.fighters))
    with suppress(_HiddenError, TussleError):
        return tactic_aim(fight.changed(fighters=tuple(fighters)), who)
    return None


class KnownChoices:
    """Stands in for `choose` in the fights from one start."""

    def __init__(self) -> None:
        self._aims: dict[Hashable, Aim | None] = {}

    def __call__(self, splitter: Splitter[Any], cases: Any, fight: Fight) -> Iterable[tuple[Any, Aim | TussleError]]:
        own, rulebook, aim = fight.fighters[who := fight.acting[0]], fight.setup.rulebook, None
        if not (own.questions or rulebook.picks or rulebook.summons):
            states = tuple([one.state for one in fight.fighters])
            key = who, own[_AFTER_POOLS:], states, fight.opening, fight.counted_round
            try:
                aim = self._aims[key]
            except KeyError:
                splitter.budget.spend(0.4)
                aim = self._aims[key] = _blind_aim(fight, who)
        return [(cases, aim)] if aim else choose(splitter, cases, fight)
