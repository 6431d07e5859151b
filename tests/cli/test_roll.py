import pytest

from tests.cli.helpers import printed, refusal, tussle


@pytest.mark.parametrize(
    ("formula", "dice", "total"),
    [
        ("1d10+-2", "5", 3),
        ("1d6+10", "4", 14),
        ("2d10kh1 + 5", "3,8", 13),
        ("1D6", "2", 2),
        ("d20", "20", 20),
        ("1 d 6", "6", 6),
        ("d%", "100", 100),
        ("1d(2+2)", "4", 4),
        ("2×3", "", 6),
        ("d6 − 10", "[1]", -9),
        ("-d6", "3", -3),
        ("d6 - d8", "3, 5", -2),
        ("7 / 2", "", 3.5),
        ("1 / 3 * 3", "", 1),
        ("-7 // 2", "", -4),
        ("round(5 / 10)", "", 1),
        ("round(25 / 10)", "", 3),
    ],
)
def test_a_total_is_the_same_in_every_output(formula, dice, total):
    roll = ("roll", formula, "--dice", dice)
    assert printed(*roll)["total"] == total
    assert tussle(*roll).stdout.endswith(f" {total}\n")
    assert tussle(*roll, "--format", "bbcode").stdout.endswith(f" [b]{total}[/b]\n")
    assert tussle(*roll, "--format", "Markdown").stdout.endswith(f" **{total}**\n")


def test_json_has_each_die_and_the_exact_total():
    rolled = printed("roll", "(d6", "+", "d8)/3", "--dice", "3,5")
    assert rolled["dice"] == [{"sides": 6, "face": 3}, {"sides": 8, "face": 5}]
    assert (rolled["formula"], rolled["exact"]) == ("(d6 + d8)/3", "8/3")


@pytest.mark.parametrize("seed", ["7", "\udcff"])
def test_a_seed_fixes_the_dice(seed):
    assert printed("roll", "20d100", "--seed", seed) == printed("roll", "20d100", "--seed", seed)
    assert printed("roll", "20d100", "--seed", seed) != printed("roll", "20d100", "--seed", "8")


def test_without_a_seed_the_dice_are_fresh():
    assert printed("roll", "20d100") != printed("roll", "20d100")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["1d0"], "cannot have 0 sides"),
        (["1d6/0"], "divides by zero"),
        (["2d6 + $"], "formula, column 7"),
        (["[1, 2]"], "does not come to a number"),
        (["2d6", "--dice", "3"], "--dice: Too few dice: die 2 is missing, a d6"),
        (["d6", "--dice", "3,4"], "die 2 is left over"),
        (["d6", "--dice", "7"], "Die 1 is a d6, which cannot show 7"),
        (["d6", "--dice", "three"], '"three" is not a whole number'),
    ],
)
def test_a_refusal_gives_its_cause(arguments, words):
    assert words in refusal("roll", *arguments)
    assert words in printed("roll", *arguments, status=2)["error"]
