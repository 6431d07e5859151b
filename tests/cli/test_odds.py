"""`tussle odds` and `tussle balance`"""

import csv
import html
import re
from pathlib import Path

import pytest

from tests.cli.helpers import DUEL, EXAMPLES, SHEETS, printed, refusal, tussle
from tussle import limits

TIED = """rulebook = "frith"
fighters = [
  { name = "Inle", level = 1, muscle = 6, resilience = 5, swiftness = 5, life = 9 },
  { name = "Frith", level = 1, muscle = 6, resilience = 5, swiftness = 5, life = 9 },
]
"""
ROSTER = "Name;LVL;MSC;RSL;SWF;LP\r\n<b>Slight;1;4;9;10;20\r\n=Sturdy;1;8;10;5;20\r\n"


def test_json_has_what_programs_rely_on(write):
    odds = printed("odds", write(DUEL))
    assert (odds["method"], odds["draw"], odds["endless"], list(odds["wins"])) == ("exact", 0, 0, ["Alice", "Bob"])
    assert sum(odds["wins"].values()) == pytest.approx(1)
    assert odds["seconds"] > 0
    assert sum(odds["length"]["by_round"].values()) == pytest.approx(1)
    assert odds["length"]["p5"] <= odds["length"]["median"] <= odds["length"]["p95"]


def test_odds_start_before_the_opening_unless_its_dice_are_given(write):
    def inle(more):
        return printed("odds", write(TIED + more))["wins"]["Inle"]

    assert inle("") == inle("seed = 1") == inle("actions = []") == pytest.approx(0.5)
    assert inle("dice = [2]") == pytest.approx(1 - inle("dice = [3]"))
    assert inle("dice = [2]") > 0.55


def test_best_play_is_asked_for_and_the_result_says_what_it_assumes(write):
    script = write(TIED.replace('"Inle", level = 1', '"Inle", moves = ["Rake"], level = 1'))
    usual, best = printed("odds", script), printed("odds", script, "--play", "best", "--advice")
    assert [(one["play"], one["claims"], one["method"]) for one in (usual, best)] == [
        ("tactic", "none", "exact"),
        ("best", "none", "exact"),
    ]
    assert usual["wins"]["Inle"] == pytest.approx(0.5)
    assert best["wins"]["Inle"] > 0.7
    said = tussle("odds", script, "--play", "best", "--claims", "usual").stdout
    assert "Each plays its best move every time, and ticks the usual bonuses." in said


def test_a_finished_fight_is_certain():
    assert printed("odds", EXAMPLES / "boss.toml")["wins"] == {"Rowan": 1, "Sage": 1, "Old Gristle": 0, "Wren": 1}


def test_a_sample_says_so_with_its_seed_and_intervals(write):
    script = write(SHEETS + 'seed = "acorn"')
    odds = printed("odds", script, "--samples", 500)
    low, high = odds["intervals"]["wins"]["Alice"]
    assert (odds["method"], odds["samples"], odds["seed"]) == ("sampled", 500, "acorn")
    assert low < odds["wins"]["Alice"] < high
    text = tussle("odds", script, "--samples", 500, "--seed", "elm").stdout
    assert re.search(r"Alice wins +[█░]{20} [\d.]+% \([\d.]+% to [\d.]+%\)", text)
    assert 'Estimated from 500 fights with the seed "elm"' in text


def test_an_endless_fight_is_explained(write):
    text = tussle(
        "odds", write(re.sub(r"strength = \d+, endurance = \d+", "strength = 0, endurance = 20", SHEETS))
    ).stdout
    assert re.search("It never ends +█{20} 100%", text)
    assert "set a limit of rounds" in text


def test_a_position_that_was_drawn_at_random_is_pointed_out(write):
    assert "drawn at random" in tussle("odds", write(SHEETS + 'actions = [{ by = "Alice", move = "Attack" }]')).stdout
    assert "drawn at random" not in tussle("odds", write(DUEL)).stdout


def test_advice_lists_the_best_move_first(write):
    advice = printed("odds", write(DUEL), "--advice")["advice"]
    assert [(one["by"], one["move"], one["target"]) for one in advice] == [
        ("Bob", "Attack", "Alice"),
        ("Bob", "Pass", None),
    ]
    assert (advice[0]["hit"], advice[0]["damage"]["most"]) == (pytest.approx(1), 18)
    assert re.search(r"one way that the opening can go: dice = \[\d\]", tussle("odds", write(TIED), "--advice").stdout)


def test_the_moves_that_are_assumed_are_named_and_so_are_those_that_a_fighter_lacks(write):
    text = tussle("odds", write(TIED.replace('"Inle",', '"Inle", tactic = ["Rake", "Pass"],'))).stdout
    assert "Inle: Pass, Attack, Defend. Frith: Attack, Defend." in text
    assert "Inle does not have Rake" in text


def test_a_slip_in_the_arguments_is_pointed_to_what_works():
    assert "--roll 2d6" in refusal("odds", "2d6")
    assert "tussle balance GAME roster.csv" in refusal("balance", "roster.csv")


def test_names_stay_text_in_a_post(write):
    script = write(SHEETS.replace("Alice", "[b]@all"))
    assert "[b]@all" not in tussle("odds", script, "--format", "bbcode").stdout


def test_a_roll_is_drawn():
    assert re.search(r"^7 +█{20} 16.7% · this or more 58.3%$", tussle("odds", "--roll", "2d6").stdout, re.M)
    assert printed("odds", "--roll", "d2 / 2")["totals"] == [{"total": 0.5, "chance": 0.5}, {"total": 1, "chance": 0.5}]
    assert "formula, column" in refusal("odds", "--roll", "d6 / 0")


@pytest.mark.parametrize("arguments", [[], ["fight.toml", "--roll", "d6"], ["--roll", "d6", "--advice"]])
def test_a_script_or_a_roll_is_needed(arguments):
    assert "either a script" in refusal("odds", *arguments)


def test_balance_writes_one_page_that_needs_nothing_else_and_tables(write, monkeypatch):
    monkeypatch.setattr(limits, "BALANCE_STAGE_WORK", 0)
    text = tussle("balance", "frith", write(f"{ROSTER}Odd;1;-4;9;10;20\r\n", "roster.csv"), "--cores", 1).stdout
    assert "do not fit the rules: Odd." in text
    assert "“=Sturdy” dominates" in text
    assert "Best play, with no bonuses." in text
    assert "[b]What we found[/b]" in Path("balance-report/summary.txt").read_text(encoding="utf-8")
    assert Path("balance-report/moves.png").read_bytes().startswith(b"\x89PNG")
    page = Path("balance-report/report.html").read_text(encoding="utf-8")
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|<b>Slight", page)
    assert "<svg" in page
    assert "Frith's Domain roleplay forum" in html.unescape(page)
    with Path("balance-report/fighters.csv").open(encoding="utf-8-sig") as file:
        assert [(row["name"], row["score"]) for row in csv.DictReader(file)] == [
            ("'=Sturdy", "0.713531282"),
            ("<b>Slight", "0.286468718"),
        ]
    for name in ("best.png", "stat-2-after.png", "mine.png"):
        Path("balance-report", name).touch()
    again = printed(
        "balance",
        "frith",
        "roster.csv",
        "--change",
        "advantage_rounding=nearest",
        "--rounds",
        2,
        "--cores",
        1,
        "--usual-moves",
    )
    assert (again["play"], again["claims"], again["moves"]) == ("tactic", "none", [])
    left = {path.name for path in Path("balance-report").iterdir()}
    assert left & {"moves.png", "best.png", "stat-2-after.png", "mine.png"} == {"mine.png"}
    assert again["after"]["options"]["advantage_rounding"] == "nearest"
    assert again["changes"][0]["text"] == "Nobody's chances change."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--change", "advantage"], "has no value"),
        (["--change", "colour=red"], "Unknown option"),
        (["--change", "advantage_rounding=down"], "changes no option"),
        (["--option", "min_words=many"], "not a whole number"),
        (["--rounds", 3, "--turns", 3], "not both"),
        (["--out", "."], "holds other files"),
        (["--out", "roster.csv"], "cannot be written"),
    ],
)
def test_balance_refuses_before_it_works_or_writes(write, arguments, cause):
    assert cause in refusal("balance", "frith", write(ROSTER, "roster.csv"), *arguments)
    assert [path.name for path in Path().iterdir()] == ["roster.csv"]


def test_balance_needs_two_fighters(write):
    assert "at least 2" in refusal("balance", "frith", write(ROSTER.rsplit("=", 1)[0], "roster.csv"))
