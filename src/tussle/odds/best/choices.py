"""Plays every choice that a position offers, for all of its cases at once."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from tussle.engine import Aim, Fight, is_pick, legal
from tussle.errors import TussleError
from tussle.odds.best.nodes import Line
from tussle.odds.budget import TooBigError
from tussle.odds.exact.cases import ExactCases
from tussle.odds.play import aims_of, can_agree, moves_to_try
from tussle.odds.vector.playing import Outcome, nothing_waits, play_chosen, play_next
from tussle.odds.vector.splitter import Splitter, unless_failed
from tussle.rulebook import DRAW, PASS

READY = ""
"""Stands for the move of a fighter that goes on to its secret picks."""
_MOST_PAIRS_OF_PICKS = 1_000
_MOST_FORCED_MOVES = 8


class Choice(NamedTuple):
    aims: Line
    """Of both fighters, where they pick in secret."""
    cases: ExactCases
    """Where it is legal."""
    fight: Fight
    """The position before its last move."""
    ready: int = 0


class Chooser:
    def __init__(self, splitter: Splitter[ExactCases], claims: bool) -> None:
        self._splitter, self._claims = splitter, claims
        self._free_to_choose: set[object] = set()
        self._moves: dict[tuple[int, bool, bool, bool], list[str]] = {}

    def _moves_to_try(self, cases: ExactCases, fight: Fight, who: int) -> list[str]:
        key = who, fight.opening, bool(fight.fighters[who].questions), bool(fight.picks_of(who))
        if key not in self._moves:
            _, self._moves[key] = next(self._splitter.results(cases, partial(moves_to_try, fight, who), cost=0.2))
        return [*self._moves[key], DRAW] if can_agree(fight, who) else self._moves[key]

    def _open_to(self, cases: ExactCases, fight: Fight, who: int) -> Iterator[Choice]:
        # One move at a time, so that a move that needs some health leaves the cases of the others whole.
        for name in self._moves_to_try(cases, fight, who):
            for part, aims in self._splitter.results(cases, partial(aims_of, fight, who, name), cost=0.1):
                yield from (Choice((aim,), part, fight) for aim in aims)

    def _picks(self, cases: ExactCases, fight: Fight, made: Line) -> Iterator[Choice]:
        who = fight.acting[0]
        for (aim,), part, _, _ in self._open_to(cases, fight, who):
            if not is_pick(fight, aim.move):
                continue
            if len(fight.acting) == 1 and legal.is_last_pick(fight, who):
                yield Choice((*made, aim), part, fight)
                continue
            for smaller, held in unless_failed(play_chosen(self._splitter, part, fight, aim, self._claims)):
                yield from self._picks(smaller, held, (*made, aim))

    def choices(self, fight: Fight, ready: int) -> list[Choice]:
        """Where picks are secret, each fighter makes its open moves, and then both pick at once."""
        everywhere = ExactCases()
        if not fight.acting:
            return [Choice((), everywhere, fight)]
        if not is_pick(fight, PASS):
            return list(self._open_to(everywhere, fight, fight.acting[0]))
        for done, who in enumerate(fight.acting[ready:], ready + 1):
            in_the_open = [one for one in self._open_to(everywhere, fight, who) if not is_pick(fight, one.aims[0].move)]
            if fight.fighters[who].questions:
                return in_the_open
            if in_the_open:
                return [Choice((Aim(who, READY, None),), everywhere, fight, done), *in_the_open]
        pairs = list(islice(self._picks(everywhere, fight, ()), _MOST_PAIRS_OF_PICKS + 1))
        if len(pairs) > _MOST_PAIRS_OF_PICKS:
            raise TooBigError("there are too many ways to pick")
        return pairs

    def _forced(self, cases: ExactCases, fight: Fight) -> Choice | None:
        """The only thing that can be done about a waiting attack, if there is no other."""
        if fight.over or nothing_waits(fight):
            return None
        if not fight.acting:
            return Choice((), cases, fight)
        # To miss a forced move only costs work, so a fighter that had a choice before is not asked again.
        one = fight.fighters[who := fight.acting[0]]
        alike = who, one.uses, one.cooldowns, *(level.now for level in one.pools.values() if type(level.now) is int)
        if alike in self._free_to_choose:
            return None
        if len(found := list(islice(self._open_to(cases, fight, who), 2))) > 1:
            self._free_to_choose.add(alike)
        is_forced = len(found) == 1 and found[0].cases is cases and not is_pick(fight, found[0].aims[0].move)
        return found[0] if is_forced else None

    def outcomes(self, choice: Choice, more: int = _MOST_FORCED_MOVES) -> Iterator[tuple[ExactCases, Outcome]]:
        """Plays the choice, and any forced answer, which then makes no situation of its own."""
        aims, cases, fight, ready = choice
        if ready:
            yield cases, fight
            return
        splitter, claims = self._splitter, self._claims
        played = play_chosen(splitter, cases, fight, aims[-1], claims) if aims else play_next(splitter, cases, fight)
        for part, after in played:
            if more and not isinstance(after, TussleError) and (forced := self._forced(part, after)):
                yield from self.outcomes(forced, more - 1)
            else:
                yield part, after
