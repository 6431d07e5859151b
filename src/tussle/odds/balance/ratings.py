"""Judges each move by how best play used it, and by what its user lost without it."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

Verdict = Literal["always", "never", "upgrade", "useful", "only", "untried"]
_NOTHING, _NOTHING_IF_ESTIMATED = 0.001, 0.05
"""A loss of score that is too small to count."""
_RARELY, _RARELY_IF_ESTIMATED, _MOSTLY, _OFTEN, _NEARLY_ALWAYS = 0.01, 0.03, 0.5, 0.7, 0.9
_DECIDES_FIGHTS = 0.25
"""Whoever lacks a move that is worth this much loses three fights in four."""
_MANY_VICTIMS, _SLIGHT = 3, 0.01


class MoveUse(NamedTuple):
    """How one move served one sheet in one duel. Its rivals are the other moves for the same part of a turn."""

    move: str
    sheet: str
    foe: str
    offered: float
    needed: float
    """How many times in a fight it is a choice, and is better than every other."""
    share: float
    """Its part of the times that it or a rival is played."""
    edge: float
    """Its part of the times that it or a rival is needed."""
    rivals: tuple[str, ...]
    """The most played first."""
    alike: str
    """The most played of those that are paid for from the same pools, if any is played."""
    plain: bool
    """Whether it comes before its rivals in the rulebook's usual tactic."""
    estimated: bool
    loss: float | None = None
    """The score that the sheet loses without it."""

    @property
    def idle(self) -> bool:
        nothing, rarely = (_NOTHING_IF_ESTIMATED, _RARELY_IF_ESTIMATED) if self.estimated else (_NOTHING, _RARELY)
        # Of two moves that are just alike, neither is needed, and the first is played.
        return (self.loss or 0) < nothing and self.needed < rarely * self.offered and self.share < _NEARLY_ALWAYS

    @property
    def rules(self) -> bool:
        """Whether it leaves its rivals no part, or little and decides the fight."""
        edge = _OFTEN if (self.loss or 0) >= _DECIDES_FIGHTS else _NEARLY_ALWAYS
        return bool(self.rivals) and self.share >= _MOSTLY and self.edge >= edge


class Rating(NamedTuple):
    verdict: Verdict
    uses: tuple[MoveUse, ...]
    """The one in which it matters most comes first."""
    crowds_out: tuple[str, ...] = ()
    """The moves that are never worth playing because of it."""
    leader: str = ""
    """Which of the top fighters leads if nobody has it."""

    @property
    def estimated(self) -> bool:
        return any(use.estimated for use in self.uses)

    @property
    def beaten_by(self) -> str:
        return _beaten_by(self.uses)

    @property
    def slight(self) -> bool:
        """Whether nobody was seen to gain much from it."""
        return all(use.idle or (use.loss is not None and use.loss < _SLIGHT) for use in self.uses)


def _beaten_by(uses: Sequence[MoveUse]) -> str:
    """The rival that is most often played in a move's place."""
    firsts = [use.alike for use in uses if use.alike] or [use.rivals[0] for use in uses if use.rivals]
    return max(firsts, key=firsts.count, default="")


def _is_dead(uses: Sequence[MoveUse]) -> bool:
    return bool(uses) and all(use.idle for use in uses)


def _rating(own: list[MoveUse], dead: dict[str, list[MoveUse]], free: bool) -> Rating:
    uses = tuple(sorted(own, key=lambda use: (use.idle, -round(use.loss or 0, 9), not use.rivals, -use.share)))
    contested, ruled = [use for use in own if use.rivals], [use for use in own if use.rules]
    if not own:
        return Rating("untried", ())
    if not (contested or free):
        return Rating("only", uses)
    if _is_dead(own):
        return Rating("never", uses)
    if free or not ruled or len(ruled) < len(contested) / 2:
        return Rating("useful", uses)
    move = own[0].move
    victims = tuple(name for name, theirs in dead.items() if _beaten_by(theirs) == move)
    decides = all((use.loss or 0) >= _DECIDES_FIGHTS for use in contested if use.loss is not None)
    # Where a plain move beats an odd one, the odd one is at fault.
    if all(use.plain for use in ruled) and len(victims) < _MANY_VICTIMS:
        return Rating("useful", uses)
    if victims or (decides and any(use.loss for use in contested)):
        return Rating("always", uses, victims)
    return Rating("upgrade", uses)


def rate(moves: Iterable[str], free: Iterable[str], uses: Sequence[MoveUse]) -> dict[str, Rating]:
    """Rates each move. One that some sheet needs is no fault, however many others have outgrown it."""
    by_move, free = {str(move): [use for use in uses if use.move == move] for move in moves}, set(free)
    dead = {move: own for move, own in by_move.items() if _is_dead(own)}
    return {move: _rating(own, dead, move in free) for move, own in by_move.items()}
