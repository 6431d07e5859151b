"""Chooses the duels that rate each move, and puts their results together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from statistics import fmean
from typing import Any, TypeAlias

from tussle.campaign import Game, State
from tussle.language import as_whole
from tussle.odds.balance.builds import spaced
from tussle.odds.balance.duels import DuelSimulator, Written
from tussle.odds.balance.holders import holder_of
from tussle.odds.balance.moves import scores_without, second_chances, unwanted_by, uses_in
from tussle.odds.balance.pool import Experiment
from tussle.odds.balance.ratings import MoveUse, Rating, rate
from tussle.odds.balance.result import Study
from tussle.rulebook import Sheet, read_sheet

Stage: TypeAlias = Callable[[str, Sequence[Experiment]], list[Any]]
"""Runs the experiments of one named stage of a study."""
_MOST_VARIED, _LEADERS = 5, 3


def _number(sheet: Sheet, stat: str) -> int:
    return as_whole(sheet.values[stat])


def _tops(study: Study) -> dict[str, Sheet]:
    """The fighter with the most of each stat."""
    ranked = [study.sheets[one] for one in study.ranking]
    numbers = [stat for stat in study.worth if all(isinstance(one.values[stat], int) for one in ranked)]
    return {stat: max(ranked, key=lambda one: _number(one, stat)) for stat in numbers[:_MOST_VARIED]}


def _lopsided(game: Game, study: Study) -> Iterator[Written]:
    """Sheets with much of one stat and little of the others, since a move may only pay for those."""
    tops = {stat: sheet for stat, sheet in _tops(study).items() if stat not in game.rulebook.pools}
    for stat, sheet in tops.items():
        state = State(sheet.as_written())
        for other in (other for other in tops if other != stat):
            least = min(_number(one, other) for one in study.sheets)
            state = game.raised(state, other, least // 2 - _number(sheet, other))[0]
        yield game.raised(state, stat, _number(sheet, stat) // 2 + 2)[0].sheet


class MoveStudy:
    def __init__(self, simulator: DuelSimulator, study: Study, run: Stage, work: float, duel_work: float) -> None:
        self._simulator, self._study, self._run = simulator, study, run
        self._work, self._duel_work = work, duel_work
        self._game, self._moves = simulator.game, [str(name) for name in simulator.rulebook.moves]
        varied = dict.fromkeys([study.sheets[study.ranking[0]], *_tops(study).values()])
        self._varied = [one.as_written() for one in varied]
        self._exact = fmean(duel.samples > 0 for duel in study.duels.values()) < 0.5
        self._made_up: list[Written] = []
        self._uses: list[MoveUse] = []

    def _holder(self, like: Written, move: str, *, least: bool) -> Written | None:
        """A sheet that has the move. It is made up, unless one that is just like it is known."""
        if (sheet := holder_of(self._game, like, move, least=least)) is None:
            return None
        values = read_sheet(self._game.rulebook, self._game.options, sheet | {"name": "Test"}).as_written()
        known = [*(one.as_written() for one in self._study.sheets), *self._made_up]
        if same := next((one for one in known if {**one, "name": ""} == values | {"name": ""}), None):
            return same
        fields = (f"{key} {value}" for key, value in values.items() if key != "name" and value not in ([], False))
        # This name shows only if a rule fails for the sheet.
        self._made_up.append(values | {"name": f"a made-up sheet with {', '.join(fields)}"})
        return self._made_up[-1]

    def _holders(self, likes: Sequence[Written], move: str) -> list[Written]:
        return [sheet for like in likes if (sheet := self._holder(like, move, least=False))]

    def _ratings(self) -> dict[str, Rating]:
        return rate(self._game.rulebook, self._uses)

    def _is_forced(self, move: str) -> bool:
        """Whether it is a defence that was never a choice, and so the only one."""
        return self._game.rulebook.moves[move].timing == "answer" and all(use.move != move for use in self._uses)

    def _first_look(self) -> tuple[list[Written], dict[str, Written]]:
        """Has the least sheet with each move meet its twin, and the most varied fighters too."""
        ranking, removed = self._study.ranking, dict[object, list[str]]()
        like = self._study.sheets[ranking[len(ranking) // 2]].as_written()
        least = {move: sheet for move in self._moves if (sheet := self._holder(like, move, least=True))}
        sheets = {one["name"]: one for one in (*least.values(), *(self._varied if self._exact else ()))}
        for move, sheet in least.items():
            removed.setdefault(sheet["name"], []).append(move)
        look = partial(uses_in, self._simulator, work=self._work / max(1, len(sheets)))
        experiments = [
            Experiment(str(name), partial(look, one, one, removed.get(name, ()))) for name, one in sheets.items()
        ]
        self._uses += (use for found in self._run("moves", experiments) for use in found)
        return list(sheets.values()), least

    def _second_look(self, foes: Sequence[Written], least: dict[str, Written]) -> None:
        """A move may be of use only to another build or against some foe, or be the answer only for one build."""
        ratings = self._ratings()
        doubted = [move for move, one in ratings.items() if one.verdict != "only" and one.slight]
        doubted = [move for move in doubted if move in least and not self._is_forced(move)]
        experiments, tried = [], {(use.sheet, use.foe) for use in self._uses}
        lopsided = [*_lopsided(self._game, self._study)]
        for move in (move for move, one in ratings.items() if one.verdict == "always"):
            work = partial(unwanted_by, self._simulator, move, self._holders(lopsided, move))
            experiments.append(Experiment(f"a fighter with {move}", work))
        for move in doubted:
            holders = self._holders([*lopsided, self._varied[0]], move)
            pairs = [*((one, one) for one in holders), *((least[move], foe) for foe in foes)]
            duels = {names: pair for pair in pairs if (names := (pair[0]["name"], pair[1]["name"])) not in tried}
            work = partial(second_chances, self._simulator, move, list(duels.values()), self._work / len(doubted))
            experiments.append(Experiment(f"a fighter with {move}", work))
        self._uses += (use for found in self._run("doubts", experiments) for use in found)

    def _with_leaders(self, ratings: dict[str, Rating]) -> dict[str, Rating]:
        """Has the top fighters meet as many of the others as the work allows, with each move taken from everyone."""
        study, top = self._study, self._study.ranking[:_LEADERS]
        sheets, studied = [one.as_written() for one in study.sheets], {one.name for one in study.sheets}
        moves = [name for name, one in ratings.items() if any(use.loss and use.sheet in studied for use in one.uses)]
        # To solve a duel again without a move takes about a third of the work.
        foes = spaced(study.ranking, int(self._work / (self._duel_work * 2 * len(top) * (1 + len(moves) / 3))))
        worth_it = moves and self._exact and len(foes) >= min(_LEADERS, len(sheets))
        pairs = [(one, foe) for one in top for foe in foes if foe != one and worth_it]
        work = partial(scores_without, self._simulator, moves=moves)
        experiments = [
            Experiment(study.sheets[one].name, partial(work, sheets[one], sheets[foe])) for one, foe in pairs
        ]
        found = dict(zip(pairs, self._run("leaders", experiments), strict=True))
        for place, move in enumerate(moves if found and all(found.values()) else ()):
            shifts = {pair: scores[place] - study.score(*pair) for pair, scores in found.items()}
            means = {one: fmean(by for pair, by in shifts.items() if pair[0] == one) for one in top}
            new = {one: round(study.scores[one] + mean, 9) for one, mean in means.items()}
            leader = max(top, key=new.__getitem__)
            ratings[move] = ratings[move]._replace(leader=study.sheets[leader].name)
        return ratings

    def _named(self) -> tuple[Sheet, ...]:
        """Numbers the made-up sheets that were used."""
        used, taken = (
            {name for use in self._uses for name in (use.sheet, use.foe)},
            {one.name for one in self._study.sheets},
        )
        free = (name for number in count(1) if (name := f"Test sheet {number}") not in taken)
        sheets = {one["name"]: {**one, "name": next(free)} for one in self._made_up if one["name"] in used}
        names = {old: str(one["name"]) for old, one in sheets.items()}
        self._uses = [
            use._replace(sheet=names.get(use.sheet, use.sheet), foe=names.get(use.foe, use.foe)) for use in self._uses
        ]
        return tuple(read_sheet(self._game.rulebook, self._game.options, one) for one in sheets.values())

    def carry_out(self) -> Study:
        foes, least = self._first_look()
        self._second_look(foes, least)
        made_up = self._named()
        ratings = self._with_leaders(self._ratings())
        ratings |= dict.fromkeys(filter(self._is_forced, least), Rating("only", ()))
        return replace(self._study, moves=ratings, made_up=made_up)
