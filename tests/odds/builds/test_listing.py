"""Which builds there are."""

from itertools import product

import pytest

from tests.odds.builds.games import game, ilrea, quietly
from tussle import InputError, LimitError, TussleError, limits, load_rulebook
from tussle.campaign import created
from tussle.odds.balance.question import Question, games_of
from tussle.odds.builds.listing import all_builds

SIZE = 'sheet.size = { type = "choice", of = ["small", "big"], %s }\ncreation.chooses = ["size"]\n'


def listed(rulebook, progress=quietly):
    return all_builds(games_of(Question(rulebook))[0], progress)


def test_ilrea_has_each_spread_for_each_species_and_nothing_for_its_other_choices():
    builds = listed(ilrea(2))
    assert len({build.name for build in builds}) == len(builds) == 3 * 10
    assert builds[0].name == "Feline: health 12, strength 4, endurance 0, prowess 0"
    assert builds[0].spent == {"health": 2, "strength": 0, "endurance": 0, "prowess": 0}


@pytest.mark.parametrize(
    "text",
    [
        "sheet.might.max = 1\nsheet.guard.max = 2",
        "sheet.might.min = 1",
        'checks = [{ rule = "me.might != 1 and me.guard <= me.heart", message = "No." }]',
        'creation.needs = { rule = "me.heart >= 1", message = "No." }',
        'creation.base.might = "me.heart // 2"\ncreation.base.heart = "me.guard"',
    ],
)
def test_the_builds_are_those_that_a_player_may_make(text):
    (played,), allowed = games_of(Question(game(text))), []
    for numbers in product(range(5), repeat=3):
        try:
            state = created(played, dict(zip(("might", "guard", "heart"), numbers, strict=True), name="New"))
        except TussleError:
            continue
        allowed += [numbers] * (state.points == 0)
    assert sorted(tuple(build.sheet.values()) for build in listed(played.rulebook)) == allowed


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (SIZE % "optional = false", 20),
        (SIZE % 'default = "small"', 10),
        (SIZE % "optional = true" + 'creation.needs = { rule = "me.size", message = "Pick." }', 20),
        (SIZE % "optional = true" + 'formulas.extra = "me.size is big"\ncreation.points = "2 + extra"', 6 + 10 + 6),
        (SIZE % 'default = "big"' + 'checks = [{ rule = "me.might < 1 or me.size is big", message = "No." }]', 4 + 10),
        (
            'sheet.old = { type = "flag", default = false }\ncreation.chooses = "old"\ncreation.base.guard = "me.old"',
            20,
        ),
        (
            'sheet.age = { type = "whole", min = 1, max = 2 }\ncreation.chooses = "age"\ncreation.points = "me.age"',
            3 + 6,
        ),
    ],
)
def test_a_choice_makes_builds_where_the_rules_for_new_characters_depend_on_it(text, count):
    assert len({build.name for build in listed(game(text))}) == count


@pytest.mark.parametrize(("points", "count"), [(200, "about 20,301"), (1_000_000, "up to 500,001,500,001")])
def test_too_many_builds_are_refused_before_they_are_listed(points, count):
    looked_at = []
    with pytest.raises(LimitError, match=f"There are {count} starting builds: the limit is {limits.BALANCE_BUILDS:,}"):
        listed(game(f"creation.points = {points}"), lambda doing, done, whole: looked_at.append(done))
    assert len(looked_at) <= 300


def test_caps_count_before_the_limit():
    capped = "".join(f"sheet.{stat}.max = 1000\n" for stat in ("might", "guard", "heart"))
    assert len(listed(game(f"{capped}creation.points = 2998"))) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("creation.points = 0", "at least 2 builds that spend all their points, and this game has 1"),
        ('creation.needs = { rule = "me.might > 9", message = "Too weak." }', "has 0. Others are refused.*Too weak"),
        ('creation.points = "3 + me.heart // 2"', "The number of points depends on heart"),
    ],
)
def test_a_game_whose_builds_cannot_be_compared_says_why(text, message):
    with pytest.raises(InputError, match=message):
        listed(game(text))


def test_a_game_with_no_points_to_spread_says_so():
    with pytest.raises(InputError, match=r"no starting builds. Add a \[creation\] table"):
        listed(load_rulebook("frith"))
