"""What a balance report says of moves, and the changes that it offers."""

import json
from decimal import Decimal
from functools import cache
from io import BytesIO

import pytest
from PIL import Image

from tests.odds.helpers import CAT, rabbit
from tussle import limits, load_rulebook
from tussle.campaign import Game
from tussle.odds.balance import tweaks
from tussle.odds.balance.duels import CountedEffort, DuelSimulator
from tussle.odds.balance.holders import holder_of
from tussle.odds.balance.moves import uses_in
from tussle.odds.balance.question import Question
from tussle.odds.balance.study import balance
from tussle.odds.play import Play
from tussle.render.balance.advice import advice, summary, tweak_in_words
from tussle.render.balance.page import report_page
from tussle.render.balance.pictures import pictures
from tussle.render.balance.tables import balance_data
from tussle.render.markup import BBCODE
from tussle.rulebook import bundled_names, bundled_text, read_options, rulebook_from_text

GAME = """
format = 1
name = "Tiny"
sheet.level = { type = "whole", min = 1 }
sheet.known = { type = "list", of = "moves", default = [] }
pools.grit = { full = 12, floor = 0 }
fight.on.loss = "if me.grit <= 0: me becomes out"
fight.order = "if(d2 == 1, fighters, reverse(fighters))"
[kinds.blow]
targets = "opponents"
fields = { level = 1, bonus = 0, hits = 3 }
needs = { rule = "move in me.known or (move.level and me.level >= move.level)", message = "No.", hides = true }
does = "if d6 <= move.hits: foe loses d3 + move.bonus grit"
[moves]
Poke = { kind = "blow" }
"""
BEST = Play(best=True)


def found_in(text, roster=({"level": 2}, {"level": 2}), play=BEST):
    named = roster and [{"name": f"[b]{number}"} | sheet for number, sheet in enumerate(roster)]
    return balance(Question(rulebook_from_text(text, "tiny.toml"), named, play=play), 1, lambda *_: None)


@cache
def with_moves(moves):
    return found_in(GAME + moves)


def verdicts(found):
    return {move: rating.verdict for move, rating in found.before.moves.items()}


def after_its_fix(found):
    document = found.rulebook.document
    text = json.dumps(found.before.faults[0].fix.tweak.applied(document.data), default=float)
    return found_in(text, found.question.roster, found.question.play)


SMASH = 'Smash = { kind = "blow", bonus = 10, hits = 2 }'


def test_a_move_that_is_always_the_answer_gets_a_fix_that_holds_in_a_new_report():
    found = with_moves(SMASH)
    assert verdicts(found) == {"Poke": "useful", "Smash": "always"}
    [offered] = advice(found)
    assert offered.why.startswith("Smash is nearly always the answer. Without it, a fighter scores")
    assert offered.do == "Change Smash's bonus from 10 to 1."
    again, fix = after_its_fix(found), found.before.faults[0].fix
    assert verdicts(again) == {"Poke": "useful", "Smash": "useful"}
    figures = [balance_data(one)["moves"][1]["without"] for one in (found, again)]
    assert (fix.before, fix.after, fix.enough) == (*map(pytest.approx, figures), True)


def test_a_strictly_worse_move_is_at_fault_and_not_the_plain_one():
    found = with_moves('Pat = { kind = "blow", hits = 1 }')
    assert verdicts(found) == {"Poke": "useful", "Pat": "never"}
    assert advice(found)[0].why.startswith("Pat is never worth playing: best play picks Poke instead.")
    assert verdicts(after_its_fix(found)) == {"Poke": "useful", "Pat": "useful"}


def test_a_weak_move_that_comes_at_a_level_does_not_make_its_better_a_fault():
    found = with_moves('Jab = { kind = "blow", level = 2, bonus = 1 }\nPat = { kind = "blow", level = 2 }')
    assert [fault[:2] for fault in found.before.faults] == [("never", "Pat")]


def test_an_early_move_that_beats_a_later_one_is_weakened():
    found = with_moves('Kick = { kind = "blow", level = 2, bonus = 6 }\nBite = { kind = "blow", level = 4, bonus = 3 }')
    assert [one.do for one in advice(found)] == ["Change Kick's hits from 3 to 2."]
    assert not after_its_fix(found).before.faults


@pytest.mark.parametrize("sheet", [{"arm": 3, "wit": 1}, {"arm": 1, "wit": 5}])
def test_a_move_that_suits_one_build_is_no_fault_whichever_build_the_roster_has(sheet):
    stats = 'sheet.arm.type = "whole"\nsheet.wit.type = "whole"\n[kinds.blow]'
    game = GAME.replace("[kinds.blow]", stats).replace("move.bonus", "me.arm")
    wit = 'Taunt = { targets = "opponents", does = "if d2 == 1: foe loses d3 + me.wit grit" }'
    found = found_in(game + wit, [{"level": 1} | sheet] * 2)
    assert not {"always", "never"} & set(verdicts(found).values())


def test_a_move_that_any_one_turn_could_do_without_is_still_weighed():
    pit, pet = load_rulebook("pit"), {"hp": 15, "strength": 2, "dexterity": 1, "mentality": 9}
    effort, pet = CountedEffort(charted=False), pet | {"name": "Pet", "moves": ["Ember", "Bite"]}
    simulator = DuelSimulator(pit.document.text, "pit.toml", {}, None, None, effort, BEST)
    ember = uses_in(simulator, pet, pet, ())[1]
    assert (ember.move, ember.needed, ember.idle) == ("Ember", 0, False)


def test_it_says_so_if_no_number_helps():
    [offered] = advice(with_moves('Nap = { does = "me loses 1 grit" }'))
    assert (offered.tweak, offered.result[:8], offered.result[-11:]) == (None, "We tried", "none helps.")


def test_moves_that_are_outgrown_or_that_nobody_has_are_rated_on_made_up_sheets():
    found = with_moves('Jab = { kind = "blow", level = 2, bonus = 1 }\nGem = { kind = "blow", level = 0, bonus = 2 }')
    assert (found.before.faults, verdicts(found)["Gem"]) == ((), "upgrade")
    assert [(one.values["level"], one.values["known"]) for one in found.before.made_up] == [(1, ()), (2, ("Gem",))]
    assert "level\u00a02 · known\u00a0Gem" in report_page(found)


@pytest.mark.parametrize(
    ("game", "smash", "sheet"),
    [("frith", "level = 1", rabbit(1, 4, 2, 2, 14)), ("ilrea", 'stat = "me.strength"', CAT | {"health": 4})],
)
def test_an_attack_with_ten_more_is_caught_in_a_bundled_game(game, smash, sheet, monkeypatch):
    monkeypatch.setattr(limits, "BALANCE_STAGE_WORK", 0)
    data = rulebook_from_text(f'{bundled_text(game)}\n[moves.Smash]\nkind = "attack"\nbonus = 10\n{smash}', game)
    kept = {name: data.document.data["moves"][name] for name in ("Attack", "Defend", "Smash")}
    small = data.document.data | {"moves": kept, "wording": {}, "items": {}}
    small["sheet"] = small["sheet"] | ({"skills": {"type": "list", "default": []}} if game == "ilrea" else {})
    found = found_in(json.dumps(small), [sheet, sheet])
    assert verdicts(found) == {"Attack": "never", "Defend": "only", "Smash": "always"}


def test_the_defence_that_is_left_when_another_runs_out_is_no_fault():
    asks = GAME.replace("foe loses d3 + move.bonus grit", "ask foe to answer with blow = 4")
    answers = """Duck = { timing = "answer", does = "me loses asked.blow grit" }
    Block = { timing = "answer", cooldown = 1, does = "me loses asked.blow - 1 grit" }"""
    assert verdicts(found_in(asks + answers))["Duck"] == "useful"


@pytest.mark.parametrize("game", bundled_names())
def test_a_sheet_is_made_up_for_every_move_of_a_bundled_game(game):
    rulebook = load_rulebook(game)
    like = {
        "frith": rabbit(1, 4, 2, 2, 14),
        "ilrea": CAT | {"health": 30},
        "pit": {"hp": 9, "strength": 1, "dexterity": 1, "mentality": 1, "moves": ["Blur"]},
        "clans": {"clan_rank": "Warrior"},
        "contest": {"elegance": 1, "daring": 1, "wit": 1},
    }[game] | {"name": "A"}
    rules = Game(rulebook, read_options(rulebook, {}))
    assert [move for move in rulebook.moves if not holder_of(rules, like, move, least=True)] == []


DICE_START = 'fight.order = "if(d2 == 1, fighters, reverse(fighters))"\n'
BUILDS = """sheet = { might.type = "whole", hide.type = "whole" }
creation = { points = 2, base = { might = 0, hide = 0 } }
"""


@pytest.mark.parametrize(
    ("problem", "steps", "more"),
    [
        ("first move", "if d6 >= 2: foe loses d8 grit", ""),
        ("stalemates", "foe loses max(0, d4 - 4) grit", DICE_START),
        ("dominant", "if d2 == 1: foe loses max(1, d4 + 2 * me.might - foe.hide) grit", DICE_START + BUILDS),
        ("idle stat", "if d2 == 1: foe loses 2 + me.might // 6 grit", DICE_START + 'sheet.might.type = "whole"'),
    ],
)
def test_a_fix_for_the_whole_game_removes_its_fault(problem, steps, more):
    text = GAME.split("sheet")[0] + "\n".join(GAME.splitlines()[5:7])
    text += f'\nmoves.Poke = {{ targets = "others", does = "{steps}" }}\n{more}'
    roster = None if problem == "dominant" else [{"might": 3} if "might" in steps else {}] * 2
    found = found_in(text, roster, Play())
    assert [(one.problem, one.fix.enough) for one in found.before.faults] == [(problem, True)]
    assert after_its_fix(found).before.faults == ()


def test_numbers_are_changed_where_they_stand_and_named_in_plain_words():
    pit = load_rulebook("pit")

    def nearest(move):
        return [tweak_in_words(pit, ladder[0]) for ladder in tweaks.of_move(pit, move, weaken=True)]

    assert "In Scratch's damage, change “1-4” to “1-5”." in nearest("Scratch")
    assert {"Give Bite a cooldown of 1 turn.", "Limit Bite to 3 uses a fight."} < set(nearest("Bite"))
    assert "In Healing Aura's steps, change “me gains 4 hp” to “me gains 5 hp”." in nearest("Healing Aura")
    assert "Change what Shaken multiplies accuracy by from 0.5 to 0.25." in nearest("Roar")
    quarter = tweaks.Tweak(("effects", "Shaken", "changes", "accuracy", "times"), 0.5, 0.25).applied(pit.document.data)
    assert quarter["effects"]["Shaken"]["changes"] == {"accuracy": {"times": Decimal("0.25")}}
    assert pit.document.data != quarter


def test_the_pictures_fit_a_phone_and_the_post_keeps_names_as_text():
    found = with_moves(SMASH)
    drawn = {name: Image.open(BytesIO(png)) for name, png in pictures(found)}
    assert {name: (one.format, one.width) for name, one in drawn.items()} == dict.fromkeys(
        ["moves.png", "fighters.png", "stats.png", "lengths.png", "matchups.png"], ("PNG", 800)
    )
    post = BBCODE.lines(summary(found, short=True))
    assert "[b]Change Smash's bonus from 10 to 1.[/b]" in post
    assert "b]0" in post
    assert "[b]0" not in post
