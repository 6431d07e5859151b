"""Best play against a brute-force solver, against known answers, and against fights that are played by it."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from tests.engine.helpers import BASE, rules
from tests.odds.brute_force import best_score
from tests.odds.helpers import CAT, PET, before, exact, rabbit, sampled
from tussle import Action, RuleError, play
from tussle.engine.play import open_fight
from tussle.language import seeded_dice
from tussle.odds.advice import advise
from tussle.odds.best.solution import Solution
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.effort import Effort
from tussle.odds.forecast import forecast
from tussle.odds.opponent import Opponent
from tussle.odds.play import Play, action_of, legal_aims
from tussle.odds.start import Start
from tussle.render.odds import advice_row
from tussle.rulebook.games import rulebook_from_text

BEST = Play(best=True)


def near(expected):
    return pytest.approx(expected, abs=1e-9)


def best(start, **play):
    return exact(replace(start, play=Play(best=True, **play)))


def opened(start, seed=0):
    return open_fight(start.fight.setup, start.entering, seeded_dice(seed)).fight


def solution():
    return Solution(Budget(60_000))


def cheaply(start):
    """The first fighter's score, in a twentieth of the usual work."""
    return Solution(Budget(3_000)).odds(replace(start, play=BEST), charted=False).score("A")


def move(name, does, more=""):
    return f'[moves.{name}]\n{more}\ndoes = """\n{does}\n"""\n'


AT_A_FOE, ANSWER, FREE = 'targets = "opponents"\n', 'timing = "answer"\n', 'timing = "free"\n'
MOVES = {
    "Gamble": move("Gamble", "if d3 == 1: foe loses 3 grit\nelse: me loses 1 grit", AT_A_FOE),
    "Mend": move("Mend", "foe gains d2 grit", 'targets = "anyone"'),
    "Drain": move("Drain", "foe loses 1 grit\nme gains d2 - 1 grit", AT_A_FOE + "cooldown = 1"),
    "Swing": move("Swing", "ask foe to answer with force = d3", AT_A_FOE),
    "Rage": move("Rage", "ask foe to answer with force = (me.full.grit - me.grit + d2) / 2 // 1", AT_A_FOE),
    "Feint": move("Feint", "ask foe to answer with force = d2, trick = d2", AT_A_FOE + "uses = 1"),
    "Dodge": move("Dodge", "if d2 == 1: me loses asked.force + 1 grit", ANSWER),
    "Counter": move("Counter", "me loses asked.force grit\nif asked.force > d2: foe loses 1 grit", ANSWER + "uses = 1"),
    "Return": move("Return", "me loses 1 grit\nask foe to answer with force = asked.force", ANSWER + "uses = 1"),
    "Rally": move("Rally", "set me.grit = 3", FREE + 'uses = 1\nneeds = { rule = "me.grit < 3", message = "No." }'),
    "Steel": move("Steel", "give me Hard", FREE + "uses = 1"),
    "Guard": move("Guard", "give me Hard"),
    "Truce": move("Truce", "if d3 == 1: declare a draw\nme loses 1 grit"),
    "Finish": move("Finish", "foe loses 2 grit", AT_A_FOE + 'needs = { rule = "foe.grit < me.grit", message = "No." }'),
}
SMALL = """
pools.grit.full = "me.sheet.might"
fight.score = "sum(f.grit for f in side)"
effects.Hard = { lasts.turns = 1, losses.grit.add = -1 }
"""
BLOCK = move("Block", "me loses max(0, asked.force - d2 + 1) grit", ANSWER)
ASKS, ANSWERS = {"Swing", "Rage", "Feint"}, {"Dodge", "Counter", "Return"}


def random_duel(seed, moves=4):
    random = Random(seed)
    poke = random.choice(["foe loses d2 grit", "foe loses d2 - 1 grit", "foe loses 1 grit\\nme loses d2 - 1 grit"])
    chosen = random.sample(sorted(MOVES), moves)
    chosen += ["Swing"] if ANSWERS & {*chosen} and not ASKS & {*chosen} else []
    text = "".join(MOVES[name] for name in chosen) + (BLOCK if ASKS & {*chosen} else "")
    book = rules(f'{SMALL}moves.Poke.does = "{poke}"\n{text}')
    terms = random.choice([{}, {}, {}, {"rounds": 3}, {"turns": 5}])
    return before(book, {"might": random.randint(2, 3)}, {"might": 3}, **terms)


@pytest.mark.parametrize("seed", [1, 2, 3, 5, 6, 8])
def test_small_games_against_brute_force(seed):
    start = random_duel(seed, moves=3)
    assert best(start).score("A") == near(best_score(start))


@pytest.mark.parametrize(
    "start",
    [
        lambda: before("frith", rabbit(3, 2, 1, 2, 3), rabbit(1, 3, 1, 2, 5, moves=["Thump", "Brace"])),
        lambda: before(
            "ilrea",
            CAT | {"health": 3, "prowess": 11, "strength": 3, "endurance": 3, "healer": True},
            CAT | {"health": 3, "strength": 3, "endurance": 3, "skills": ["Resilience"]},
            options={"die": 2},
        ),
        lambda: before("pit", *[PET | {"hp": 4, "dexterity": 1, "moves": ["Ember", "Healing Aura"]}] * 2, rounds=2),
    ],
    ids=["frith", "ilrea", "pit"],
)
def test_the_bundled_games_against_brute_force(start):
    assert best(start()).score("A") == near(best_score(start()))


def test_a_fighter_that_would_lose_heals_for_ever():
    book = rules('moves.Poke.does = "foe loses d2 grit"\nmoves.Rest.does = "me gains me.might grit"')
    odds = best(before(book, {"might": 2}, {"might": 2}))
    assert (odds.score("A"), odds.endless) == (near(0.5), near(1))


def test_a_win_that_is_only_promised_by_a_last_moment_gamble_is_no_win():
    """To one who looks n moves ahead, it pays to wait and then gamble, as the price comes later. It never does."""
    book = rules(
        """
        effects.Doomed = { lasts.turns = 2, skips_turn = true, on.turn_start = "me loses 5 grit" }
        [moves.Poke]
        needs = { rule = "me.might > 3", message = "No." }
        does = "if d3 == 1: me wins\\ngive me Doomed"
        [moves.Bow]
        targets = "opponents"
        needs = { rule = "me.might < 4 and foe lacks Doomed", message = "No." }
        does = "if d5 < 4: foe wins\\nme wins"
        """
    )
    for sheets in (({"might": 4}, {}), ({}, {"might": 4})):
        odds = best(start := before(book, *sheets))
        assert (odds.score("A"), odds.endless) == (near(best_score(start)), near(1))


@pytest.mark.parametrize(("gain", "terms"), [("1", {}), ("1", {"rounds": 12}), ("round % 2", {})])
@pytest.mark.parametrize(("mights", "winner"), [((5, 0), "A"), ((0, 5), "B")])
def test_a_sure_winner_gets_on_with_it_even_if_its_tactic_would_not(gain, terms, mights, winner):
    book = rules(f'moves.Rest = {{ targets = "self", does = "me gains 0 * ({gain}) grit" }}\nfight.tactic = ["Rest"]')
    odds = best(before(book, *({"might": might} for might in mights), **terms))
    assert (odds.wins[winner], odds.endless, odds.length.mean) == near((1, 0, 2))


def test_a_sure_loser_does_not_hurry_to_its_own_end():
    odds = best(before(rules('moves.Fall.does = "me loses 10 grit"'), {"might": 0}, {"might": 4}))
    assert (odds.wins["B"], odds.length.mean) == near((1, 3))


def test_a_fight_is_not_endless_if_either_could_end_it_at_no_loss():
    coin = move("Toss", "if d2 == 1: me wins\nelse: foe wins", AT_A_FOE)
    odds = best(before(rules(coin), {"might": 0}, {"might": 0}))
    assert (odds.wins["A"], odds.endless, odds.length.mean) == near((0.5, 0, 1))


def test_a_draw_on_offer_is_taken_by_the_one_behind():
    fight = opened(before(rules(), {"might": 1}, {"might": 5}))
    by_a, by_b = (play(fight, Action(name, "Draw"))[0] for name in "AB")
    assert (best(Start(by_a)).wins["B"], best(Start(by_b)).draw) == near((1, 1))
    first = advice_row(advise(by_b, Effort(), "A", BEST)[0])
    assert (first.move, first.does) == ("Draw", "nobody wins 100% of the time")
    assert Opponent(Effort(sample_work=20)).action(by_b, 0, "best", Random(0)).move == "Poke"


def test_a_fight_of_hundreds_of_rounds_with_healing():
    book = rules(
        SMALL
        + 'moves.Poke.does = "stop unless d4 == 1\\nstop unless d4 == 1\\nstop unless d4 == 1\\nfoe loses d2 grit"\n'
        + move("Rest", "if d4 == 1: me gains 1 grit")
    )
    odds = best(start := before(book, {"might": 4}, {"might": 3}))
    assert odds.score("A") == near(best_score(start))
    assert odds.length.mean > 100


def test_a_rule_that_reads_the_round_is_followed_for_as_long_as_it_matters():
    text = SMALL + 'moves.Poke.does = "foe loses d2 - 1 + if(round > 2, 1, 0) grit"\n' + MOVES["Gamble"]
    endless, limited = (before(rules(text), {}, {}, **terms) for terms in ({}, {"rounds": 8}))
    assert best(endless).score("A") == near(best_score(limited))


def test_rounds_that_no_rule_can_tell_apart_are_not_counted():
    """Else a fight that never ends has no end of situations."""
    book = rules('moves.Poke.does = "foe loses d2 + (round <= 2) grit"\nmoves.Rest.does = "me gains 10 grit"')
    assert best(before(book, {}, {})).endless == near(1)
    late = best(before(rules('moves.Poke.does = "if 11 < round: me wins"'), {}, {}))
    assert (late.wins["A"], late.length.mean) == near((1, 12))


def test_a_move_that_best_play_avoids_is_followed_as_far_as_it_matters_too():
    book = rules(
        'moves.Poke.does = "if me.might > 3 and round % 20 == 1: me wins"',
        move("Snare", "give me Caught"),
        'effects.Caught = { forbids = "move is Poke", on.turn_start = "if round % 20 == 0 and d2 == 1: me wins" }',
        'moves.Snare.needs = { rule = "me.might > 3 and round == 1", message = "No." }',
        'fight.on.round_end = "if round == 20: declare a draw"',
    )
    weighed = solution().weigh(opened(before(book, {"might": 4}, {})), 0, BEST)
    assert {one.aim.move: one.score for one in weighed} == near({"Poke": 1, "Snare": 0.75, "Pass": 0.5})


def test_a_pool_without_a_top_is_followed_for_as_long_as_it_matters():
    text = SMALL + 'pools.rage.show = "number"\nmoves.Poke.does = "foe loses 1 grit"\n'
    text += move("Focus", "me gains 1 rage") + move("Burst", "foe loses d4 + 1 grit", AT_A_FOE + "costs.rage = 1")
    endless, limited = (before(rules(text), {}, {"might": 4}, **terms) for terms in ({}, {"rounds": 6}))
    assert cheaply(endless) == near(best(limited).score("A"))


def test_a_health_without_a_top_is_followed_for_as_long_as_it_matters():
    text = BASE.replace("me.might", "d6") + move("Rest", "me gains d4 grit")
    pools = "start = 12", "start = 12, full = 90"
    topless, high = (rulebook_from_text(text.replace("full = 10", pool), "tiny.toml") for pool in pools)
    assert cheaply(before(topless, {}, {})) == near(cheaply(before(high, {}, {})))


def test_a_rolled_start_counts_only_if_a_rule_reads_it():
    rolled = 'pools.grit = { full = 20, start = "d20" }\nmoves.Poke.does = "foe loses %s grit"'
    assert cheaply(before(rules(rolled % 1), {}, {})) == near(210 / 400)
    read = rules(rolled % "me.start.grit - 1", 'pools.grit.start = "d3"')
    assert cheaply(start := before(read, {}, {})) == near(best_score(start))


def test_a_fault_counts_if_any_legal_play_can_get_to_it():
    unsafe = rules('moves.Trip = { targets = "opponents", does = "foe gains 0 / (foe.grit - 4) grit" }')
    assert exact(before(unsafe, {}, {})).wins["A"] == 1
    with pytest.raises(RuleError, match="divides by zero"):
        best(before(unsafe, {}, {}))
    safe = rules('moves.Trip = { targets = "opponents", does = "foe gains 0 / (foe.grit - 5) grit" }')
    assert best(before(safe, {}, {})).wins["A"] == near(1)


def test_fights_that_are_played_by_it_end_as_it_says():
    start, solved, wins, fights = random_duel(1), solution(), [], 400
    odds = solved.odds(replace(start, play=BEST), charted=False)
    chosen = {}
    for seed in range(fights):
        fight, step = opened(start, seed), 0
        while not fight.over:
            if fight not in chosen:
                chosen[fight] = max(solved.weigh(fight, fight.acting[0], BEST), key=lambda one: one.share).aim
            fight = play(fight, action_of(fight, chosen[fight], BEST), seeded_dice(seed, step := step + 1))[0]
        wins.append(fight.winners == ("A",))
    assert 0.2 < odds.wins["A"] < 0.8
    assert np.mean(wins) == pytest.approx(odds.wins["A"], abs=0.07)


def test_each_move_is_weighed_by_what_best_play_makes_of_it():
    fight = play(
        opened(before(rules(SMALL + BLOCK + MOVES["Swing"] + MOVES["Dodge"] + MOVES["Rally"]), {}, {})),
        Action("A", "Swing"),
        [1],
    )[0]
    weighed = solution().weigh(fight, 1, BEST)
    assert [one.aim for one in weighed] == list(legal_aims(fight, 1))
    assert sum(one.share for one in weighed) == 1
    assert max(weighed, key=lambda one: one.share).score == near(1 - best_score(Start(fight)))
    for aim, score, _ in weighed:
        assert score == near(exact(Start(fight, aim=aim, play=BEST)).score("B"))


def test_doing_without_a_move_is_as_if_the_rules_lacked_it():
    text = SMALL + 'moves.Poke.does = "foe loses d2 grit"\n' + BLOCK + MOVES["Swing"]
    start, solved = before(rules(text + MOVES["Dodge"] + MOVES["Drain"]), {}, {"might": 4}), solution()
    neither = frozenset((who, name) for who in (0, 1) for name in ("Dodge", "Drain"))
    full, lacking = (solved.odds(replace(start, play=one), False) for one in (BEST, Play(True, without=neither)))
    assert lacking.score("A") == near(best_score(before(rules(text), {}, {"might": 4})))
    assert lacking.score("A") != near(full.score("A"))


def test_it_counts_how_often_a_move_is_played_and_needed():
    book = rules('moves.Smash = { targets = "opponents", does = "foe loses 5 grit" }')
    uses = solution().uses(replace(before(book, {}, {}), play=BEST))[0]
    assert (uses["Smash"], uses["Poke"]) == (pytest.approx((2, 2, 2)), pytest.approx((2, 0, 0)))


def test_the_usual_bonuses_are_those_that_a_sheet_allows():
    fight = opened(before("ilrea", CAT | {"traits": ["horns"]}, CAT | {"armor": 2}))
    attack = action_of(fight, next(legal_aims(fight, 0)), Play(claims=True))
    assert attack.claims == {"sneak": True, "vitals": ["throat"], "trait": True}
    fight = play(fight, attack, [5])[0]
    assert action_of(fight, next(legal_aims(fight, 1)), Play(claims=True)).claims == {
        "ears": True,
        "eyes": True,
        "head": True,
        "armor": True,
        "limbs": "all",
    }


def test_the_usual_bonuses_count_in_all_odds():
    """Without a sneak attack, they come to +2 for each attack and +5 for each defence."""
    fight = opened(before("ilrea", CAT, CAT | {"strength": 2}))
    alike = opened(before("ilrea", CAT | {"strength": 2, "endurance": 5}, CAT | {"strength": 4, "endurance": 5}))
    for name in "AB":
        fight, alike = (play(one, Action(name, "Pass"))[0] for one in (fight, alike))
    expected, ticking = exact(Start(alike)).wins["A"], Start(fight, play=Play(claims=True))
    assert exact(ticking).wins["A"] == near(expected)
    assert best(ticking, claims=True).wins["A"] == near(expected)
    assert sampled(ticking, 4000).wins["A"] == pytest.approx(expected, abs=0.03)
    assert exact(Start(fight)).wins["A"] != pytest.approx(expected, abs=0.03)


def test_past_its_reach_it_estimates_and_says_why():
    odds = forecast(replace(before("ilrea", CAT, CAT, CAT), play=BEST), Effort(100, 100))
    assert (odds.method, odds.why_sampled, odds.play) == ("sampled", "it has more than two fighters", BEST)


def test_no_score_is_called_exact_where_healing_puts_the_end_out_of_sight():
    """The one behind must lose in the end, but each round brings that nearer by less than rounding can show."""
    book = rules(
        SMALL,
        'moves.Poke.does = "foe loses if(me.might > 40, d4, 0) grit"',
        move("Rest", "me gains 3 grit"),
    )
    fight = opened(before(book, {"might": 41}, {"might": 40}))
    for ask in (Solution.score, Solution.weigh):
        with pytest.raises(TooBigError):
            ask(solution(), fight, 0, BEST)
