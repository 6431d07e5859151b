"""Pages that wait for the worker show its answer without being reloaded by hand."""

from types import SimpleNamespace

from tests.browser.steps import follow, main_button, pick, press, shows, unfold
from tests.odds.test_move_ratings import GAME, SMASH
from tests.site.odds.test_pages import warren, work
from tests.site.world import world
from tussle.site.core import jobs
from tussle.site.practice.services import practices


def worked_out(page, answer):
    shows(page, "In line")
    work()
    shows(page, answer)


def test_a_player_asks_for_odds_and_advice_on_a_phone(phone):
    place = warren(advice=True, challenge_odds=True)
    page = phone(place.one, follows=True)
    page.goto(place.community.get_absolute_url())
    follow(page, "Who would win?")
    pick(page, "Defender", "Birch")
    press(page, "Work out the odds")
    worked_out(page, "Ash wins 28.6%")

    page.goto(place.challenge(rounds=1).get_absolute_url())
    worked_out(page, "A draw")

    page.goto(place.fight().seats.get(name="Ash").get_absolute_url())
    unfold(page, "Your chance to win after each move")
    worked_out(page, "Attack on Birch 28.6%")


def test_a_player_practises_forfeits_and_tries_a_harder_one(phone, monkeypatch):
    def thought(answer):
        page.locator(".thinking").wait_for()
        assert jobs.work_once("practice")
        shows(page, answer)

    monkeypatch.setattr(practices, "secrets", SimpleNamespace(token_hex=lambda _: "a"))  # She wins the roll to start.
    place = warren()
    page = phone(place.one, follows=True)
    page.goto(place.cast[0].get_absolute_url())
    follow(page, "Practice")
    page.get_by_role("button", name="Easy").click()
    page.get_by_role("radio", name="Pass").check()
    main_button(page).click()
    thought("Your turn")
    unfold(page, "Forfeit")
    press(page, "Forfeit")
    thought("You played: Pass")
    press(page, "Try a harder one")
    shows(page, "Practice · Fair")


def test_an_admin_reads_a_balance_report_on_a_phone_and_takes_its_advice(phone):
    page = phone(world(text=GAME + SMASH.replace("Smash", "W" * 40)).admin, follows=True)
    page.goto("/c/glade/staff/")
    follow(page, "Are the rules fair?")
    press(page, "Make the report")
    worked_out(page, "bonus from 10 to 1.")
    with page.expect_download() as saved:
        page.get_by_text("Save as a picture").first.click()
    assert saved.value.suggested_filename == "glade-moves.png"
    press(page, "Put this in the draft")
    shows(page, "This is in the draft.")
