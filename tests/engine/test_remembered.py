"""Named formulas that are remembered give what they would if they were worked out afresh."""

import pytest

from tests.engine.helpers import Bout, rules, seen
from tussle import Action, LimitError
from tussle.engine import play_action

PARTS = """
options.scale = { type = "whole", default = 2 }
sheet.speed = { type = "whole", default = 3 }
effects.Slow.changes.speed.add = -1
formulas.pace = "me.speed"
formulas.power = "me.might * options.scale"
"""


@pytest.mark.parametrize(
    ("formula", "fixed"),
    [
        ("power + 1", True),
        ("count(m for m in moves where m is not move)", True),
        *((changing, False) for changing in ("pace", "me.grit", "foe.might", "d6", "round", "me.standing")),
        *((changing, False) for changing in ("me has Slow", "Slow on me", "can_use(me, Poke)", "count(others)")),
    ],
)
def test_only_what_no_fight_can_change_is_remembered(formula, fixed):
    assert ("tried" in rules(f'{PARTS}formulas.tried = "{formula}"').fixed_formulas) == fixed


def test_each_sheet_and_each_set_of_options_has_its_own_value():
    strong, rulebook = {"name": "Ash", "might": 5}, f'{PARTS}moves.Hit = {{ does = "me loses power grit" }}'
    bout = Bout(rulebook, "Ash", {"name": "Bay", "might": 1}).do("Ash", "Hit").do("Bay", "Hit")
    assert bout.pools() == [4, 8]
    assert seen("power", PARTS, strong, "Bay", options={"scale": 3}) == "15"


def test_arguments_that_are_equal_but_read_differently_are_told_apart():
    assert seen("[same(1), same(true), same(1)]", 'formulas."same(x)" = "x"') == "1, true, 1"


def test_a_remembered_formula_costs_the_same_work_and_runs_out_at_the_same_place():
    fight, hit = Bout(f'{PARTS}moves.Hit = {{ does = "stop if not [power]" }}').fight, Action("Ash", "Hit")

    def tries():
        for work in range(60):
            try:
                yield play_action(fight, hit, (), work).work_left
            except LimitError as error:
                yield str(error)

    first = list(tries())
    assert any("formulas.power" in str(one) for one in first)
    assert isinstance(first[-1], int)
    assert list(tries()) == first
