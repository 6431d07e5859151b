"""The opponent that thinks, and the search with playouts behind it."""

import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from tests.engine.helpers import Bout
from tussle import Action
from tussle.builder import build, templates
from tussle.engine import made_up_marks, open_fight, play_action, set_up, try_pick
from tussle.language import seeded_dice
from tussle.lint import sample_fighters
from tussle.odds.effort import Effort
from tussle.odds.opponent import Opponent
from tussle.odds.play import Play, legal_aims
from tussle.odds.search.weighing import mixes
from tussle.rulebook import rulebook_from_text

GAMBLE = """
moves.Lunge = { targets = "others", does = "if d2 == 2: foe loses 10 grit" }
moves.Tickle = { targets = "others", does = "foe loses 1 grit" }
"""
HANDS = """
pools.grit.full = 1
fight.tactic = ["Rock"]
[picks]
beats = { Rock = "Scissors", Paper = "Rock", Scissors = "Paper" }
win = "foe loses 1 grit"
[moves]
Rock = {}
Paper = {}
Scissors = {}
Poke.needs = { rule = "me.might > 3", message = "Too weak." }
"""
EITHER_WAY = pytest.mark.parametrize("exact", [False, True])


def opponent(work=400, exact=False, **play):
    return Opponent(Effort(sample_work=work), Play(best=True, **play), exact)


def weighed(fight, who=0, **settings):
    return {(one.aim.move, one.aim.target): one for one in opponent(**settings).weigh(fight, who).moves}


def moves_made(fight, level, times=12, **settings):
    thinker = opponent(**{"work": 100} | settings)
    actions = (thinker.action(fight, fight.acting[0], level, Random(seed)) for seed in range(times))
    return Counter((action.move, action.target) for action in actions)


def test_it_gambles_when_it_would_lose_the_race_and_not_when_it_would_win():
    behind = weighed(Bout(GAMBLE, "Ash", {"name": "Bay", "might": 10}).fight)
    assert behind["Lunge", 1].share == 1
    assert behind["Lunge", 1].score == pytest.approx(0.5, abs=0.15)
    assert [behind[way].score for way in [("Poke", 1), ("Pass", None)]] == pytest.approx([0, 0], abs=0.05)
    ahead = weighed(Bout(GAMBLE, {"name": "Ash", "might": 10}, {"name": "Bay", "might": 10}).fight)
    assert ahead["Poke", 1][1:] == (1, 1)


def test_it_weighs_every_target_and_takes_out_the_dangerous_one():
    fight = Bout(
        "", {"name": "Ash", "might": 10}, {"name": "Bay", "side": "x"}, {"name": "Cob", "side": "x", "might": 10}
    ).fight
    found = weighed(fight)
    assert [one.aim for one in found.values()] == list(legal_aims(fight, 0))
    assert (found["Poke", 1].score, found["Poke", 2].score) == (0, 1)


def test_it_does_without_a_move_and_ticks_bonuses_if_asked_to():
    fight = Bout(GAMBLE + 'moves.Poke.claims.hard = { type = "flag", worth = 1 }').fight
    assert ("Lunge", 1) not in weighed(fight, without=frozenset({(0, "Lunge")}))
    only_poke = opponent(claims=True, without=frozenset({(0, "Lunge"), (0, "Tickle")}))
    assert only_poke.action(fight, 0, "best", Random(0)) == Action("Ash", "Poke", "Bay", {"hard": True})


def test_the_same_seed_gives_the_same_weighing_and_work_is_kept_to():
    fight, beats = Bout(GAMBLE + "pools.grit.full = 10_000").fight, []
    effort = Effort(sample_work=1_500, heartbeat=lambda: beats.append(1))
    assert Opponent(effort, exact=False).weigh(fight, 0) == Opponent(effort, exact=False).weigh(fight, 0)
    assert len(beats) <= 2  # One for each thousand.


@EITHER_WAY
@pytest.mark.parametrize("level", ["easy", "fair", "best"])
@pytest.mark.parametrize("mights", [(5, 0), (1, 10)], ids=["won", "lost"])
def test_it_fights_on_where_nothing_can_change_the_result(mights, level, exact):
    idling = 'moves.Pose = { timing = "free", does = "me gains 1 grit" }'
    fight = Bout(idling, {"name": "Ash", "might": mights[0]}, {"name": "Bay", "might": mights[1]}).fight
    assert set(moves_made(fight, level, 4, exact=exact)) == {("Poke", "Bay")}


@pytest.mark.parametrize(
    ("text", "idle"),
    [
        ('moves.Poke.does = "me loses 5 grit"\nfight.rounds = 3', "Pass"),
        (
            'moves.Brood = { timing = "free", does = "foe loses 1 grit", targets = "others" }\npools.grit.full = 90',
            "Brood",
        ),
    ],
)
def test_it_does_not_pass_or_repeat_a_free_move_for_ever_even_if_that_is_best(text, idle):
    made = {move: times for (move, _), times in moves_made(Bout(text).fight, "best", 20).items()}
    assert made[idle] > made["Poke"] > 0


def test_lower_levels_make_larger_mistakes_but_never_pass_or_hit_a_friend():
    text = 'pools.grit.full = 20\nmoves.Tickle = { targets = "others", does = "foe loses 1 grit" }'
    fight = Bout(
        text,
        {"name": "Ash", "side": "x", "might": 10},
        {"name": "Bay", "side": "x", "might": 0},
        {"name": "Cob", "might": 10},
    ).fight
    assert set(moves_made(fight, "best")) == set(moves_made(fight, "fair")) == {("Poke", "Cob")}
    assert set(moves_made(fight, "easy")) == {("Poke", "Cob"), ("Tickle", "Cob")}


def test_a_mix_is_the_one_that_nothing_beats():
    ours, theirs = mixes([[0, -1, 2], [1, 0, -1], [-2, 1, 0], [-3, -2, -1]])
    assert ours == pytest.approx([0.25, 0.5, 0.25, 0], abs=0.01)
    assert theirs == pytest.approx([0.25, 0.5, 0.25], abs=0.01)


@EITHER_WAY
def test_a_secret_pick_is_mixed_whatever_the_other_has_picked(exact):
    fight = Bout(HANDS).fight
    found = weighed(fight, exact=exact)
    assert [found[move, 0].share for move in ("Rock", "Paper", "Scissors")] == pytest.approx([1 / 3] * 3, abs=0.1)
    for known in (try_pick(fight, Action("Bay", "Rock"))[0], fight.changed(sealed=(1,))):
        assert weighed(known, exact=exact) == found
    assert {move for move, _ in moves_made(fight, "best", exact=exact)} == {"Rock", "Paper", "Scissors"}


@pytest.mark.parametrize("template", [template.name for template in templates()])
def test_it_plays_only_legal_moves_in_every_template(template):
    rulebook = rulebook_from_text(build(template, {}), "rulebook.toml")
    fight, rng = open_fight(*set_up(rulebook, sample_fighters(rulebook, 1)), seeded_dice(0)).fight, Random(0)
    for step in range(1, 7):
        if not fight.over:
            assert 0 <= opponent(20).score(fight, 0)[0] <= 1
            who = None if fight.awaits_marks else fight.acting[0]
            action = made_up_marks(fight, rng) if who is None else opponent(20).action(fight, who, "fair", rng)
            fight = play_action(fight, action, seeded_dice(0, step)).fight


def test_it_works_without_numpy():
    code = """
import random, sys, tussle
sys.modules["numpy"] = None
from tussle.odds.effort import Effort
from tussle.odds.opponent import Opponent
cats = [dict(name=name, health=9, strength=0, endurance=0, prowess=20) for name in "AB"]
fight, _ = tussle.start(tussle.load_rulebook("ilrea"), cats)
print(Opponent(Effort(sample_work=200), exact=False).action(fight, 0, "best", random.Random(0)).move)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "Direct Magic\n"


def test_it_summons_help_where_that_wins():
    text = 'summons.Wolf = { sheet.might = "10", moves = ["Poke"] }\nmoves.Call.does = "summon Wolf"'
    fight = Bout(text, {"name": "Ash", "might": 1}, {"name": "Bay", "might": 10}).fight
    assert set(moves_made(fight, "best", 2, exact=True)) == {("Call", None)}


@EITHER_WAY
def test_it_makes_a_free_move_and_then_a_list_of_picks_that_is_legal(exact):
    text = HANDS.replace("[picks]", "[picks]\ncount = 2").replace("Rock = {}", "Rock.uses = 1")
    fight = Bout(text + 'Gird = { timing = "free", uses = 1, does = "me wins" }').fight
    assert opponent(exact=exact).action(fight, 0, "best", Random(0)).move == "Gird"
    after_rock = try_pick(fight, Action("Ash", "Rock"))[0]
    assert {move for move, _ in weighed(after_rock, exact=exact)} == {"Paper", "Scissors", "Pass"}
