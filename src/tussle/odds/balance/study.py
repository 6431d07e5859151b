"""Plans a balance study, has its experiments run, and puts their results together."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, permutations
from statistics import fmean
from typing import Any

from tussle import limits
from tussle.campaign import Game, State
from tussle.errors import Faults
from tussle.odds.balance.builds import spaced, usual_fighters
from tussle.odds.balance.duels import CountedEffort, DuelSimulator, Gain, Written
from tussle.odds.balance.faults import searches
from tussle.odds.balance.fixes import find_fix
from tussle.odds.balance.holders import with_few_moves
from tussle.odds.balance.move_study import MoveStudy, Stage
from tussle.odds.balance.pool import Experiment, Runner, runner
from tussle.odds.balance.question import Question, games_of
from tussle.odds.balance.result import Balance, Source, Study, Worth
from tussle.rulebook import Sheet, as_written, read_sheet

_STAGES = {"measure": 1, "pairings": 10, "moves": 3, "doubts": 2, "leaders": 1, "fixes": 5}
"""Roughly each one's part of the time."""
_MEASURED, _FEWEST, _FEW_TWINS, _DUELS_FOR_A_STAT, _MOVES_ADDED = 6, 4, 3, 3, 1
_MOST_SEARCHES, _SEARCHES_SHARING = 8, 3
_LEEWAY = 3
"""Under best play, a duel may take so many times its even share of a study's work."""
_TWINS = 40
"""Up to so many fighters meet their own twins, for what a point and the first move are worth."""


def _sheets(game: Game, fighters: Sequence[Written]) -> list[Sheet]:
    faults, sheets = Faults(), []
    for fighter in fighters:
        with faults.gather(str(fighter.get("name"))):
            sheets.append(read_sheet(game.rulebook, game.options, fighter))
    faults.raise_any()
    return sheets


def _worth(found: Sequence[Gain | None]) -> Worth | None:
    if not any(found):
        return None
    firsts, seconds, sampled = zip(*filter(None, found), strict=True)
    return Worth(fmean(firsts), min(firsts), max(firsts), fmean(seconds), any(sampled))


def _fighters(question: Question, game: Game) -> tuple[list[Written], Source]:
    if question.roster is not None:
        return list(question.roster), "roster"
    fighters, source = usual_fighters(game)
    if source == "made up" and question.play.best:
        # Long lists of moves would put best play out of exact reach.
        small = (with_few_moves(game.rulebook, one, _MOVES_ADDED) for one in fighters)
        fighters = [one if game.fits(State(one)) else whole for one, whole in zip(small, fighters, strict=True)]
    unlike = {str(one | {"name": ""}): one for one in reversed(fighters)}
    return [one for one in fighters if one in unlike.values()] if len(unlike) > 1 else [*fighters[:2]], source


class _Stages:
    """Runs a study's stages, and tells how far all its studies have come, in thousandths."""

    def __init__(self, studies: int, progress: Callable[[int, int], None]) -> None:
        self._progress, self._whole = progress, studies * sum(_STAGES.values())
        self._done = self._step = 0.0

    def finished_one(self) -> None:
        self._done += self._step
        self._progress(round(1000 * self._done / self._whole), 1000)

    def run(self, run: Runner, stage: str, experiments: Sequence[Experiment]) -> list[Any]:
        self._step = _STAGES[stage] / max(1, len(experiments))
        if not experiments:
            self.finished_one()
        return run(experiments)


class _StudyPlan:
    def __init__(self, question: Question, game: Game, everyone: Sequence[Written], source: Source, run: Stage) -> None:
        self._question, self._game, self._source, self._run = question, game, source, run
        self._stats = [name for name, one in game.rulebook.sheet.items() if one.type == "whole"]
        self._sheets = _sheets(game, spaced(everyone, question.most_fighters))
        self._twins, self._duel_work, self._out_of_reach = _TWINS, 1.0, False

    def _duels(self, fighters: int, twins: int) -> int:
        return fighters * (fighters - 1) + min(fighters, twins) * (2 + _DUELS_FOR_A_STAT * len(self._stats))

    def _simulator(self, duels: int = 1, *, estimating: bool = False) -> DuelSimulator:
        """One for so many duels, which share the study's work."""
        question, document, best = self._question, self._game.rulebook.document, self._question.play.best
        work = min(limits.BALANCE_WORK, question.work / duels * (_LEEWAY if best else 1))
        effort = CountedEffort(0 if estimating else work, work / (3 if best else 4), seed=question.seed, charted=False)
        options = {name: as_written(one) for name, one in self._game.options.items()}
        return DuelSimulator(
            document.text, document.name, options, question.rounds, question.turns, effort, question.play
        )

    def fit_to_the_work(self, *, keep_all: bool) -> list[Written]:
        """Measures a few duels of best play, and keeps as many fighters and twins as the work allows."""
        tried, simulator = spaced(self._sheets, _MEASURED) if self._question.play.best else [], self._simulator()
        experiments = [Experiment(one.name, partial(simulator.measured_duel, one.as_written())) for one in tried]
        if found := self._run("measure", experiments):
            self._out_of_reach = all(duel.samples for duel, _ in found)
            self._duel_work = simulator.effort.sample_work if self._out_of_reach else fmean(work for _, work in found)
            stage = limits.BALANCE_STAGE_WORK
            allowed = {"roster": self._question.work, "starting builds": stage, "made up": stage / 2}[self._source]
            sizes = range(len(self._sheets), _FEWEST, -1)
            fitting = (size for size in sizes if self._duel_work * self._duels(size, _FEW_TWINS) <= allowed)
            self._sheets = self._sheets if keep_all else spaced(self._sheets, next(fitting, _FEWEST))
            self._twins = max(1, min(_TWINS, int(min(allowed, stage) / 3 / self._duel_work / self._duels(1, 1))))
        return [one.as_written() for one in self._sheets]

    def _point(self, simulator: DuelSimulator, sheet: Sheet, stat: str) -> Experiment:
        work = partial(simulator.point_worth, sheet.as_written(), stat, sheet.values[stat])
        return Experiment(f"{sheet.name} with a point more or less of {self._game.rulebook.label(stat)}", work)

    def _pairings(self, twins: Sequence[Sheet]) -> Study:
        sheets, written = self._sheets, [sheet.as_written() for sheet in self._sheets]
        simulator = self._simulator(self._duels(len(sheets), len(twins)), estimating=self._out_of_reach)
        pairs = list(permutations(range(len(sheets)), 2))
        experiments = [Experiment(one.name, partial(simulator.first_mover, one.as_written())) for one in twins]
        experiments += (self._point(simulator, sheet, stat) for stat in self._stats for sheet in twins)
        experiments += (
            Experiment(
                f"{sheets[one].name} against {sheets[other].name}",
                partial(simulator.duel, written[one], written[other]),
            )
            for one, other in pairs
        )
        results = iter(self._run("pairings", experiments))
        first: list[Any] = [score for score in islice(results, len(twins)) if score is not None]
        worths = {stat: _worth(list(islice(results, len(twins)))) for stat in self._stats}
        # Optional numbers that change nothing, such as a rank, are no stats to a player.
        fields = self._game.rulebook.sheet
        worth = {
            s: one for s, one in worths.items() if one and (fields[s].required or max(-one.least, one.most) > 1e-9)
        }
        duels = dict(zip(pairs, results, strict=True))
        return Study(self._game.options, tuple(sheets), duels, worth, fmean(first) if first else None, len(twins))

    def _with_fixes(self, simulator: DuelSimulator, study: Study, twins: Sequence[Sheet]) -> Study:
        written, builds = [one.as_written() for one in twins], self._source == "starting builds"
        found = searches(self._game, study, written, builds=builds)
        searched, rest = found[:_MOST_SEARCHES], found[_MOST_SEARCHES:]
        work = limits.BALANCE_STAGE_WORK / max(_SEARCHES_SHARING, 1.5 * len(searched))
        faults = self._run(
            "fixes", [Experiment("a change", partial(find_fix, simulator, one, work)) for one in searched]
        )
        return replace(study, faults=(*faults, *(one.fault for one in rest)))

    def carry_out(self) -> Study:
        study = self._pairings(twins := spaced(self._sheets, self._twins))
        # Test sheets are smaller than a roster's, so they may be in exact reach where it is not.
        simulator = self._simulator(estimating=self._out_of_reach and self._source != "roster")
        if self._question.play.best:
            study = MoveStudy(simulator, study, self._run, limits.BALANCE_STAGE_WORK / 3, self._duel_work).carry_out()
        else:
            for stage in ("moves", "doubts", "leaders"):
                self._run(stage, [])
        return self._with_fixes(simulator, study, twins)


def balance(question: Question, cores: int, progress: Callable[[int, int], None]) -> Balance:
    games = games_of(question)
    (everyone, source), stages = _fighters(question, games[0]), _Stages(len(games), progress)
    fighters, studies = everyone, list[Study]()
    with runner(cores, stages.finished_one) as run:
        for game in games:
            # After a change, the same fighters are studied.
            plan = _StudyPlan(question, game, fighters, source, partial(stages.run, run))
            fighters = plan.fit_to_the_work(keep_all=bool(studies))
            studies.append(plan.carry_out())
    return Balance(question, source, len(everyone) - len(fighters), *studies)
