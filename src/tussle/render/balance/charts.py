"""The charts of a balance report, as numbers and labels."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tussle.odds.balance.ratings import Rating
from tussle.odds.balance.result import Balance, Study
from tussle.render.odds import percent
from tussle.rulebook import Rulebook, Sheet, as_written

_MOST_IN_THE_MATRIX, _SELDOM = 40, 0.01
_SHADES = (0.15, 0.3, 0.45, 0.55, 0.7, 0.85)
_LENGTHS = (3, 5, 10, 20, 50, 100)
_VERDICTS = {
    "always": "Always the answer.",
    "never": "Never worth playing.",
    "upgrade": "A step up from other moves.",
    "useful": "Worth playing.",
    "only": "The only move of its kind.",
    "untried": "No duel gave a chance to play it.",
}


class Bar(NamedTuple):
    """`start` and `end` are shares of the row's width. A bar that runs backwards is red."""

    label: str
    text: str
    start: float
    end: float
    note: str = ""
    warns: bool = False
    source: str = ""
    """Where its figure comes from. It names sheets that only the page lists, so a picture leaves it out."""


class Chart(NamedTuple):
    name: str
    """Of its picture's file."""
    title: str
    hint: str
    bars: Sequence[Bar]
    half: bool = False
    """Whether a line marks the middle."""


class Cell(NamedTuple):
    text: str
    shade: int
    title: str


class Row(NamedTuple):
    rank: int
    name: str
    cells: list[Cell | None]


class Matrix(NamedTuple):
    name: str
    title: str
    hint: str
    rows: list[Row]


def _points(difference: float) -> str:
    """A difference between two chances, in percentage points."""
    return f"{100 * difference:+.1f}".replace("-0.0", "+0.0").replace("-", "−")


def signed_bars(rows: Sequence[tuple[str, float, str]]) -> list[Bar]:
    """Bars to either side of zero, the highest first."""
    values = [0, *(value for _, value, _ in rows)]
    low, span = min(values), max(max(values) - min(values), 1e-6)
    ranked = sorted(rows, key=lambda row: -row[1])
    return [Bar(label, _points(value), -low / span, (value - low) / span, note) for label, value, note in ranked]


def sheet_in_full(rulebook: Rulebook, sheet: Sheet) -> str:
    """Its fields, but for those that are empty or as usual."""
    said = []
    for name, field in rulebook.sheet.items():
        value, label = as_written(sheet.values[name]), rulebook.label(name)
        if (field.required and value != []) or (
            value not in (None, [], field.default) and name not in sheet.worked_out
        ):
            listed = ", ".join(map(str, value)) if isinstance(value, list) else "no" if value is False else value
            said.append(label if value is True else f"{label}\u00a0{listed}")
    return " · ".join(said)


def _estimate(text: str, estimated: object) -> str:
    return f"about {text}" if estimated else text


def _ranking(balance: Balance, study: Study) -> list[Bar]:
    bars = []
    for rank, one in enumerate(study.ranking, 1):
        sheet, score = study.sheets[one], study.scores[one]
        plays = (
            f"plays {', '.join(sheet.tactic)} when it can" if sheet.tactic and not balance.question.play.best else ""
        )
        note = " · ".join(filter(None, (sheet_in_full(balance.rulebook, sheet), plays)))
        estimated = any(study.duels[one, other].samples for other in study.others(one))
        bars.append(Bar(f"{rank}. {sheet.name}", _estimate(percent(score), estimated), 0, score, note))
    return bars


def _worth(rulebook: Rulebook, study: Study) -> list[Bar]:
    rows = []
    for stat, one in study.worth.items():
        spread = f"From {_points(one.least)} to {_points(one.most)}, by fighter. " if one.least != one.most else ""
        note = f"{spread}A second point adds {_points(one.second)}."
        rows.append((rulebook.label(stat), one.mean, f"An estimate. {note}" if one.sampled else note))
    return signed_bars(rows)


def _move(study: Study, name: str, rating: Rating) -> Bar:
    use, source = next(iter(rating.uses), None), ""
    notes = ["Seldom worth playing." if rating.verdict == "useful" and rating.slight else _VERDICTS[rating.verdict]]
    if use and rating.verdict not in ("never", "only"):
        source = f"Measured on “{use.sheet}”{'' if use.foe == use.sheet else f' against “{use.foe}”'}."
        if use.rivals and use.share >= _SELDOM:
            notes.append(f"It is picked {use.share:.0%} of the time.")
        elif use.loss is None and not use.rivals:
            notes.append("Some fighters have nothing else.")
    if rating.leader not in ("", study.sheets[study.ranking[0]].name):
        notes.append(f"If nobody had it, “{rating.leader}” would take the lead.")
    loss = None if use is None else use.loss
    text = "" if loss is None else f"about {100 * loss:.0f}" if rating.estimated else f"{100 * loss:.1f}"
    return Bar(name, text, 0, min(1, 2 * (loss or 0)), " ".join(notes), rating.verdict in ("always", "never"), source)


def _gains(before: Study, after: Study) -> list[Bar]:
    scores = zip((sheet.name for sheet in before.sheets), before.scores, after.scores, strict=True)
    return signed_bars([(name, new - old, f"{percent(old)} before, {percent(new)} after") for name, old, new in scores])


def _lengths(study: Study) -> list[Bar]:
    between = (f"{low} to {high} rounds" for low, high in pairwise(_LENGTHS))
    labels = [f"Under {_LENGTHS[0]} rounds", *between, f"{_LENGTHS[-1]} rounds or more", "Never ends"]
    counts = Counter(
        len(labels) - 1 if duel.rounds is None or duel.endless > 0.5 else bisect(_LENGTHS, duel.rounds)
        for duel in study.duels.values()
    )
    return [Bar(labels[n], f"{count:,}", 0, count / max(counts.values())) for n, count in sorted(counts.items())]


def _cell(study: Study, one: int, other: int) -> Cell:
    score, stuck = study.score(one, other), min(study.duels[one, other].endless, study.duels[other, one].endless) > 0.5
    title = f"{study.sheets[one].name} against {study.sheets[other].name}: {'no end' if stuck else percent(score)}"
    return Cell("–" if stuck else f"{100 * score:.0f}", bisect(_SHADES, score), title)


def matrix(balance: Balance, study: Study, most: int = _MOST_IN_THE_MATRIX) -> Matrix:
    """Each fighter's scores against the others. Of a large roster, only the best and the worst are shown."""
    ranked, half = list(enumerate(study.ranking, 1)), most // 2
    hint = "Each row's score in percent, against the fighter with the column's number."
    if len(ranked) > most:
        ranked = ranked[:half] + ranked[-half:]
        hint += f" These are the {half} best and the {half} worst."
    rows = [
        Row(rank, study.sheets[one].name, [None if one == other else _cell(study, one, other) for _, other in ranked])
        for rank, one in ranked
    ]
    if any(cell and cell.text == "–" for row in rows for cell in row.cells):
        hint += " A dash marks a fight that never ends."
    return Matrix(_named("matchups", balance, study), "Every matchup", hint, rows)


def _named(name: str, balance: Balance, study: Study) -> str:
    return f"{name}-after.png" if study is balance.after else f"{name}.png"


def charts(balance: Balance, study: Study) -> list[Chart]:
    moves = sorted(
        (_move(study, *one) for one in study.moves.items()), key=lambda bar: (not bar.text, -round(bar.end, 9))
    )
    worth = _worth(balance.rulebook, study)
    found = [
        Chart(
            "moves",
            "What each move is worth",
            "Points of score lost without it, against a twin who keeps it. The most is 50.",
            moves,
        ),
        Chart(
            "fighters",
            "Who wins most",
            "Score against all the others. The line is 50%.",
            _ranking(balance, study),
            True,
        ),
        Chart("stats", "What a point is worth", "Points of score that one more adds, against a twin.", worth),
        Chart("lengths", "How long fights take", "How many pairings last so long, on average.", _lengths(study)),
    ]
    return [one._replace(name=_named(one.name, balance, study)) for one in found if one.bars]


def gains(balance: Balance, after: Study) -> Chart:
    return Chart("gains.png", "Who gains", "The change in each fighter's score.", _gains(balance.before, after))
