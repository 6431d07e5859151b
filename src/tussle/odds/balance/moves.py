"""The experiments that rate moves: how best play uses each, and how a fighter does without it."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from tussle.engine import open_fight, usual_moves
from tussle.errors import TussleError
from tussle.language import seeded_dice
from tussle.odds.balance.duels import DuelSimulator, Written
from tussle.odds.balance.ratings import MoveUse, Rating, is_limited
from tussle.odds.best.solution import Solution, Use
from tussle.odds.budget import TooBigError
from tussle.odds.search.estimate import Estimator
from tussle.odds.start import Start
from tussle.rulebook import Move

_PLAYED = 0.1


class _Meeting:
    """One duel, to be solved several times without different moves. An estimate takes over past the limit of work."""

    def __init__(self, simulator: DuelSimulator, fighter: Written, foe: Written) -> None:
        self._simulator, self._effort = simulator, simulator.effort
        self.start = Start.before_opening(*simulator.set_up(fighter, foe), simulator.play)
        self._budget = self._effort.budget()
        self._solution: Solution | None = Solution(self._budget)

    @property
    def estimated(self) -> bool:
        return self._solution is None

    @property
    def spent(self) -> float:
        return self._budget.spent

    def uses(self) -> list[dict[str, Use]]:
        if self._solution:
            with suppress(TooBigError):
                return self._solution.uses(self.start)
        self._solution = None
        self._effort.count_a_sample()
        return Estimator(self._effort).uses(self.start)

    def score(self, *without: tuple[int, str]) -> float:
        """The challenger's. Raises `TooBigError` sooner than have an estimate compared with an exact figure."""
        start = replace(self.start, play=replace(self.start.play, without=frozenset(without)))
        self._budget.units = self._budget.spent + self._effort.work
        odds = self._solution.odds(start, charted=False) if self._solution else Estimator(self._effort).odds(start)
        return self._simulator.as_duel(odds).score

    def loss(self, move: str, *, twins: bool) -> float:
        """What the challenger loses without the move. Of twins, each does without it once."""
        return ((self.score((1, move)) if twins else self.score()) - self.score((0, move))) / (2 if twins else 1)


def _is_last_resort(move: Move, rivals: Sequence[Move]) -> bool:
    """Whether it is the defence that is left when the others run out. Such times are no choice, and are not counted."""
    return move.timing == "answer" and not is_limited(move) and all(map(is_limited, rivals))


def _use(move: Move, counts: Mapping[str, Use], rivals: list[Move], order: list[str]) -> MoveUse:
    rivals = sorted(rivals, key=lambda one: -round(counts[one.name].played, 9))
    own, names = counts[move.name], [str(one.name) for one in rivals]
    alike = (str(one.name) for one in rivals if one.costs.keys() == move.costs.keys() and counts[one.name].needed)
    _, played, needed = map(sum, zip(own, *(counts[name] for name in names), strict=True))
    share = own.played / played if played else 0
    return MoveUse(
        move=str(move.name),
        sheet="",
        foe="",
        offered=own.offered,
        needed=own.offered if _is_last_resort(move, rivals) else own.needed,
        share=share,
        edge=own.needed / needed if needed else share,
        rivals=tuple(names),
        alike=next(alike, ""),
        plain=all(order.index(move.name) < order.index(name) for name in names),
        estimated=False,
    )


def uses_in(
    simulator: DuelSimulator, fighter: Written, foe: Written, removed: Collection[str], work: float = 0
) -> list[MoveUse]:
    """How the fighter uses each of its moves. Those `removed` are each taken away too, and others for so much work."""
    moves, meeting = simulator.rulebook.moves, _Meeting(simulator, fighter, foe)
    both, start = meeting.uses(), meeting.start
    counts: dict[str, Use] = {}
    for own in both if foe is fighter else both[:1]:
        for name in (name for name in own if name in moves and own[name].offered):
            counts[name] = Use(*map(sum, zip(counts.get(name, Use()), own[name], strict=True)))
    order, found = [*map(str, moves)], []
    with suppress(TussleError):
        order[:0] = usual_moves(open_fight(start.fight.setup, start.entering, seeded_dice(0)).fight, 0)
    for move in (move for move in moves.values() if move.name in counts):
        rivals = [moves[name] for name in counts if name != move.name and moves[name].timing == move.timing]
        use = _use(move, counts, [] if move.timing == "free" else rivals, order)
        use = use._replace(sheet=str(fighter["name"]), foe=str(foe["name"]), estimated=meeting.estimated)
        # Where one weak blow can always be spared, a move is never needed, and yet the fight is lost without it.
        is_puzzling = use.idle and use.share > _PLAYED
        is_removed = move.name in removed or is_puzzling or (meeting.spent < work and not meeting.estimated)
        if is_removed and (use.rivals or move.timing == "free") and not _is_last_resort(move, rivals):
            with suppress(TooBigError):
                use = use._replace(loss=max(0, meeting.loss(use.move, twins=foe is fighter)))
        found.append(use)
    return found


def second_chances(
    simulator: DuelSimulator, move: str, duels: Sequence[tuple[Written, Written]], work: float
) -> list[MoveUse]:
    """Tries a move that seems useless in more duels, until it matters in one or the work is spent."""
    found: list[MoveUse] = []
    simulator.effort.take_count()
    for fighter, foe in duels:
        uses = [use for use in uses_in(simulator, fighter, foe, ()) if use.move == move]
        if not all(use.idle for use in uses):
            uses = [use for use in uses_in(simulator, fighter, foe, [move]) if use.move == move]
        found += uses
        if (work := work - simulator.effort.take_count()) <= 0 or not Rating("useful", tuple(uses)).slight:
            break
    return found


def unwanted_by(simulator: DuelSimulator, move: str, fighters: Sequence[Written]) -> list[MoveUse]:
    """Tries a move that seems always the answer on more sheets, and gives the first use that shows it is not."""
    uses = (use for one in fighters for use in uses_in(simulator, one, one, ()))
    return [*islice((use for use in uses if use.move == move and use.rivals and use.idle), 1)]


def scores_without(simulator: DuelSimulator, fighter: Written, foe: Written, moves: Sequence[str]) -> list[float]:
    """The fighter's score if neither may make each of the moves, where each challenges once. Empty if it is too big."""
    first, second = _Meeting(simulator, fighter, foe), _Meeting(simulator, foe, fighter)
    with suppress(TooBigError):
        return [(first.score((0, move), (1, move)) + 1 - second.score((0, move), (1, move))) / 2 for move in moves]
    return []
