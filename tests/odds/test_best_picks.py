"""Secret picks are solved as a mix, and no pick is ever read."""

import numpy as np
import pytest

from tests.engine.helpers import rules
from tests.odds.brute_force import best_secret_score, matrix_value
from tests.odds.helpers import before
from tests.odds.test_best import BEST, BLOCK, best, near, opened, solution
from tussle import Action, play
from tussle.odds.advice import advise
from tussle.odds.best.solving.matrix import best_mixes
from tussle.odds.budget import Budget
from tussle.odds.effort import Effort
from tussle.odds.opponent import Opponent
from tussle.render.odds import advice_row

HANDS = """
pools.grit.full = "me.sheet.might"
fight.score = "sum(f.grit for f in side)"
picks.beats = { Poke = "Chop", Chop = "Wrap", Wrap = "Poke" }
picks.win = "foe loses move.force grit"
kinds.hand = { targets = "opponents", fields.force = 1 }
moves.Poke = { kind = "hand", targets = "opponents", force = 2, does = "stop" }
moves.Chop = { kind = "hand" }
moves.Wrap = { kind = "hand" }
"""


def shares(weighed):
    return {one.aim.move: one.share for one in weighed}


@pytest.mark.parametrize("seed", range(4))
def test_tables_against_a_linear_program(seed):
    """Small whole numbers make many ties, and the tiny noise on them is what rounding trips over."""
    random = np.random.default_rng(seed)
    rows, columns = random.integers(2, 6, 2)
    table = random.integers(-2, 3, (rows, columns, 3, 4)) / 2 + random.normal(size=(rows, columns, 3, 4)) * 1e-11
    allowed = np.ones((rows, 3, 1), bool), np.ones((columns, 1, 4), bool)
    allowed[0][0, 0] = allowed[1][0, 0, 0] = False
    values, (first, second) = best_mixes(table, allowed, Budget(10_000))
    for cell in np.ndindex(3, 4):
        assert values[cell] == near(matrix_value(table[int(cell[0] == 0) :, int(cell[1] == 0) :, *cell]))
    assert not first[0, 0].any()
    assert not second[0, :, 0].any()


@pytest.mark.parametrize(
    ("more", "terms"),
    [
        ("", {"rounds": 3}),
        ('moves.Mend = { uses = 1, does = "me gains d2 grit" }', {"rounds": 2}),
        ('moves.Wrap.needs = { rule = "me.grit > 1", message = "No." }', {"rounds": 3}),
        ("picks.count = 2\nmoves.Poke.cooldown = 1\nfight.built_in.Pass = false", {"rounds": 1}),
    ],
)
def test_small_games_against_brute_force(more, terms):
    start = before(rules(HANDS, more), {"might": 3}, {"might": 2}, **terms)
    assert best(start).score("A") == near(best_secret_score(start))


def test_a_fight_without_a_limit_is_worth_what_a_very_long_one_is():
    endless, limited = (before(rules(HANDS), {}, {"might": 2}, **terms) for terms in ({}, {"rounds": 60}))
    assert best(endless).score("A") == near(best(limited).score("A"))
    assert 0.55 < best(endless).score("A") < 0.95


def test_the_hand_that_beats_the_strongest_is_played_most():
    """In one round with 2 grit each, a pick is worth its force to the winner: the mix is 1 to 1 to 2."""
    book = rules(HANDS, 'fight.on.limit = "for f in fighters where f.grit == 1 and d2 == 1: set f.grit = 2"')
    mix = shares(solution().weigh(opened(before(book, {"might": 2}, {"might": 2}, rounds=1)), 0, BEST))
    assert mix == near({"Poke": 0.25, "Chop": 0.25, "Wrap": 0.5, "Pass": 0})


def test_the_others_pick_is_never_read():
    fight, solved = opened(before(rules(HANDS), {}, {"might": 2})), solution()
    unseen = solved.weigh(fight, 1, BEST)
    for hand in ("Poke", "Chop", "Wrap"):
        picked = play(fight, Action("A", hand))[0]
        assert solved.weigh(picked, 1, BEST) == unseen
        assert solved.score(picked, 1, BEST) == solved.score(fight, 1, BEST)


def test_a_list_goes_on_from_its_own_first_pick():
    fight = opened(before(rules(HANDS, "picks.count = 2\nmoves.Poke.cooldown = 1"), {}, {}, rounds=1))
    mix = shares(solution().weigh(play(fight, Action("A", "Poke"))[0], 0, BEST))
    assert set(mix) == {"Chop", "Wrap", "Pass"}
    assert sum(mix.values()) == near(1)


def test_a_free_move_is_made_in_the_open_before_the_picks():
    tonic = 'moves.Tonic = { timing = "free", uses = 1, does = "me gains 1 grit" }\npools.grit.start = "me.might - 1"'
    start = before(rules(HANDS, tonic), {}, {"might": 4})
    assert best(start).score("A") == near(best(before(rules(HANDS), {}, {"might": 4})).score("A"))
    assert sum(shares(solution().weigh(opened(start), 1, BEST)).values()) == near(1)


def test_advice_on_a_pick_says_how_often_to_make_it():
    advice = advise(opened(before(rules(HANDS), {"might": 1}, {"might": 1})), Effort(), "A", BEST)
    assert [advice_row(one)[2:] for one in advice] == [("50.0%", "play it 33.3% of the time")] * 3 + [
        ("0%", "leave it out")
    ]


def test_points_without_a_top_and_rounds_that_break_a_tie():
    """Poke scores 2. Whoever leads after the limit wins, and a tie plays on."""
    race = """
        pools.grit.show = "hidden"
        pools.lead.show = "bar"
        picks.win = "me gains move.force lead"
        fight = { score = "me.lead", tie_rounds = 99, on.enter = "me gains me.might - 3 lead" }
    """
    start = before(rules(HANDS, race), {"might": 4}, {}, rounds=2)
    even_at_a_tie = before(rules(HANDS, race, "fight.tie_rounds = 0"), {"might": 4}, {}, rounds=2)
    odds = best(start)
    assert (odds.score("A"), odds.draw) == (near(best_secret_score(even_at_a_tie)), near(0))


def test_a_pick_that_would_come_before_the_others_answer_is_estimated_and_later_ones_are_exact_again():
    dart = (
        'moves.Dart = { timing = "free", uses = 1, targets = "opponents", does = "ask foe to answer with force = 1" }'
    )
    fight = opened(before(rules(HANDS, dart, BLOCK), {"might": 1}, {"might": 1}, rounds=1))
    opponent = Opponent(Effort(sample_work=20))
    assert not opponent.weigh(play(fight, Action("A", "Dart"))[0], 0).exact
    assert opponent.weigh(fight, 0).exact
