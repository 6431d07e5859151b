"""A study of all builds as charts, a page and tables. Only the tables grow with the number of builds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from tussle.importers import as_csv
from tussle.odds.builds.result import AllBuilds, BuildStudy
from tussle.render.balance import builds
from tussle.render.balance.builds import PLACES, both_ends, by_choice, by_points, differences, findings, shifts_between
from tussle.render.balance.charts import Bar, Chart, signed_bars
from tussle.render.balance.findings import change_in_words, rules_named
from tussle.render.balance.page import JINJA
from tussle.render.balance.pictures import png_of
from tussle.render.odds import percent
from tussle.rulebook import as_written
from tussle.text import capital, counted

_BEST, _WORST, _BANDS, _MOST_PICKS = 10, 5, 6, 20


def _average(label: str, scores: Sequence[float]) -> Bar:
    note = f"{counted(len(scores), 'build')}, from {percent(min(scores))} to {percent(max(scores))}"
    return Bar(capital(label), percent(fmean(scores)), 0, fmean(scores), note if scores[1:] else "1 build")


def _bands(scores: dict[int, list[float]]) -> Iterator[Bar]:
    points, size = list(scores), -(-len(scores) // _BANDS)
    for band in (points[start : start + size] for start in range(0, len(points), size)):
        label = f"{band[0]} to {band[-1]} points" if band[1:] else counted(band[0], "point")
        yield _average(label, [score for one in band for score in scores[one]])


def charts(found: AllBuilds, study: BuildStudy) -> Iterator[Chart]:
    rulebook, when = found.rulebook, "-after" if study is found.after else ""
    bars = [
        Bar(
            f"{rank}. {one.build.name}",
            percent(one.score),
            0,
            one.score,
            f"Beats {one.beats:,}, loses to {one.loses_to:,}",
        )
        for rank, one in enumerate(study.standings, 1)
    ]
    hint = "Each build's score against all others. The line is 50%."
    if len(bars) > _BEST + _WORST:
        yield Chart(f"best{when}.png", "The best builds", hint, bars[:_BEST], half=True)
        yield Chart(
            f"worst{when}.png", "The worst builds", "fighters.csv lists every build.", bars[-_WORST:], half=True
        )
        tenths = Counter(min(9, int(round(10 * one.score, PLACES))) for one in study.standings)
        most = max(tenths.values())
        bars = [Bar(f"{10 * n}% to {10 * n + 10}%", f"{tenths[n]:,}", 0, tenths[n] / most) for n in range(9, -1, -1)]
        yield Chart(f"scores{when}.png", "How even the builds are", "How many builds have each score.", bars)
    else:
        yield Chart(f"best{when}.png", "Who wins most", hint, bars, half=True)
    for number, (name, picks) in enumerate(by_choice(rulebook, study).items(), 1):
        bars, title = (
            [_average(*pick) for pick in both_ends(list(picks.items()), _MOST_PICKS)],
            capital(rulebook.label(name)),
        )
        yield Chart(f"choice-{number}{when}.png", title, "The average score with each choice.", bars, half=True)
    for number, (stat, scores) in enumerate(by_points(study).items(), 1):
        title, hint = f"Points in {rulebook.label(stat)}", "The average score. More points here mean fewer elsewhere."
        yield Chart(f"stat-{number}{when}.png", title, hint, list(_bands(scores)), half=True)


def gains(before: BuildStudy, after: BuildStudy) -> Chart:
    shifts = both_ends(shifts_between(before, after), _BEST)
    bars = signed_bars([(name, new - old, f"{percent(old)} before, {percent(new)} after") for name, old, new in shifts])
    return Chart("gains.png", "Who gains", "The builds whose scores rise and fall most.", bars)


def pictures(found: AllBuilds) -> Iterator[tuple[str, bytes]]:
    for study in filter(None, (found.before, found.after)):
        changed = f", changing {change_in_words(found, study)}" if study is found.after else ""
        for chart in (*charts(found, study), *([gains(found.before, study)] if changed else ())):
            yield chart.name, png_of(chart, f"{rules_named(found)}{changed}. {builds.subject(found)} Made with Tussle.")


def _rendered(template: str, found: AllBuilds, links: bool) -> str:
    shown = {"balance": found, "builds": builds, "charts_of": charts, "gains": gains, "links": links}
    return JINJA.get_template(f"templates/{template}.html").render(shown)


def report_part(found: AllBuilds) -> str:
    """The report alone, for a page that has report.css and the pictures beside it."""
    return _rendered("builds", found, links=True)


def report_page(found: AllBuilds) -> str:
    return _rendered("builds_page", found, links=False)


def csv_files(found: AllBuilds) -> dict[str, bytes]:
    first = found.before.standings[0].build
    fields = (*first.chosen, *first.spent)
    rows: list[Sequence[Any]] = [
        ("rank", "name", "score", "tactic", "options", "beats", "loses_to", *(f"sheet.{name}" for name in fields))
    ]
    for when, study in (("before", found.before), ("after", found.after)):
        for rank, (build, score, beats, loses_to, *_) in enumerate(study.standings if study else (), 1):
            sheet = (build.sheet.get(name, "") for name in fields)
            rows.append((rank, build.name, round(score, PLACES), "", when, beats, loses_to, *sheet))
    return {"fighters.csv": as_csv(rows)}


def _study_data(found: AllBuilds, study: BuildStudy) -> dict[str, Any]:
    ranked = enumerate(study.standings, 1)
    return {
        "options": {name: as_written(value) for name, value in study.options.items()},
        "findings": [finding._asdict() for finding in findings(found, study)],
        "challenger": study.challenger,
        "pairings": study.pairings,
        "stalemates": study.stalemates.pairings,
        "fighters": [{"rank": rank, "name": one.build.name, "score": one.score, "tactic": []} for rank, one in ranked],
        "sheets": [{"name": one.build.name, **one.build.sheet} for one in study.standings],
    }


def builds_data(found: AllBuilds) -> dict[str, Any]:
    claims = "usual" if found.question.play.claims else "none"
    data = {"source": "all builds", "play": "tactic", "claims": claims, **_study_data(found, found.before)}
    if after := found.after:
        changes = [finding._asdict() for finding in differences(found.before, after)]
        return data | {"after": _study_data(found, after), "changes": changes}
    return data
