"""`tussle balance`"""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import typer

from tussle import limits
from tussle.cli.output import Format, print_json, say
from tussle.cli.piped import file_or_pipe
from tussle.cli.progress import Progress
from tussle.errors import InputError, in_file
from tussle.importers import read_fitting_sheets
from tussle.odds.balance.pool import all_cores
from tussle.odds.balance.question import Question, games_of
from tussle.odds.balance.study import balance
from tussle.odds.builds.listing import creation_of
from tussle.odds.builds.means import Means
from tussle.render.balance import builds, builds_report
from tussle.render.balance.advice import summary
from tussle.render.balance.page import report_page
from tussle.render.balance.pictures import pictures
from tussle.render.balance.tables import balance_data, csv_files
from tussle.render.markup import BBCODE, MESSAGE, Line
from tussle.rulebook import Rulebook, load_rulebook
from tussle.text import quoted

_REPORT = "report.html"
_PART_OF_A_REPORT = re.compile(
    r"(?:moves|fighters|stats|matchups)\.csv"
    r"|(?:moves|fighters|stats|matchups|lengths|gains|best|worst|scores|choice-\d+|stat-\d+)(?:-after)?\.png"
)
_START_OF_A_REPORT = re.compile(rb'<!doctype html>\s*<html lang="en">\s*<head>\s*<meta charset="utf-8">')


def settings_in(typed: Sequence[str], flag: str) -> dict[str, object]:
    for one in typed:
        if "=" not in one:
            raise InputError(f"{quoted(one)} has no value.", "Write it like name=value.", (flag,))
    return {name.strip(): value.strip() for name, _, value in (one.partition("=") for one in typed)}


def rulebook_named(name: str) -> Rulebook:
    if Path(name).suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx"):
        raise InputError("The game comes first, and then the roster.", f"Write it like: tussle balance GAME {name}")
    return load_rulebook(name)


def with_roster(question: Question, file: Path) -> Question:
    chosen = [game.options for game in games_of(question)]
    with in_file(str(file)):
        sheets, ignored, unfit = read_fitting_sheets(question.rulebook, chosen, file_or_pipe(file, limits.TABLE_BYTES))
    for note in ignored:
        typer.echo(MESSAGE.line((f"Ignored: {note}",)), err=True)
    return replace(question, roster=[sheet.as_written() for sheet in sheets], unfit=unfit)


def _make_room(folder: Path) -> None:
    """Makes the folder, and refuses one that holds anything but an earlier report."""
    folder.mkdir(parents=True, exist_ok=True)
    report = folder / _REPORT
    if os.listdir(folder) and not (report.is_file() and _START_OF_A_REPORT.match(report.read_bytes())):  # noqa: PTH208
        raise InputError("This folder holds other files, so it was left as it is.", "Choose a new one with --out.")


class _Report(NamedTuple):
    page: str
    post: Iterable[Line]
    files: dict[str, bytes]
    data: dict[str, object]
    lines: Iterable[Line]


def _of_fighters(question: Question, cores: int, progress: Progress) -> _Report:
    found = balance(question, cores, progress.share)
    files = csv_files(found) | dict(pictures(found))
    return _Report(report_page(found), summary(found, short=True), files, balance_data(found), summary(found))


def _of_all_builds(question: Question, cores: int, progress: Progress) -> _Report:
    from tussle.odds.builds.study import study_all_builds  # It loads SciPy, which takes longer than a small study.

    found = study_all_builds(question, Means(progress.stage, cores))
    files, lines = builds_report.csv_files(found) | dict(builds_report.pictures(found)), list(builds.summary(found))
    return _Report(builds_report.report_page(found), lines, files, builds_report.builds_data(found), lines)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    with in_file(str(folder)):
        try:
            _make_room(folder)
            for path in folder.iterdir() if files else ():
                if _PART_OF_A_REPORT.fullmatch(path.name):  # An earlier report's must not pass for this one's.
                    path.unlink()
            for name, content in files.items():
                (folder / name).write_bytes(content)
        except OSError as error:
            raise InputError(f"The report cannot be written: {error.strerror}.", "Choose another --out.") from None


def check_all_builds(rulebook: Rulebook, roster: Path | None, best: bool) -> None:
    if roster:
        raise InputError("This studies the starting builds, and not a roster.", "Leave one out.", ("--all-builds",))
    if best:
        raise InputError("This uses the usual moves, and not best play.", "Leave one out.", ("--all-builds",))
    creation_of(rulebook)


def print_balance(question: Question, folder: Path, cores: int | None, as_json: bool, all_builds: bool) -> None:
    if len(games_of(question)) == 1 and question.change:
        raise InputError("This changes no option.", "Give a value other than the present one.", ("--change",))
    _write(folder, {})  # A folder that will not do is refused before the long work.
    with Progress("Working out the duels") as progress:
        found = (_of_all_builds if all_builds else _of_fighters)(question, cores or all_cores(), progress)
    _write(
        folder, {_REPORT: found.page.encode(), "summary.txt": f"{BBCODE.lines(found.post)}\n".encode()} | found.files
    )
    if as_json:
        print_json(found.data | {"report": str(folder / _REPORT)})
    else:
        typer.echo(Format.TEXT.markup.lines(found.lines))
        say(f"Open {folder / _REPORT} for the charts. Pictures, a post and tables are beside it.")
