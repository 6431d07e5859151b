"""A balance study as spreadsheets, and as data for programs."""

from collections.abc import Iterator
from typing import Any

from tussle.importers import as_csv
from tussle.odds.balance.ratings import Rating
from tussle.odds.balance.result import Balance, Fault, Study
from tussle.render.balance.advice import Advice, advice_on
from tussle.render.balance.findings import differences, findings
from tussle.rulebook import as_written

_Row = dict[str, Any]
_PLACES = 9
_HEADINGS = {
    "matchups": ("challenger", "defender", "wins", "loses", "draws", "endless", "rounds", "method", "samples"),
    "fighters": ("rank", "name", "score", "tactic"),
    "stats": ("stat", "worth", "least", "most", "second", "method"),
    "moves": ("move", "verdict", "picked", "without", "sheet", "foe", "leader_without", "method"),
}


def _method(sampled: object) -> str:
    return "sampled" if sampled else "exact"


def _move(name: str, rating: Rating) -> tuple[Any, ...]:
    use, leader = next(iter(rating.uses), None), rating.leader or None
    without = None if use is None or use.loss is None else 0.5 - use.loss
    figures = (use.share, without, use.sheet, use.foe) if use else (None,) * 4
    return name, rating.verdict, *figures, leader, _method(rating.estimated)


def _rows(study: Study) -> dict[str, list[_Row]]:
    sheets = study.sheets
    rows: dict[str, Iterator[tuple[Any, ...]]] = {
        "matchups": (
            (sheets[one].name, sheets[other].name, *duel[:-2], _method(duel.samples), duel.samples or None)
            for (one, other), duel in study.duels.items()
        ),
        "fighters": (
            (rank, sheets[one].name, study.scores[one], list(sheets[one].tactic))
            for rank, one in enumerate(study.ranking, 1)
        ),
        "stats": ((stat, *worth[:-1], _method(worth.sampled)) for stat, worth in study.worth.items()),
        "moves": (_move(*one) for one in study.moves.items()),
    }
    return {name: [dict(zip(_HEADINGS[name], row, strict=True)) for row in found] for name, found in rows.items()}


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, _PLACES) + 0.0
    return ", ".join(value) if isinstance(value, list) else "" if value is None else value


def csv_files(balance: Balance) -> dict[str, bytes]:
    studies = {"before": _rows(balance.before)} | ({"after": _rows(balance.after)} if balance.after else {})
    return {
        f"{name}.csv": as_csv(
            [(*headings, "options")]
            + [(*map(_cell, row.values()), when) for when, tables in studies.items() for row in tables[name]]
        )
        for name, headings in _HEADINGS.items()
    }


def _fix(fault: Fault, words: Advice) -> dict[str, Any]:
    data: dict[str, Any] = {"problem": fault.problem, "subject": fault.subject, "text": " ".join(words[:3]).strip()}
    if not (fix := fault.fix):
        return data | {"tried": fault.tried, "change": None}
    change = {"path": list(fix.tweak.path), "old": fix.tweak.old, "new": fix.tweak.new}
    figures = {"before": fix.before, "after": fix.after, "enough": fix.enough, "method": _method(fix.estimated)}
    return data | {"tried": fault.tried, "change": change | figures}


def _study_data(balance: Balance, study: Study) -> dict[str, Any]:
    return {
        "options": {name: as_written(value) for name, value in study.options.items()},
        "findings": [finding._asdict() for finding in findings(balance, study)],
        "first_mover": study.first_mover,
        "challenger": study.challenger,
        "fixes": [_fix(fault, advice_on(balance, study, fault)) for fault in study.faults],
        "sheets": [sheet.as_written() for sheet in (*study.sheets, *study.made_up)],
        **_rows(study),
    }


def balance_data(balance: Balance) -> dict[str, Any]:
    play = balance.question.play
    assumed = {"play": "best" if play.best else "tactic", "claims": "usual" if play.claims else "none"}
    data = {"source": balance.source, **assumed, **_study_data(balance, balance.before)}
    if after := balance.after:
        changes = [finding._asdict() for finding in differences(balance.before, after)]
        return data | {"after": _study_data(balance, after), "changes": changes}
    return data
