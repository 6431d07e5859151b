"""Balance studies, and what they say."""

import os
from dataclasses import replace
from functools import partial

import pytest

from tests.engine.helpers import rules
from tests.odds.helpers import CAT, before, exact, rabbit
from tussle import LimitError, RuleError, limits, load_rulebook
from tussle.campaign.creation import created
from tussle.campaign.game import Game
from tussle.odds.balance.builds import usual_fighters
from tussle.odds.balance.pool import Experiment, runner
from tussle.odds.balance.question import Question
from tussle.odds.balance.study import balance
from tussle.odds.play import TACTICS
from tussle.render.balance.findings import differences, findings
from tussle.render.balance.page import report_page
from tussle.rulebook.fields import read_options

RABBITS = [
    rabbit(1, 4, 9, 10, 20, name="Slight"),
    rabbit(1, 8, 10, 5, 20, name="Sturdy"),
    rabbit(1, 2, 2, 2, 9, name="Kit"),
]


def study(game, roster, cores=1, play=TACTICS, **asked):
    rulebook = load_rulebook(game) if isinstance(game, str) else game
    return balance(Question(rulebook, roster, play=play, **asked), cores, lambda done, whole: None)


@pytest.fixture(scope="module", autouse=True)
def no_search_for_fixes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BALANCE_STAGE_WORK", 0)
        yield


@pytest.fixture(scope="module")
def rabbits():
    return study("frith", RABBITS)


def said(found):
    return " ".join(finding.text for finding in findings(found, found.before))


def test_the_matrix_holds_the_odds_of_each_pairing(rabbits):
    found = rabbits
    assert found.before.duels[0, 1].wins == pytest.approx(0.286468718399)
    assert (len(found.before.duels), found.before.ranking) == (6, [1, 0, 2])
    assert "“Sturdy” dominates" in said(found)
    assert "“Kit” is the underdog against everyone" in said(found)


def test_every_core_gives_the_same_and_progress_reaches_its_end(rabbits):
    reports = []
    found = balance(Question(load_rulebook("frith"), RABBITS, play=TACTICS), 2, lambda *report: reports.append(report))
    assert found == rabbits
    assert reports == sorted(reports)
    assert reports[0] < reports[-1] == (1000, 1000)


def test_a_point_and_the_first_move_are_measured_against_a_twin():
    cat = CAT | {"health": 3}
    found = study("ilrea", [cat | {"name": "One"}, cat | {"name": "Two"}])
    stronger = cat | {"strength": 1}
    gain = (exact(before("ilrea", stronger, cat)).wins["A"] + exact(before("ilrea", cat, stronger)).wins["B"]) / 2 - 0.5
    assert list(found.before.worth) == ["health", "strength", "endurance", "prowess"]
    assert found.before.worth["strength"].mean == pytest.approx(gain)
    assert found.before.first_mover == pytest.approx(exact(before("ilrea", cat, cat)).wins["A"])
    assert "One more point of prowess changes nothing" in said(found)


def test_a_point_that_only_breaks_a_tie_is_called_a_step():
    found = study("frith", [rabbit(1, 6, 6, 9, 8, name=name) for name in "AB"])
    assert found.before.worth["swiftness"].second == pytest.approx(0)
    assert "The first point of swiftness is a one-off step" in said(found)
    assert "muscle is a one-off" not in said(found)


def test_the_first_mover_need_not_be_the_challenger():
    book = rules('fight.order = "if(d2 == 1, fighters, reverse(fighters))"')
    found = study(book, [{"name": "One"}, {"name": "Two"}]).before
    assert (found.first_mover, found.challenger) == pytest.approx((1, 0.5))


def test_nobody_moves_first_where_picks_are_secret():
    assert study(rules("picks.count = 1"), [{"name": "One"}, {"name": "Two"}]).before.first_mover is None


def test_a_stat_at_its_cap_is_measured_by_taking_a_point_away():
    book = rules("sheet.might.max = 5")
    assert study(book, [{"name": name, "might": 5} for name in "AB"]).before.worth["might"].mean == 0.5


def test_stalemates_are_found_and_a_change_of_options_is_compared():
    walls = [CAT | {"name": name, "endurance": 8, "health": 1} for name in "AB"]
    found = study("ilrea", walls, options={"die": 6}, change={"Die": 20})
    assert "may never end in 2 of 2 pairings" in said(found)
    assert "2 pairings may never end before, and 0 after." in [
        one.text for one in differences(found.before, found.after)
    ]
    assert "A dash marks a fight that never ends." in report_page(found)


def test_starting_builds_keep_to_the_rules_for_creation_and_spend_every_point():
    rulebook = load_rulebook("ilrea")
    game = Game(rulebook, read_options(rulebook, {}))
    builds, source = usual_fighters(game)
    assert (source, len({build["name"] for build in builds})) == ("starting builds", 3 * (4 + 6 + 1))
    assert {created(game, build).points for build in builds} == {0}


def test_a_game_without_creation_is_studied_on_made_up_sheets_and_says_so():
    found = study(rules("sheet.luck.type = 'whole'"), None, most_fighters=3)
    assert (found.source, len(found.before.sheets)) == ("made up", 3)
    assert "made-up sheets" in report_page(found)


def test_sampled_pairings_are_declared():
    found = study("frith", [rabbit(9, 999, 5, swift, 1001, name=f"R{swift}") for swift in (5, 6)], work=4_000)
    assert "2 of 2 pairings were too big for exact odds" in report_page(found)


@pytest.mark.parametrize("cores", [1, 2])
def test_a_rule_that_fails_names_the_fighter(cores):
    book = rules('moves.Poke.does = "foe loses 6 / me.might grit"')
    with pytest.raises(RuleError, match=r"(?s)can fail for Zero.*divides by zero"):
        study(book, [{"name": "Fine"}, {"name": "Zero", "might": 0}], cores)


def test_a_process_that_dies_is_a_refusal():
    with runner(2, lambda: None) as run, pytest.raises(LimitError, match="was stopped"):
        run([Experiment("A", partial(os._exit, 1))])


def test_a_large_matrix_shows_its_ends():
    found = study(rules(), [{"name": "A"}, {"name": "B"}])
    sheets = tuple(replace(found.before.sheets[0], name=f"F{number}") for number in range(50))
    duels = {(one, other): found.before.duels[0, 1] for one in range(50) for other in range(50) if one != other}
    page = report_page(replace(found, before=replace(found.before, sheets=sheets, duels=duels)))
    assert page.count('scope="row">') == 40
