"""Judges each move by how best play used it, and by what its user lost without it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from tussle.rulebook import Move, Rulebook

Verdict = Literal["always", "never", "upgrade", "useful", "only", "untried"]
_NOTHING, _NOTHING_IF_ESTIMATED = 0.001, 0.05
"""A loss of score that is too small to count."""
_RARELY, _RARELY_IF_ESTIMATED, _MOSTLY, _OFTEN, _NEARLY_ALWAYS = 0.01, 0.03, 0.5, 0.7, 0.9
_DECIDES_FIGHTS = 0.25
"""Whoever lacks a move that is worth this much loses three fights in four."""
_DOUBT = 0.1
"""What is taken off an estimated loss before it counts against a move."""
_MANY, _ESTIMATES_TO_BE_SURE, _SLIGHT = 3, 3, 0.01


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
        return (self.loss or 0) < nothing and self.needed < rarely * self.offered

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
        """Whether the duel that decides its verdict is an estimate. For a useless move, they all do."""
        return any(use.estimated for use in self.uses[: None if self.verdict == "never" else 1])

    @property
    def beaten_by(self) -> str:
        return _beaten_by(self.uses)

    @property
    def slight(self) -> bool:
        """Whether nobody was seen to gain much from it."""
        return all(use.idle or (not use.estimated and use.loss is not None and use.loss < _SLIGHT) for use in self.uses)


def _beaten_by(uses: Sequence[MoveUse]) -> str:
    """The rival that is most often played in a move's place."""
    firsts = [use.alike for use in uses if use.alike] or [use.rivals[0] for use in uses if use.rivals]
    return max(firsts, key=firsts.count, default="")


def is_limited(move: Move) -> bool:
    return bool(move.costs or move.cooldown or move.uses)


def _is_dead(uses: Sequence[MoveUse]) -> bool:
    # Of two moves that are just alike, neither is needed, and the first is played.
    is_first_of_two = any(use.share >= _NEARLY_ALWAYS for use in uses) and not any(use.alike for use in uses)
    is_sure = len(uses) >= _ESTIMATES_TO_BE_SURE or not all(use.estimated for use in uses)
    return is_sure and all(use.idle for use in uses) and not is_first_of_two


def _victims(own: Sequence[MoveUse], dead: Mapping[str, Sequence[MoveUse]], order: list[str]) -> tuple[str, ...]:
    """The useless moves for which this one is to blame. Of two, the one that was added later is the odd one out."""
    move, rivals = own[0].move, {name for use in own for name in use.rivals}
    beaten = [name for name, theirs in dead.items() if _beaten_by(theirs) == move]
    is_plain = all(use.plain for use in own if use.rules)
    older = [name for name in beaten if order.index(name) < order.index(move) or all(one.plain for one in dead[name])]
    return tuple(beaten) if (older and not is_plain) or len(beaten) >= max(_MANY, _OFTEN * len(rivals)) else ()


def _importance(use: MoveUse) -> tuple[float, ...]:
    return (
        not use.idle or (use.estimated and use.loss is not None),
        round(use.loss or 0, 9),
        use.loss is not None,
        round(use.share, 9),
    )


def is_earned(rulebook: Rulebook, move: str, uses: Sequence[MoveUse]) -> bool:
    """Whether some sheets lack it, and a new character cannot simply choose it."""
    if any(field.required and move in (rulebook.choices(field) or ()) for field in rulebook.sheet.values()):
        return False
    timing = rulebook.moves[move].timing
    return any(rulebook.moves[use.move].timing == timing and move not in (use.move, *use.rivals) for use in uses)


def _rating(rulebook: Rulebook, move: str, every: Sequence[MoveUse], dead: Mapping[str, Sequence[MoveUse]]) -> Rating:
    own, free = [use for use in every if use.move == move], rulebook.moves[move].timing == "free"
    uses = tuple(sorted(own, key=_importance, reverse=True))
    contested, ruled = [use for use in own if use.rivals], [use for use in own if use.rules]
    if not own:
        return Rating("untried", ())
    if not (contested or free):
        return Rating("only", uses)
    if move in dead:
        return Rating("never", uses)
    if ruled and (victims := _victims(own, dead, [*rulebook.moves])):
        return Rating("always", uses, victims)
    earned = is_earned(rulebook, move, every)
    suits_only_some = not earned and any(use.idle for use in contested)
    if suits_only_some or len(ruled) < len(contested) / 2 or all(use.plain for use in ruled):
        return Rating("useful", uses)
    losses = [use.loss - _DOUBT * use.estimated for use in contested if use.loss is not None]
    decides = min(losses, default=0) >= _DECIDES_FIGHTS and not earned
    # A defence that runs out only seems to be always picked, since the times without a choice are not counted.
    decides &= not (rulebook.moves[move].timing == "answer" and is_limited(rulebook.moves[move]))
    return Rating("always" if decides else "upgrade", uses)


def rate(rulebook: Rulebook, uses: Sequence[MoveUse]) -> dict[str, Rating]:
    """Rates each move. One that some sheet needs is no fault, however many others have outgrown it."""
    by_move = {str(move): [use for use in uses if use.move == move] for move in rulebook.moves}
    dead = {move: own for move, own in by_move.items() if _is_dead(own)}
    return {move: _rating(rulebook, move, uses, dead) for move in by_move}
