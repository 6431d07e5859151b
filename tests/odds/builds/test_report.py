"""What a study of all builds says, and its command."""

import csv
import re
from pathlib import Path

import pytest

from tests.cli.helpers import printed, refusal, tussle
from tests.odds.builds.games import game, quietly
from tussle.odds.balance.question import Question
from tussle.odds.builds.means import Means
from tussle.odds.builds.study import study_all_builds
from tussle.render.balance.builds import differences, findings
from tussle.render.balance.builds_report import report_page

SIZES = """
sheet.size = { type = "choice", of = ["<b>small", "big"] }
creation = { points = 1, chooses = "size", base.might = "if(me.size is big, 1, 0)" }
"""


def study(text, **asked):
    return study_all_builds(Question(game(text), **asked), Means(quietly))


def said(text):
    found = study(text)
    return {finding.topic: finding.text for finding in findings(found, found.before)}


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(text):
        Path("game.json").write_text(game(text).document.text)
        return "game.json"

    return save


def test_the_scores_are_those_of_a_roster_of_the_same_builds(saved, monkeypatch):
    # Heart is never read, so some builds are of one kind, and some pairings never end.
    steps = 'moves.Hit.does = "foe loses d2 + me.might - 3 * foe.guard grit"\npools.grit.full = 3\n'
    file = saved(steps + SIZES)
    found = printed("balance", file, "--all-builds", "--cores", 1)
    with Path("roster.csv").open("w", newline="") as roster:
        csv.writer(roster).writerows([found["sheets"][0], *(sheet.values() for sheet in found["sheets"])])
    with Path("balance-report/fighters.csv").open(encoding="utf-8-sig") as table:
        assert [(row["name"], int(row["sheet.might"])) for row in csv.DictReader(table)] == [
            (sheet["name"], sheet["might"]) for sheet in found["sheets"]
        ]
    monkeypatch.setattr("tussle.limits.BALANCE_STAGE_WORK", 0)
    usual = printed("balance", file, "roster.csv", "--usual-moves", "--cores", 1)
    assert found["fighters"] == [row | {"score": pytest.approx(row["score"], abs=1e-9)} for row in usual["fighters"]]
    assert found["challenger"] == pytest.approx(usual["challenger"], abs=1e-9)
    assert found["stalemates"] == sum(row["endless"] > 0.01 for row in usual["matchups"]) > 0
    assert (found["pairings"], "matchups" in found) == (len(usual["matchups"]), False)


def test_one_build_may_beat_all():
    found = said('moves.Hit.does = "foe loses d2 + me.might grit"\npools.grit.full = 9')
    assert "“Might 3, guard 0, heart 0” beats every other build" in found["One beats all"]
    assert found["Might"].startswith("It pays best.")
    assert "3 other builds score the same" in found["Worst build"]


def test_each_build_may_have_a_counter():
    wins = "me.might * foe.guard + me.guard * foe.heart + me.heart * foe.might"
    found = said(f'creation.points = 1\nmoves.Hit.does = "foe loses 9 * ({wins}) grit"')
    assert "No build beats all" in found["Counters"]


def test_stats_that_no_rule_reads_leave_all_builds_even():
    found = said('moves.Hit.does = "stop"\npools.grit.full = 3')
    assert "All builds are even" in found["Best build"]
    assert "may never end in 90 of 90 pairings" in found["Stalemates"]


def test_a_change_may_alter_which_builds_there_are():
    found = study(
        'options.points = { type = "whole", default = 1 }\ncreation.points = "options.points"', change={"points": 2}
    )
    assert next(differences(found.before, found.after)).text.startswith("There are 3 builds before, and 6 after.")
    assert "Changing points from 1 to 2" in report_page(found)


def test_the_command_compares_a_change_and_keeps_names_as_text(saved):
    file = saved(
        SIZES
        + 'options.die = { type = "whole", default = 4 }\nmoves.Hit.does = "foe loses d(options.die) + me.might grit"'
    )
    text = tussle("balance", file, "--all-builds", "--change", "die=2", "--rounds", 2, "--cores", 1).stdout
    assert re.search(r"(?s)All 6 starting builds, in 30 pairings.*gains most.*% for big and .*% for <b>small", text)
    page = Path("balance-report/report.html").read_text(encoding="utf-8")
    assert "limited to 2 rounds" in page
    assert not re.search("<b>small|<script|href=", page)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["frith"], "no starting builds"),
        (["ilrea", "ours.csv"], "not a roster"),
        (["ilrea", "--play", "best"], "usual"),
    ],
)
def test_the_command_refuses_before_it_writes(saved, arguments, cause):
    assert cause in refusal("balance", *arguments, "--all-builds")
    assert not list(Path().iterdir())
