"""Estimates of best play, where it cannot be solved."""

from dataclasses import replace

import pytest

from tests.engine.helpers import Bout, rules
from tests.odds.helpers import before
from tests.odds.test_opponent import HANDS
from tussle.builder import build, templates
from tussle.engine import Aim
from tussle.lint import sample_fighters
from tussle.odds.effort import Effort
from tussle.odds.forecast import Forecaster, forecast
from tussle.odds.play import Play
from tussle.odds.search.estimate import Estimator
from tussle.odds.start import Start
from tussle.rulebook import rulebook_from_text

SMASH = """
pools.grit.full = 20
moves.Poke.does = "foe loses d(me.might) grit"
moves.Smash = { targets = "others", needs = { rule = "me.might == 3", message = "No." }, does = "foe loses d12 grit" }
"""
HEALER = """
pools.grit.full = 20
moves.Poke.does = "foe loses d(me.might) grit"
moves.Mend = { uses = 1, needs = { rule = "me.might == 5", message = "No." }, does = "me gains 15 grit" }
"""
LITTLE = Effort(sample_work=1_500, samples=2_000)


def estimated_odds(start, effort):
    return Estimator(effort).odds(start)


def best(text, *sheets, **play):
    return replace(before(rules(text), *sheets), play=Play(best=True, **play))


@pytest.mark.parametrize(("text", "mights"), [(SMASH, (3, 8)), (HEALER, (5, 7))], ids=["a strong move", "a late heal"])
def test_it_comes_near_the_exact_odds_where_the_tactic_is_far_off(text, mights):
    start = best(text, *({"might": might} for might in mights))
    exact, by_tactic = (forecast(replace(start, play=Play(best=best)), Effort()).score("A") for best in (True, False))
    assert exact - by_tactic > 0.3
    assert estimated_odds(start, replace(LITTLE, sample_work=4_000)).score("A") == pytest.approx(exact, abs=0.08)


def test_a_team_learns_whom_to_hit_first_and_the_odds_say_that_they_are_estimated():
    start = best("", {"might": 10}, {"might": 1, "side": "x"}, {"might": 10, "side": "x"})
    odds = forecast(start, Effort(sample_work=500))
    assert (forecast(replace(start, play=Play()), Effort()).wins["A"], odds.wins["A"]) == (0, 1)
    assert (odds.method, odds.play.best, odds.why_sampled) == ("sampled", True, "it has more than two fighters")
    assert odds.interval(1)[0] < 1
    assert forecast(start, Effort(sample_work=500)) == odds


@pytest.mark.parametrize("work", [0, 500])
def test_it_does_without_a_move_even_the_tactics_own(work):
    start = best(SMASH, {"tactic": ["Smash"]}, {"might": 8}, without=frozenset({(0, "Smash")}))
    odds = estimated_odds(start, replace(LITTLE, sample_work=work))
    assert (odds.samples, odds.wins["A"] < 0.02) == (2_000, True)


def test_bonuses_count_if_they_are_asked_for():
    text = """
    moves.Poke.does = "foe loses me.might + claimed grit"
    moves.Poke.claims.sly = { type = "flag", worth = 9, needs = { rule = "me.might == 1", message = "No." } }
    """
    starts = (best(text, {"might": 1}, {}, claims=claims) for claims in (False, True))
    assert [estimated_odds(start, replace(LITTLE, sample_work=300)).wins["A"] for start in starts] == [0, 1]


def test_secret_picks_are_mixed_though_the_tactic_has_one():
    odds = estimated_odds(best(HANDS, {}, {}), LITTLE)
    assert (odds.wins["A"], odds.endless) == (pytest.approx(0.5, abs=0.12), 0)
    assert odds.length.mean < 2.5


def test_a_free_move_is_not_repeated_for_ever_and_a_stalemate_is_shown_to_be_one():
    posing = best('moves.Pose = { timing = "free", does = "me gains 1 grit" }', {}, {"might": 10})
    assert estimated_odds(posing, replace(LITTLE, sample_work=500)).endless == 0
    odds = estimated_odds(best("", {"might": 0}, {"might": 0}), Effort(sample_work=300, samples=20))
    assert (odds.endless, odds.cut_short) == (1, 0)


def test_moves_of_one_position_share_a_policy_and_its_uses_are_counted():
    fight, play = Bout(SMASH, "A", {"name": "B", "might": 8}).fight, Play(best=True)
    forecaster = Forecaster(LITTLE, 2)
    poke, smash = (forecaster.odds(Start(fight, aim=Aim(0, move, 1), play=play)) for move in ("Poke", "Smash"))
    assert smash.wins["A"] > poke.wins["A"] + 0.05
    uses = Estimator(LITTLE).uses(Start(fight, play=play))[0]
    assert uses["Smash"].played > 0.8 * uses["Smash"].offered > 1


@pytest.mark.parametrize("template", [template.name for template in templates()])
def test_every_template_has_an_estimate(template):
    rulebook = rulebook_from_text(build(template, {}), "rulebook.toml")
    start = replace(before(rulebook, *sample_fighters(rulebook, 1)), play=Play(best=True))
    odds = estimated_odds(start, Effort(sample_work=200, samples=10))
    assert (sum(odds.wins.values()) + odds.draw, odds.samples) == (pytest.approx(1), 10)
