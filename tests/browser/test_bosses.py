"""A boss event with three hunters, a picker by keyboard, and the points of a new sheet."""

from playwright.sync_api import expect

from tests.browser.steps import PROSE, make_move, press, prose_box, shows, unfold
from tests.site.bosses.hunts import Hunt
from tests.site.core.test_picker import crowd
from tests.site.world import person, world
from tussle.site.core import jobs
from tussle.site.fights.services import starting
from tussle.site.models import Bout


def test_three_hunters_join_and_each_gets_a_post_with_the_answer_in_it(phone):
    place = world()
    hunt, pages = Hunt(place, run_by="tactic"), []
    event = f"/fights/{hunt.bout.pk}/hunt/"
    # Too weak to fell it in one round, so the last hunter is next again.
    for name, player in {"Ash": place.one, "Birch": place.two, "Cedar": person("Three", place.community)}.items():
        place.character(player, name, strength=0)
        pages.append(page := phone(player))
        page.goto(event)
        with page.expect_response("**/seed/"):
            page.get_by_role("button", name="Join").dblclick()
    bout = starting.start_now(place.staff, hunt.bout)
    assert (bout.seats.count(), bout.head["chain"]["host_seeded"]) == (4, False)
    for page, name in zip(pages, ("Ash", "Birch", "Cedar"), strict=True):
        page.goto(bout.get_absolute_url())
        prose_box(page).fill(PROSE)
        make_move(page)
        expect(page.get_by_role("region", name="Your post is ready")).to_be_visible()
        last = bout.steps.last()
        assert (last.entry.action.by, last.number) == ("Bog King", bout.seats.get(name=name).posted_steps[-1])
    page.goto(event)
    bout.refresh_from_db()
    left = bout.fight().fighters[-1].pools["health"].now
    assert sum(map(int, page.locator(".total").all_inner_texts())) == 60 - max(0, left)


def test_a_page_waits_for_a_boss_that_thinks_and_moves_on_by_itself(phone):
    place = world()
    bout = starting.start_now(place.staff, Hunt(place, place.character(place.one, "Ash"), run_by="best").bout)
    page = phone(place.one, follows=True)
    page.goto(bout.get_absolute_url())
    prose_box(page).fill(PROSE)
    make_move(page)
    expect(page.get_by_role("heading", name="Bog King is thinking…")).to_be_visible()
    assert jobs.work_once("bosses")
    expect(page.get_by_role("heading", name="Your turn, Ash")).to_be_visible()
    shows(page, "Bog King attacks Ash")


def test_searching_by_keyboard_and_counting_points(phone):
    place = world()
    place.character(place.one, "Ash")
    crowd(place, ["Birch", "Birchfall", *(f"Wolf {n}" for n in range(20))])
    page = phone(place.one)
    page.goto("/c/glade/challenge/")
    page.get_by_label("Opponent: search by name").fill("birchf")
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Birchfall")).to_be_checked()
    unfold(page, "Teams")
    allies = page.get_by_label("Also on your side: search by name")
    allies.fill("wolf 1")
    page.get_by_role("checkbox", name="Wolf 12").check()
    allies.fill("wolf 2")
    page.keyboard.press("Enter")
    expect(allies).to_have_value("")
    press(page, "Send the challenge")
    assert Bout.objects.get().title == "Ash, Wolf 12, Wolf 2 vs Birchfall"

    page.goto("/c/glade/characters/new/")
    page.get_by_label("Species").select_option("feline")
    page.get_by_label("Health", exact=True).fill("15")
    shows(page, "11 of 16 points left")
    page.get_by_label("Strength", exact=True).fill("17")
    shows(page, "2 points too many")
