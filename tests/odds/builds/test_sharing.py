"""Work that is shared between builds gives the odds that each duel has on its own."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from tests.odds.builds.games import game, ilrea, quietly
from tests.odds.helpers import before, exact
from tussle import LimitError, RuleError
from tussle.builder.building import build
from tussle.odds.balance.question import Question, games_of
from tussle.odds.builds.listing import all_builds
from tussle.odds.builds.means import Means
from tussle.odds.builds.study import pairings_of, study_all_builds
from tussle.odds.play import Play
from tussle.rulebook import rulebook_from_text

PAIRS = 6
PLAYING, SINGLY = "Playing the actions that differ", "Working out the duels one by one"


def hit(*steps):
    return 'moves.Hit.does = """' + "\n".join(steps) + '"""\n'


BLOW = "foe loses d4 + me.might - foe.guard grit"
TOGETHER = {
    "full health caps a gain": hit(BLOW, "if d3 == 1: me gains 2 grit"),
    "a gain is capped before a loss": hit(BLOW, "me gains 2 grit", "me loses 2 grit"),
    "full health is read": hit("foe loses d2 + foe.full.grit // 2 + min(me.full.grit, 4) - me.grit grit"),
    "first health is read": 'pools.grit.start = "2 + me.guard"\n' + hit("foe loses d(me.start.grit) - 1 grit"),
    "health is set to full": hit(BLOW, "if d6 == 1: set me.grit = me.full.grit"),
    "health refills": 'pools.grit.refills = "round"',
    "health is not whole": 'pools.grit.full = "3 + me.heart / 2"\n' + hit("foe loses (d4 + me.might) / 2 grit"),
    "health goes below nothing": 'pools.grit.floor = "-1 - me.guard"\nfight.on.loss = "if me.grit < 0: me becomes out"',
    "both healths are compared": hit("foe loses d3 + if(me.grit < foe.grit, me.might, 0) grit", "me loses d2 - 1 grit"),
    "a stat is read only rarely": hit("foe loses 1 grit", "if foe.grit == 1 and d4 == 1: foe gains me.guard grit"),
    "a stat is read only by some": hit("foe loses d2 + if(me.might == 1, foe.guard, 0) grit"),
    "a second pool is spent": """
        pools.puff = { full = "me.guard", show = "number" }
        moves.Slam = { targets = "opponents", costs.puff = 1, does = "foe loses d3 + 1 grit" }
        fight.tactic = ["Slam", "Hit"]""",
    "an effect keeps a number": """
        effects.Cut = { lasts.turns = 1, values.depth = 0, on.turn_end = "me loses this.depth - 3 grit" }
        """
    + hit("foe loses d2 - 1 grit", "if d2 == 1: give foe Cut with depth = me.full.grit"),
    "a choice keeps an effect on": """
        sheet.gift = { type = "choice", of = "effects", always_on = true }
        effects.Strong.changes.might.add = 2
        effects.Tough.changes.guard.add = 1
        creation.chooses = ["gift"]""",
    "the order is rolled": 'fight.initiative = "d4 + me.guard"',
    "the order is rolled each round": 'fight.initiative = "d4 + me.heart"\nfight.reorder = "round"',
    "entering hurts": 'fight.on.enter = "first(opponents) loses d2 + me.might grit"',
    "fights are very long": hit("if d400 <= 1 + me.might: foe loses 1 grit"),
    "fights are very long, with healing": hit(
        "if d50 == 1: foe loses 1 + me.might grit", "if d40 == 1: me gains 1 grit"
    ),
    "fights last for ages": hit("if d100000 <= 1 + me.might: foe loses 1 grit"),
    "some fights never end": hit("foe loses d2 + me.might - 2 * foe.guard grit"),
    "a fight may get stuck": hit("if foe.grit > 2 or me.grit > 2 + foe.guard: foe loses d3 - 1 + me.might grit"),
    "the round is read": hit("foe loses round + me.might grit", "if d2 == 1: foe gains 1 grit"),
    "there are draws": hit(BLOW, "if d10 <= me.guard: declare a draw"),
    "a rule fails only above full health": hit("foe loses d2 + 2 // (1 + me.full.grit - me.grit) grit"),
}
ONE_BY_ONE = {
    "health is rolled": 'pools.grit.full = "d2 + me.heart"\ncreation.points = 2',
    "health depends on the foe": 'pools.grit.full = "2 + me.heart + first(opponents).might"',
    "health depends on the seat": 'pools.grit.full = "2 + me.heart + (me is first(fighters))"',
    "rounds are counted without end": "creation.points = 1\n" + hit("if d4 > 1: foe loses round + me.might grit"),
}


def compared(rulebook, cores=1, claims=False, **terms):
    """Checks seeded pairs against ordinary odds, and gives how far each stage of the work went."""
    question, stages = Question(rulebook, play=Play(claims=claims), **terms), {}
    (played,) = games_of(question)
    builds = all_builds(played, quietly)
    found = pairings_of(question, played, builds, Means(lambda doing, done, _: stages.update({doing: done}), cores))
    pairs = list(product(range(len(builds)), repeat=2))
    for pair in Random(1).sample(pairs, min(PAIRS, len(pairs))):
        odds = exact(replace(before(rulebook, *(builds[one].sheet for one in pair), **terms), play=question.play))
        cell = tuple(found.kinds[one] for one in pair)
        expected = odds.wins["A"] - odds.wins["B"], 1 - odds.endless
        assert (found.lead[cell], found.ends[cell]) == pytest.approx(expected, abs=1e-10)
    return stages


@pytest.mark.parametrize("case", TOGETHER)
def test_duels_that_are_solved_together_are_right_where(case):
    assert SINGLY not in compared(game(TOGETHER[case]))


@pytest.mark.parametrize("case", ONE_BY_ONE)
def test_duels_are_solved_one_by_one_where(case):
    assert SINGLY in compared(game(ONE_BY_ONE[case]))


@pytest.mark.parametrize("terms", [{"rounds": 3}, {"turns": 3}, {"options": {"die": 4}, "cores": 2, "claims": True}])
def test_ilrea_is_right_under_other_terms(terms):
    assert SINGLY not in compared(ilrea(2), **terms)


def test_an_action_is_played_once_for_the_stats_that_it_reads():
    # Strength and endurance each take 7 values. The opening is played once, and there are four kinds of turn.
    assert compared(ilrea(2))[PLAYING] <= 1 + 4 * 7 * 7


@pytest.mark.parametrize(
    ("template", "answers"),
    [
        ("hit", {"hit_bonus": "Aim", "health": "6 + 2 x Heart"}),
        ("opposed", {"attack_bonus": "Aim", "defence_bonus": "Heart"}),
        ("table", {"table_bonus": "Aim", "health": "12 + Heart"}),
        ("chart", {"chart_bonus": "Aim", "stamina_full": "3 + Heart"}),
        ("rounds", {"score_bonus": "Aim", "score_dice": "d4", "score_tie": "draw"}),
        (
            "judged",
            {
                "marks_use": "add",
                "marks_dice": "d4",
                "categories": [{"name": "Style", "most": 3}],
                "marks_bonus": "Aim",
            },
        ),
        ("secret", {"win_points": "1 + Aim", "score_rounds": 2, "score_tie": "draw"}),
    ],
)
def test_the_templates_are_right(template, answers):
    spread = {"fields": [{"name": "Aim"}, {"name": "Heart"}], "start_points": 1, "point_stats": ["Aim", "Heart"]}
    compared(rulebook_from_text(build(template, answers | spread), "built.toml"))


def test_a_rule_that_fails_is_named_with_its_builds():
    with pytest.raises(RuleError, match=r"(?s)The rules can fail for .*guard 2.*moves.Hit.does.*divides by zero"):
        study_all_builds(Question(game(hit("foe loses 1 + 2 // (foe.guard - 2) grit", BLOW))), Means(quietly))


@pytest.mark.parametrize(
    ("text", "work", "duels"),
    [('pools.grit.full = "80 + me.heart"', 16_000, "[1-9][0-9]"), (ONE_BY_ONE["health is rolled"], 50, 36)],
)
def test_too_much_work_is_refused_with_the_count_and_the_limit(text, work, duels):
    with pytest.raises(LimitError, match=f"make {duels} different duels: for duels of this size, the limit is [0-9]"):
        study_all_builds(Question(game(text), rounds=2_400), Means(quietly, work=work))


def test_a_game_with_no_exact_odds_is_refused():
    with pytest.raises(LimitError, match="no exact odds, since a pool holds more than 1,000"):
        study_all_builds(Question(game('pools.grit.full = "2000 + me.heart"')), Means(quietly))
