"""Samples, and both methods against seeded fights through `play`."""

from math import sqrt
from pathlib import Path
from statistics import fmean, stdev

import pytest

from tests.engine.helpers import rules
from tests.odds.helpers import CAT, PET, before, by_playing, exact, rabbit, sampled
from tussle import limits, load_rulebook
from tussle.lint.samples import sample_fighters
from tussle.odds.effort import Effort
from tussle.odds.forecast import forecast
from tussle.odds.result import interval
from tussle.rulebook.games import bundled_names

INVENTED = sorted(str(path) for path in (Path(__file__).parents[2] / "examples/rulebooks").glob("*/rulebook.toml"))
RABBITS = rabbit(1, 4, 9, 10, 20), rabbit(1, 8, 10, 5, 20)
FIGHTS = 50


def assert_as_played(start):
    odds, (share, rounds) = forecast(start, Effort(1_000, 250)), by_playing(start, FIGHTS)
    wins, doubt = odds.wins[start.sheets[0].name], sqrt(1 / FIGHTS + (1 / odds.samples if odds.samples else 0))
    assert share == pytest.approx(wins, abs=3.5 * doubt * sqrt(wins * (1 - wins)) + 0.01)
    assert fmean(rounds) == pytest.approx(odds.length.mean, abs=3.5 * doubt * stdev(rounds) + 0.03)


@pytest.mark.parametrize("name", [*bundled_names(), *INVENTED], ids=lambda name: Path(name).parent.name or name)
def test_odds_agree_with_seeded_fights_in_every_rulebook(name):
    rulebook = load_rulebook(name)
    one, other = sample_fighters(rulebook, seed=3)
    assert_as_played(before(rulebook, one, other, rounds=3))


def test_team_fights_agree_with_seeded_fights():
    boss = CAT | {"health": 16, "strength": 6, "endurance": 2}
    assert_as_played(
        before("ilrea", CAT | {"side": "pack"}, CAT | {"side": "pack", "strength": 9}, boss, any_order=True)
    )
    assert_as_played(before("pit", PET | {"hp": 7}, PET | {"moves": ["Spook", "Scratch"], "hp": 6}, PET | {"hp": 5}))


def test_a_side_wins_together():
    odds = sampled(before("ilrea", CAT | {"side": "pack"}, CAT, CAT | {"side": "pack"}), 500)
    assert odds.sides == (("A", "C"), ("B",))
    assert odds.wins["A"] == odds.wins["C"] == pytest.approx(1 - odds.wins["B"])


def test_a_large_sample_closes_in_on_the_exact_odds():
    start = before("frith", *RABBITS)
    odds, truth = sampled(start, 50_000), exact(start)
    assert odds.samples == 50_000
    assert odds.wins["A"] == pytest.approx(truth.wins["A"], abs=0.007)
    assert odds.length.mean == pytest.approx(truth.length.mean, abs=0.06)


def test_the_interval_holds_the_truth_about_19_times_in_20():
    start = before(rules('moves.Poke.does = "if d2 == 1: me wins\\nfoe wins"'), {}, {})
    truth, samples = exact(start).wins["A"], [sampled(start, 200, str(seed)) for seed in range(100)]
    intervals = [odds.interval(odds.wins["A"]) for odds in samples]
    assert 89 <= sum(low <= truth <= high for low, high in intervals) <= 99


def test_an_interval_of_a_sure_thing_is_not_a_point():
    assert interval(0, 100) == (0, pytest.approx(0.037, abs=1e-3))
    assert interval(1, 100) == (pytest.approx(0.963, abs=1e-3), 1)


def test_a_seed_gives_the_same_sample_every_time():
    start = before("frith", *RABBITS)
    assert sampled(start, 300, "a") == sampled(start, 300, "a") != sampled(start, 300, "b")


def test_a_stalemate_among_three_is_proved():
    wall = CAT | {"endurance": 20}
    odds = sampled(before("ilrea", CAT, wall, wall), 50)
    assert (odds.endless, odds.cut_short) == (1, 0)


def test_a_fight_that_goes_on_without_proof_is_given_up_and_marked(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_ACTIONS", 300)
    odds = sampled(before(rules('pools.tally = {}\nmoves.Poke.does = "me gains 1 tally"'), {}, {}), 20)
    assert (odds.endless, odds.cut_short) == (1, 1)


def test_a_small_budget_gives_a_small_sample_of_whole_fights():
    odds = forecast(before("pit", PET, PET, PET, PET), Effort(sample_work=400))
    assert (odds.cut_short, 16 <= odds.samples < 2_000) == (0, True)
    assert sum(odds.wins.values()) + odds.draw == pytest.approx(1)


def test_what_the_fallen_bear_still_counts_where_a_rule_reads_it():
    text = """
    effects.Marked = {}
    moves.Poke = { targets = "others", does = "if d4 == 1: give foe Marked\\nfoe becomes out" }
    fight.score = "count(f for f in side where f has Marked) - 1/2 * count(f for f in side where f.name == 'C')"
    """
    start = before(rules(text), {}, {"side": "two"}, {"side": "two"}, turns=1)
    assert sampled(start, 4_000).wins["C"] == pytest.approx(1 / 4, abs=0.025)


@pytest.mark.parametrize("need", ["me.grit < 10", "foe.grit == 10 and round > 1", "foe has Marked"])
def test_a_tactic_that_depends_on_the_fight_is_not_remembered_wrongly(need):
    text = f"""
    effects.Marked = {{}}
    moves.Finish = {{ targets = "others", needs = {{ rule = "{need}", message = "Not yet." }}, does = "me wins" }}
    moves.Poke = {{ targets = "others", does = "if d3 == 1: foe loses 1 grit\\nif d3 == 1: give foe Marked" }}
    """
    start = before(rules(text), {"tactic": ["Finish", "Poke"]}, {"tactic": ["Poke"]}, rounds=3)
    assert sampled(start, 4_000).wins["A"] == pytest.approx(exact(start).wins["A"], abs=0.03)
