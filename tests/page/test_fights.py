"""The page's screens, as a player and a judge use them."""

import json
from random import Random

import pytest

from tests.page.device import BASE, Device, started
from tussle.builder import build
from tussle.match import verify
from tussle.rulebook import bundled_names, bundled_text

PROSE = "[b]She leaps[/b] & <i>bites</i>. " + "word " * 400
TEAMS = [("Ash", "Red"), ("Bay", "Red"), ("Cinder", "Blue")]


def built(template, how, **answers):
    device = Device().visit("")
    device.press("Use this game", files={"rulebook": ("mine.toml", build(template, answers).encode())})
    return device.press("Use two example").press("Start the fight", {"how": how})


@pytest.fixture
def duel():
    return built("hit", "players").roll(Random(1)).press("Take")


def move(device, rng, **typed):
    return device.press("Make this move", {"text": PROSE, **typed}).roll(rng)


@pytest.mark.parametrize("game", bundled_names())
def test_two_players_share_nothing_but_posts(game):
    rng = Random(1)
    post = started(game, "players", limit=2).roll(rng).copied
    for _ in range(20):
        device = Device().visit("").press("Open the fight", {"paste": post})
        if device.linked.fight.over:
            break
        for _ in range(4):
            if not device.address.endswith("/post"):
                move(device, rng)
        post = device.copied
        assert post.endswith(BASE + "#" + device.linked.code)
        assert post.startswith(PROSE.strip()) or device.linked.fight.over
    assert device.linked.fight.over
    assert "drawn" not in {entry.source for entry in device.linked.match.entries if entry.dice}
    for tab in ("Log", "Rules", "Odds", "More", "Fight"):
        assert device.press(tab).html.count("<h1") == 1
    assert device.press("Start another").press("Use two example").press("Start the fight").roll(rng).linked.step == 0


def test_dice_that_may_be_needed_are_on_the_same_screen_and_spare_ones_are_dropped(duel):
    duel.press("Make this move", {"text": PROSE})
    (to_hit, _, sure), (damage, _, also_sure) = duel.dice
    assert (sure, also_sure) == (True, False)
    waiting, address = dict(duel.stored), duel.address
    faces = {}
    for roll in (1, 20):
        duel.stored = dict(waiting)
        duel.visit(address).press("Use these dice", {to_hit: roll, damage: 3})
        faces[roll] = [die.face for die in duel.linked.latest()[-1].dice]
        assert duel.copied.startswith(PROSE.strip())
        assert "entered by hand" in duel.copied
    assert faces == {1: [1], 20: [20, 3]}


def test_a_die_that_was_left_out_is_asked_for_and_an_impossible_one_is_refused(duel):
    (to_hit, *_), (damage, *_) = duel.press("Make this move", {"text": PROSE}).dice
    assert "can't show 21" in duel.press("Use these dice", {to_hit: 21}).text
    assert [name for name, *_ in duel.press("Use these dice", {to_hit: 20}).dice] == [damage]
    assert [name for name, *_ in duel.visit(duel.address).dice] == [damage]
    assert [die.face for die in duel.press("Use these dice", {damage: 2}).linked.latest()[-1].dice] == [20, 2]


def test_a_short_post_is_refused_and_handed_back():
    device = started("frith", "players").roll(Random(1)).press("Take")
    needed = device.linked.match.view(device.linked.fight.waiting_for[0]).words_needed
    assert f"{needed - 2} more to go" in device.ask(device.address, [("text", "Too short"), ("live", "words")]).html
    device.press("Make this move", {"text": "Too short"})
    assert device.linked.step == 0
    assert 'role="alert"' in device.html
    assert "Too short" in device.text


def test_an_old_link_says_so_and_a_second_try_from_it_is_found_out(duel):
    old, rng = duel.address, Random(2)
    first = move(duel, rng).copied
    assert "may be an old link" in duel.visit(old).text
    assert "link follows" in duel.press("Compare them").text
    second = move(Device().visit(old), rng).copied
    assert "does not follow from your last move" in duel.visit(second).text
    compared = Device().visit(first).press("More").press("Compare", {"other": second}).text
    assert "part at step 1" in compared
    assert "The other link" in compared


def test_a_mistyped_die_is_corrected_and_the_record_verifies(duel):
    (to_hit, *_), (damage, *_) = duel.press("Make this move", {"text": PROSE}).dice
    duel.press("Use these dice", {to_hit: 20, damage: 6}).press("Log").press("Fix #1")
    assert "Say why" in duel.press("Fix it").text
    duel.press("Fix it", {"reason": "It was a 2", "retype": "on"}).press("Use these dice", {to_hit: 2})
    assert "Correction" in duel.copied
    assert len({one.pools for one in duel.linked.match.entries[-1].status.fighters}) == 1
    assert "Replaced by correction #2" in duel.press("Log").text
    _, text = duel.press("More").press("Download the record").reply.download
    assert verify(json.loads(text)).ok
    assert len(json.loads(text)["entries"]) == 3


def test_a_judge_changes_a_number_and_ends_the_fight(duel):
    assert "Out of bounds" in duel.press("More").press("Change it", {"amount": "-3", "reason": "Out of bounds"}).copied
    winner = duel.linked.fight.names[1]
    assert f"{winner} wins" in duel.press("More").press("End it", {"winner": winner, "reason": "No show"}).copied


@pytest.mark.parametrize(("how", "said"), [("judge", "device"), ("judge-forum", "by hand")])
@pytest.mark.parametrize("game", ["ilrea", "clans"])
def test_a_judge_plays_a_round_at_a_time(game, how, said):
    device = started(game, how).roll(Random(1))
    for _ in range(2):
        device.press("Play the round").roll(Random(1))
    assert device.linked.fight.round > 1
    assert said in device.copied
    assert "on trust" in device.copied


def test_a_judge_gives_marks():
    device = built("judged", "judge")
    for _ in range(10):
        if not device.linked.fight.awaits_marks:
            device.press("Play the round")
    boxes = {one["name"]: one["max"] for one in device.screen.controls if one.get("name", "").startswith("mark-")}
    assert 'role="alert"' in device.press("Give these marks", dict.fromkeys(boxes, 999)).html
    assert "Well fought" in device.press("Give these marks", boxes | {"reason": "Well fought"}).copied
    step = next(entry.step for entry in device.linked.match.entries if hasattr(entry.action, "marks"))
    assert "Correction" in device.press("Log").press(f"Fix #{step}").press("Fix it", {"reason": "A slip"}).copied


def picks(device):
    ticks = [one for one in device.screen.controls if one.get("name", "").endswith(":move") and one["value"]]
    return {one["name"]: one["value"] for one in reversed(ticks)}


@pytest.mark.parametrize("answers", [{}, {"pick_count": 3}])
def test_secret_picks_need_a_judge_who_enters_them_all_at_once(answers):
    assert "need a judge" in built("secret", "players", **answers).text
    device = built("secret", "judge", **answers)
    chosen = picks(device)
    assert len(chosen) == 2 * answers.get("pick_count", 1)
    assert 'role="alert"' in device.press("Play the round", dict([*chosen.items()][:1])).html
    assert device.linked.step == 0
    assert device.press("Play the round", chosen).linked.step > 0


def test_odds_come_in_slices_and_favour_the_one_who_is_ahead(duel):
    duel.press("More").press("Change it", {"amount": "-15", "reason": "Hurt"})
    ahead, slices = duel.linked.fight.names[1], 1
    while "data-load" in duel.visit(f"{duel.linked.code}/odds/more").html:
        slices += 1
    assert slices > 1
    assert duel.text.startswith(f"{ahead} ≈")


def test_what_was_understood_is_shown_and_a_bad_sheet_stops_the_start():
    device = Device().visit("game/ilrea").press("Use two example")
    blocks = next(one["value"] for one in device.screen.controls if one.get("name") == "blocks")
    assert device.text.count("Ready") == 2
    device.press("Start the fight", {"blocks": blocks + "\n\nName: Cinder\nFur: grey"})
    assert "Cinder Needs a look" in device.text
    assert "Left out: Fur: grey" in device.text
    assert "two stat blocks" in device.press("Start the fight", {"blocks": "hello"}).text


def test_a_name_puts_no_markup_on_any_screen():
    hostile = "<img src=x>"
    device = Device().visit("game/ilrea").press("Use two example")
    blocks = next(one["value"] for one in device.screen.controls if one.get("name") == "blocks")
    blocks = f"Name: {hostile.replace('<', '&lt;')}\n" + blocks.partition("\n")[2]
    code = move(
        device.press("Start the fight", {"blocks": blocks}).roll(Random(1)).press("Take"), Random(1)
    ).linked.code
    assert hostile in device.linked.fight.names
    for screen in ("", "/post", "/log", "/more", "/odds", "/fix/1"):
        assert hostile in device.visit(code + screen).text
        assert "img" not in device.screen.tags


def test_a_communitys_own_game_is_listed_first_and_a_bad_file_or_link_gets_its_reason(duel):
    own = bundled_text("clans").replace('name = "Clans"', 'name = "Wolves"', 1)
    device = Device(**{"our wolves": own}).visit("")
    assert device.text.index("Wolves") < device.text.index("Clans")
    assert "Wolves: the rules" in device.press("Wolves").press("Read the rules").text
    assert "mine.toml" in device.visit("").press("Use this game", files={"rulebook": ("mine.toml", b"name = ")}).text
    assert "no fight link" in device.press("Open the fight", {"paste": "hello"}).text
    assert "cut short" in device.visit(duel.linked.code[:-9]).text
    for address in ("nowhere", "game/none", "build/none/game", "build/hit/none"):
        assert "did not open" in device.visit(address).text
    for suffix in ("/dice", "/as/99", "/as/x"):
        assert "Your turn" in device.visit(duel.linked.code + suffix).text


def test_a_draw_is_offered_with_a_turn_and_a_forfeit_keeps_her_writing(duel):
    offered = move(Device().visit(duel.address).press("Draw"), Random(1)).copied
    other = Device().visit(offered)
    assert "offers a draw" in other.text
    assert "A draw by agreement" in other.press("Draw").copied
    assert duel.press("Forfeit", {"text": "She runs."}).copied.startswith("She runs.")
    assert duel.linked.fight.over


def test_teammates_who_act_in_any_order_say_who_they_are():
    sheets = (f"Name: {name}\nSide: {side}\nHealth: 20\nStrength: 5\nEndurance: 2\nProwess: 1" for name, side in TEAMS)
    device = started("ilrea", "players", "\n\n".join(sheets), any_order="on").roll(Random(1)).press("Take")
    assert "Your turn, Bay" in device.press("I'm Bay").text
    assert move(device, Random(1)).linked.latest()[-1].action.by == "Bay"
    assert "Your turn, Ash" in Device().visit(device.copied).text
