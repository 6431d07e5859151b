"""Exact odds against known answers, against icepool, and against playing every face."""

from collections import defaultdict
from random import Random
from unittest.mock import patch

import pytest

from tests.engine.helpers import rules
from tests.odds import models
from tests.odds.helpers import CAT, PET, before, by_every_face, exact, rabbit, sampled, shares
from tussle import Action, LimitError, RuleError, limits, load_rulebook, play, start
from tussle.odds.effort import Effort
from tussle.odds.exact import cases, graph, kernels, transitions
from tussle.odds.forecast import forecast
from tussle.odds.start import Start


def near(expected):
    return pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("one", "other", "wins"),
    [
        ((1, 4, 9, 10, 20), (1, 8, 10, 5, 20), 0.286468718399),
        ((3, 9, 12, 11, 80), (3, 12, 10, 7, 90), 0.469138662852),
        ((5, 20, 25, 22, 400), (5, 25, 20, 15, 420), 0.559552958299),
    ],
)
def test_known_rabbits(one, other, wins):
    assert shares(exact(before("frith", rabbit(*one), rabbit(*other)))) == near(
        {"A": wins, "B": 1 - wins, "draw": 0, "endless": 0}
    )


def test_wide_grids_that_depend_on_each_other_and_outlast_the_sweep(monkeypatch):
    book = rules('moves.Poke.does = "stop unless d30 == 1\\nif d2 == 1: me loses d2 grit\\nfoe loses d3 grit"')
    expected = exact(before(book, {}, {}))
    monkeypatch.setattr(kernels, "_WIDE", 0)
    monkeypatch.setattr(transitions, "_LARGE_GRID", 0)
    odds = exact(before(book, {}, {}))
    assert (shares(odds), odds.length.mean) == (near(shares(expected)), pytest.approx(expected.length.mean))
    assert odds.length.reached(0.95) == expected.length.reached(0.95)


def test_a_fight_in_which_nobody_can_be_hurt_is_endless():
    odds = exact(before("ilrea", *[CAT | {"endurance": 20}] * 2))
    assert (shares(odds), odds.length) == ({"A": 0, "B": 0, "draw": 0, "endless": 1}, None)


def test_a_fight_of_thousands_of_rounds_still_ends():
    odds = exact(before("ilrea", *[CAT | {"endurance": 18}] * 2))
    assert (odds.wins["A"], odds.endless) == (near(0.500116064290), 0)
    assert odds.length.reached(0.05) < odds.length.reached(0.5) < odds.length.mean < odds.length.reached(0.95)


def test_the_length_of_a_fight_with_a_chance_of_one_in_400_a_round():
    odds = exact(before("ilrea", CAT | {"endurance": 20}, CAT | {"endurance": 18, "health": 3}))
    assert odds.length.mean == pytest.approx(3 * 400)


def test_a_fight_that_is_endless_only_once_the_magic_is_spent():
    caster = CAT | {"endurance": 20, "prowess": 10, "tactic": ["Direct Magic"]}
    odds = exact(before("ilrea", caster, CAT | {"endurance": 20, "health": 5}))
    felling = sum(15 + mine - 20 - theirs >= 5 for mine in range(1, 21) for theirs in range(1, 21)) / 400
    assert shares(odds) == near({"A": felling, "B": 0, "draw": 0, "endless": 1 - felling})
    assert odds.length.mean == pytest.approx(1)


def test_a_free_move_that_is_played_for_ever_is_endless():
    fidget = rules('moves.Fidget = { timing = "free", does = "set me.grit = d4" }')
    assert exact(before(fidget, {"tactic": ["Fidget"]}, {})).endless == 1


def test_healing_that_makes_cycles_matches_the_gamblers_ruin():
    """One point passes from one to the other each turn, 1,000 times more seldom than not."""
    tug = rules(
        '''
        sheet.begins = { type = "whole" }
        pools.grit = { full = 12, start = "me.begins" }
        fight.tactic = ["Tug"]
        [moves.Tug]
        targets = "opponents"
        does = """
        stop unless d1000 == 1
        me gains 1 grit
        foe loses 1 grit
        """
        '''
    )
    odds = exact(before(tug, {"begins": 3}, {"begins": 9}))
    assert odds.wins["A"] == pytest.approx(0.25, abs=1e-3)
    assert (odds.wins["A"] + odds.wins["B"], odds.endless) == (near(1), 0)
    assert odds.length.mean == pytest.approx(3 * 9 * 500, rel=2e-3)


@pytest.mark.parametrize("seed", range(2))
def test_rabbits_against_icepool(seed):
    random = Random(seed)
    one, other = (
        [random.randint(4, 6), *(random.randint(4, 8) for _ in range(2)), random.randint(3, 5), 40] for _ in "AB"
    )
    start = before("frith", rabbit(*one, tactic=["Bite", "Brace"]), rabbit(*other, tactic=["Kick"]))
    assert shares(exact(start)) == near(models.frith(one, other, (4, 2), (1, 0)) | {"endless": 0})


@pytest.mark.parametrize(("turns", "die"), [(None, 6), (3, 20), (7, 4)])
def test_skills_magic_healing_and_limits_against_icepool(turns, die):
    one = {"health": 30, "strength": 7, "endurance": 9, "prowess": 11}
    other = {"health": 21, "strength": 9, "endurance": 6, "prowess": 10}
    healer = one | {"healer": True, "skills": ["Battle Fury"], "tactic": ["Battle Fury", "Heal"]}
    skills = ["Battle Fury", "Second Wind"]
    caster = other | {"skills": skills, "tactic": [*skills, "Direct Magic"]}
    odds = exact(before("ilrea", healer, caster, turns=turns, options={"die": die}))
    assert shares(odds) == near(models.ilrea(one, other, turns, die) | {"endless": 0})


def test_cooldowns_poison_and_healing_against_icepool():
    one, other = PET | {"hp": 9, "dexterity": 5}, PET | {"hp": 8, "strength": 1, "dexterity": 3}
    healer = one | {"moves": ["Healing Aura", "Venom Fang"], "resists": ["Fire"]}
    odds = exact(before("pit", healer, other | {"moves": ["Lava Spit", "Scratch"]}))
    assert shares(odds) == near(models.pit(one, other) | {"endless": 0})


def in_steps(start):
    """The odds as for a large duel: from remembered steps, and with the matrices of a wide grid."""
    with patch.object(graph, "FEW_ACTIONS", 0), patch.object(kernels, "_WIDE", 0):
        return exact(start)


def assert_as_every_face(start):
    ends, rounds = defaultdict(float), defaultdict(float)
    for (end, number), chance in by_every_face(start).items():
        ends[end] += chance
        rounds[number] += chance
    for odds in (in_steps(start), exact(start)):
        assert shares(odds) == near(dict.fromkeys(shares(odds), 0) | ends)
        assert odds.length.by_round == near(dict(rounds))
    estimate = sampled(start, 4000)
    assert shares(estimate) == pytest.approx(shares(odds), abs=0.035)


FEW_FACES = [
    "quiet drained = min(d4, foe.grit)\nfoe loses drained grit\nme gains drained grit",
    "if me.grit > 5 and foe.grit > 6 and d3 > 1: foe wins\nfoe loses d4 grit",
    "foe loses d4 * 1.5 grit",
    "foe loses ceil(foe.grit / d3) grit",
    "set foe.grit = max(0, me.grit - d6)",
    "if d3 == 1: declare a draw\nif d3 == 1: leave to staff\nfoe loses 3 grit",
    "foe loses min(5, d2 * 400000000000000 / 100000000000000) grit",
]
MANY_FACES = [
    "foe loses d4 grit\nme loses d2 - 1 grit",
    "if me.grit < foe.grit: foe loses d6 grit\nelse: foe loses d2 grit",
    "foe loses d(me.grit) % 4 + abs(d3 - 2) grit",
    "foe loses round(7 / d3) + -d2 // 2 + 7 % d2 grit",
    "foe loses 2d3kh1 + 2d2kl1 grit",
    "foe loses count(f for f in faces(3d2) where f > 1) * pick([1, 3]) grit",
    "foe loses sum(highest(faces(2d3), 1)) + steps(d2) + names(d2) grit",
    "give foe Sore with by = d3\nfoe loses 1 grit",
    "if foe.grit in [d3 + 7, 4]: foe loses 6 grit\nelse: foe loses d2 grit",
]


@pytest.mark.parametrize("does", FEW_FACES + MANY_FACES)
def test_every_kind_of_rule_comes_out_as_when_it_is_played(does):
    book = rules(
        f'''
        fight.score = "sum(f.grit for f in side)"
        tables.steps.bands = [{{ at_least = 0, value = 0 }}, {{ at_least = 2, value = 2 }}]
        tables.names.rows = {{ 1 = 1, 2 = 0 }}
        effects.Sore = {{ lasts.turns = "d2", values.by = 0, on.turn_start = "me loses this.by grit" }}
        moves.Poke.does = """{does}"""
        '''
    )
    assert_as_every_face(before(book, {}, {}, turns=3 if does in FEW_FACES else 2))


@pytest.mark.parametrize("hook", ["me gains 1 grit", "if d2 == 1: foe wins", "foe loses 2 / lost grit", "give me Sore"])
def test_a_hook_on_a_loss_does_not_run_where_nothing_is_lost(hook):
    book = rules(
        f"""
        fight = {{ score = "sum(f.grit for f in side)", on.loss = "{hook}" }}
        effects.Sore.on.turn_start = "me gains 2 grit"
        moves.Poke.does = "foe loses d3 - 1 grit"
        """
    )
    assert_as_every_face(before(book, {}, {}, turns=3))


@pytest.mark.parametrize(
    "then",
    [
        "stop",
        "if dealt > 2: me gains 1 grit",
        "me gains dealt grit",
        "if foe.grit < dealt: me wins",
        "foe loses d2 grit",
    ],
)
def test_throws_that_are_lumped_into_one_amount_can_still_be_read(then, monkeypatch):
    monkeypatch.setattr(cases, "_WORTH_LUMPING", 0)
    does = f"dealt = d4\nfoe loses max(0, dealt + d3 - 3) grit\n{then}"
    book = rules(f'fight.score = "sum(f.grit for f in side)"\npools.grit.full = 6\nmoves.Poke.does = """{does}"""')
    assert_as_every_face(before(book, {}, {}, turns=2))


def test_pools_that_are_rolled_or_have_no_top():
    assert_as_every_face(before(rules('pools.grit.full = "d2 + 2"\nmoves.Poke.does = "foe loses d3 grit"'), {}, {}))
    race = """
        pools.lead = { show = "bar" }
        fight.score = "sum(f.lead for f in side)"
        moves.Poke.does = "me gains 17 * d2 lead"
    """
    book = rules(race + '\npools.grit.show = "number"')
    assert_as_every_face(before(book, {}, {}, rounds=2))


@pytest.mark.parametrize(
    ("moves", "others", "terms"),
    [
        (["Spook", "Blur"], ["Bite"], {"turns": 3}),
        (["Whirlpool", "Focus"], ["Lullaby", "Mud Sling"], {"turns": 5}),
        (["Headbutt", "Roar"], ["Venom Fang"], {"rounds": 2, "options": {"knockouts": "at once"}}),
    ],
)
def test_pit_effects_come_out_as_when_they_are_played(moves, others, terms):
    small = PET | {"hp": 4, "dexterity": 1}
    assert_as_every_face(before("pit", small | {"moves": moves}, small | {"moves": others}, **terms))


@pytest.mark.parametrize(
    ("key", "does"),
    [
        ("", "if foe has Sore: foe loses (Sore on foe).left grit"),
        ("", "if foe has Sore: foe loses (Sore on foe).by grit"),
        ("", "foe loses if(can_use(foe, Jab), 1, 3) grit"),
        ("", "for sore in foe.effects: set sore.by = me.grit // 4"),
        ('tags = ["bad"]', "if foe has bad: foe loses 3 grit"),
        ('again = "stack"', "give foe Sore"),
        ('again = "ignore"', "give foe Sore"),
        ("changes.might.add = 3", "foe loses me.might grit"),
        ("losses.grit.add = 3", "foe loses 1 grit"),
        ('blocks = "effect is Numb"', "give foe Numb"),
        ('forbids = "move is Poke"', "foe loses 3 grit"),
        ("skips_turn = true", "foe loses 3 grit"),
        ('plays_turn = "foe loses 1 grit"', "foe loses 3 grit"),
    ],
)
def test_a_step_is_not_shared_between_situations_that_differ_in_what_it_reads(key, does, monkeypatch):
    book = rules(
        f'''
        fight = {{ score = "sum(f.grit for f in side)", tactic = ["Jab", "Poke"] }}
        moves.Jab = {{ targets = "opponents", uses = 2, cooldown = "d2", does = "if d2 == 1: give foe Sore" }}
        moves.Poke.does = """{does}"""
        effects.Numb = {{ lasts.turns = 1, on.turn_start = "me loses 2 grit" }}
        [effects.Sore]
        lasts.turns = "d2"
        values.by = "d2"
        on.turn_end = "me loses this.by grit"
        {key}
        '''
    )
    monkeypatch.setattr(graph, "FEW_ACTIONS", 10**9)
    start = before(book, {}, {}, turns=4)
    assert shares(in_steps(start)) == near(shares(exact(start)))


def test_effects_that_pile_up_past_the_limit_are_a_fault_with_its_place(monkeypatch):
    monkeypatch.setattr(limits, "EFFECTS", 3)
    book = rules('effects.Sore.again = "stack"\nmoves.Poke.does = "give foe Sore"')
    with pytest.raises(LimitError, match=r"moves.Poke.does.*too many effects"):
        in_steps(before(book, {}, {}))


def test_a_duel_of_many_moves_shares_most_of_its_work():
    """The chance is that of release 0.1.0, which played each situation in full, for five times this work."""
    one = PET | {"moves": ["Headbutt", "Lava Spit", "Venom Fang", "Bite"]}
    other = PET | {"moves": ["Whirlpool", "Healing Aura", "Mud Sling", "Scratch"]}
    odds = forecast(before("pit", one, other), Effort(1_500, 1))
    assert (odds.method, odds.wins["A"]) == ("exact", near(0.981613407744))


def test_ties_that_are_rolled_again_are_shared_out():
    book = rules('fight.order = "rank(f in fighters by d4 + f.might then reroll)"\nmoves.Poke.does = "me wins"')
    assert exact(before(book, {"might": 4}, {})).wins["A"] == near(10 / 13)


def test_odds_go_on_from_an_attack_that_waits():
    sheets = [CAT | {"name": "A", "endurance": 30}, CAT | {"name": "B"}]
    fight, _ = play(start(load_rulebook("ilrea"), sheets, turns=1)[0], Action("A", "Attack"), [5])
    assert shares(exact(Start(fight))) == near({"A": 4 / 20, "B": 0, "draw": 16 / 20, "endless": 0})


def test_a_rule_that_fails_counts_only_where_the_fight_can_get():
    safe = rules('moves.Poke.does = "foe loses 2 + 0 / (foe.grit - 5) grit"')
    assert exact(before(safe, {}, {})).wins["A"] == 1
    unsafe = rules('moves.Poke.does = "foe loses d2 + 0 / (foe.grit - 5) grit"')
    for effort in (Effort(), Effort(samples=100)):
        with pytest.raises(RuleError, match="divides by zero"):
            forecast(before(unsafe, {}, {}), effort)


def test_past_each_limit_it_samples_and_says_why(monkeypatch):
    def why(start, work=limits.ODDS_WORK):
        odds = forecast(start, Effort(work, 100))
        assert (odds.method, odds.samples > 0) == ("sampled", True)
        return odds.why_sampled

    assert why(before("frith", rabbit(9, 99, 5, 5, 1001), rabbit(9, 99, 5, 6, 900))) == "a pool holds more than 1,000"
    assert why(before("ilrea", CAT, CAT, options={"die": 10**6})) == "one action has too many cases"
    assert why(before("ilrea", CAT, CAT, CAT)) == "it has more than two fighters"
    assert why(before("pit", PET, PET), work=20) == "it takes too much work"
    monkeypatch.setattr(limits, "ODDS_STATES", 200)
    assert why(before("ilrea", CAT, CAT)) == "it has more than 200 states"


@pytest.mark.parametrize("whose", [("me", "foe"), ("foe", "me")])
def test_one_health_may_be_set_to_a_number_while_the_other_moves(whose):
    steps = "{} loses d4 grit\\nif d2 == 1: set {}.grit = 5".format(*whose)
    start = before(
        rules(f'pools.grit.full = 5\nfight.score = "me.grit"\nmoves.Poke.does = "{steps}"'), {}, {}, rounds=2
    )
    expected = sum(chance for (end, _), chance in by_every_face(start).items() if end == "A")
    assert exact(start).wins["A"] == pytest.approx(expected, abs=1e-12)
