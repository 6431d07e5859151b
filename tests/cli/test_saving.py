import json
from pathlib import Path

import pytest

from tests.cli.helpers import DUEL, SHEETS, printed, refusal, tussle


def read(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def test_a_record_holds_the_dice_and_the_result(write):
    result = printed("play", write(DUEL), "--save", "new/record.json")
    record = read("new/record.json")
    dice = [(die["sides"], die["face"]) for entry in record["entries"] for die in entry["dice"]]
    assert (dice, record["result"]) == ([(20, 14), (20, 6)], result)
    assert [path.name for path in Path("new").iterdir()] == ["record.json"]
    assert "This is a record" in refusal("play", "new/record.json")


def test_an_earlier_record_is_replaced(write):
    tussle("play", write(DUEL), "--save", "record.json")
    tussle("play", write(SHEETS), "--save", "record.json")
    assert len(read("record.json")["entries"]) == 1


@pytest.mark.parametrize("script", [DUEL, f"# Keep the tussle record of this.\n{DUEL}"])
def test_no_other_file_is_replaced(write, script):
    assert "is not a record" in refusal("play", write(script), "--save", "fight.toml")
    assert Path("fight.toml").read_text(encoding="utf-8") == script


def test_several_scripts_go_into_a_folder_but_for_a_refused_one(write):
    tussle("play", write(DUEL, "a.toml"), write("oops", "b.toml"), write(DUEL, "c.toml"), "--save", "out", status=2)
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.record.json", "c.record.json"]


@pytest.mark.parametrize(("second", "save"), [("b.toml", "one.json"), ("other/a.toml", "out")])
def test_scripts_cannot_share_a_record(write, second, save):
    assert "share one record" in refusal("play", write(DUEL, "a.toml"), write(DUEL, second), "--save", save)


def test_a_place_that_cannot_be_written(write):
    assert "cannot be written" in refusal("play", write(DUEL), "--save", "fight.toml/record.json")
