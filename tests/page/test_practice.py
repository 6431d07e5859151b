"""Practice on the page: the levels, the review, and links from before there were levels."""

from types import SimpleNamespace

import pytest

from tests.page.device import Device, started
from tests.page.test_fights import built
from tussle.builder import templates
from tussle.links import fight
from tussle.rulebook import bundled_names

WITHOUT_A_LEVEL = (
    "fight1x03SNX2BsrDh1qT3xMWB46C93pnp0wwGBhvNHYRL8KtgD4M5VqszThbs4P04yWwy1yPNVRGy0tjjtDv9DP5cVs3tXFs5JxPryjhxLny1"
    "4lN3QhqsRQq7zGpLFJFwjKRlFwBmHJLzdSbwp6VnbwzBGyKfcGCHH7cFKqy0dHy6b68ry57smDQGKNLq"
)
ASH = "Name: Ash\nLevel: 1\nMuscle: 8\nResilience: 10\nSwiftness: 5\nLife: 20"


@pytest.fixture(autouse=True)
def quick_and_seeded(monkeypatch):
    monkeypatch.setattr(fight, "secrets", SimpleNamespace(token_hex=lambda *_: "seed"))
    monkeypatch.setattr(fight, "_WORK_OF_A_MOVE", 10)


def move(device, **typed):
    first = next(one["value"] for one in device.screen.controls if one.get("name") == "move")
    return device.press("Make this move", {"move": first, **typed})


def reviewed(device):
    address = f"{device.linked.code}/review/more"
    while "data-load" in device.visit(address).html:
        pass
    return device.text


@pytest.mark.parametrize("game", bundled_names())
def test_each_game_is_played_to_its_end_with_no_dice_to_type_and_reviewed(game):
    device = started(game, "practice", limit=2)
    while not device.linked.fight.over:
        assert device.linked.fight.waiting_for == (device.linked.fight.names[0],)
        move(device)
    assert "Try a harder one" in device.text
    assert "rough estimates" in reviewed(device)


@pytest.mark.parametrize("template", [one.name for one in templates()])
def test_each_template_is_played_and_reviewed_after_a_forfeit(template):
    device = built(template, "practice")
    step = device.linked.step
    assert move(device).linked.step > step
    assert "Your chance to win" in reviewed(device)


def test_a_list_of_secret_picks_waits_in_the_form_and_is_in_no_link():
    device = built("secret", "practice", pick_count=3)
    address = device.address
    assert "Pick 3 of 3 So far:" in move(move(device)).text
    assert device.address == address
    assert sum(bool(entry.salt) for entry in move(device).linked.match.entries) == 6


def test_one_stat_block_meets_a_twin_and_going_back_rolls_nothing_anew():
    device = started("frith", "practice", ASH, level="easy")
    assert device.linked.fight.names == ["Ash", "Ash's twin"]
    before = device.address
    assert move(device).address == move(device.visit(before)).address
    assert "You forfeited" in device.press("Forfeit").text
    harder = device.press("Try a harder one").linked
    assert (harder.practice.level, harder.fight.names) == ("fair", ["Ash", "Ash's twin"])


def test_a_practice_against_a_tactic_goes_on_and_gets_a_review():
    device = Device().visit(WITHOUT_A_LEVEL)
    while not device.linked.fight.over:
        move(device)
    assert device.linked.practice is None
    assert "Your chance to win" in reviewed(device)
