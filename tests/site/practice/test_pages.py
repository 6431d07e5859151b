"""Practice, as a player meets it."""

from itertools import count
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from tests.site.pages.matrix import COMMUNITY, EVERYONE, MEMBERS, Row, mismatches
from tests.site.pages.reading import html_of, text_of
from tests.site.pages.scene import Scene
from tests.site.world import client_of, world
from tussle import limits
from tussle.builder import build
from tussle.lint import sample_fighters
from tussle.odds.opponent import Opponent
from tussle.site.bosses.services import bestiary, events
from tussle.site.characters.services import characters
from tussle.site.core import jobs
from tussle.site.fights.services.challenges import Terms
from tussle.site.models import Job, Practice
from tussle.site.practice.services import practices, thinking

pytestmark = pytest.mark.django_db
START = "/c/glade/practice/"
FRAIL = {"level": 1, "muscle": 8, "resilience": 10, "swiftness": 5, "life": 20}


@pytest.fixture(autouse=True)
def quick_and_seeded(monkeypatch):
    monkeypatch.setattr(thinking, "_WORK_OF_A_MOVE", 10)
    monkeypatch.setattr(limits, "SITE_ODDS_WORK", 500)
    monkeypatch.setattr(thinking, "_too_big", [])
    seeds = count()
    monkeypatch.setattr(practices, "secrets", SimpleNamespace(token_hex=lambda _: str(next(seeds))))
    thinking._opponent.cache_clear()


class PracticeScene(Scene):
    def __init__(self, private):
        super().__init__(private)
        self.practice = practices.start(self.place.one, self.character, self.character, "easy")


def own(scene):
    return [scene.practice.pk]


MATRIX = [
    Row("practice-start", "GET", MEMBERS, COMMUNITY, lambda s: [s.slug]),
    Row("practice-start", "POST", MEMBERS, COMMUNITY, lambda s: [s.slug]),
    Row("practice", "GET", {"owner"}, MEMBERS, own),
    Row("practice", "POST", {"owner"}, MEMBERS, own, lambda s, who: {"forfeit": ""}, 302),
    Row("practice-again", "POST", {"owner"}, MEMBERS, own, lambda s, who: {"level": "fair"}, 302),
]


@pytest.mark.parametrize("private", [False, True], ids=["public", "private"])
def test_each_visitor_gets_what_the_table_says(private):
    scene = PracticeScene(private)
    assert [wrong for who in sorted(EVERYONE) for wrong in mismatches(MATRIX, scene, who)] == []


class Player:
    def __init__(self, place, **sheet):
        self.place, self.client = place, client_of(place.one)
        self.character = characters.create(place.staff, place.community, {**sheet, "name": "Ash"}, place.one.account)

    def start(self, **sent):
        sent = {"mine": self.character.pk, "against": "twin", "level": "best", **sent}
        self.address = self.client.post(START, sent)["Location"]
        return self.look()

    def look(self):
        """The page, once Tussle has done its thinking."""
        self.page = self.client.get(self.address)
        while jobs.work_once("practice"):
            self.page = self.client.get(self.address)
        return text_of(self.page)

    def form(self, move=None):
        shown = self.page.context
        return {"step": len(shown["practice"].actions), "move": move or shown["cards"][0].choice.move}

    def move(self, move=None, **more):
        assert self.client.post(self.address, self.form(move) | more).status_code == 302
        return self.look()

    def forfeit(self):
        self.client.post(self.address, {"forfeit": ""})
        return self.look()


@pytest.fixture
def player():
    return Player(world("frith"), **FRAIL)


def stored():
    own_use = {"Practice", "Job", "Tally", "Receipt"}
    models = (model for model in apps.get_app_config("tussle").get_models() if model.__name__ not in own_use)
    return {model.__name__: list(model.objects.values()) for model in models}


@pytest.mark.postgresql
def test_a_practice_is_played_to_its_review_and_leaves_nothing_else_behind(player):
    before, text = stored(), player.start(limit=2)
    assert "Ash's twin" in text
    while "cards" in player.page.context:
        text = player.move()
    assert "These figures are exact" in text
    assert "Again" in text
    assert "harder" not in text
    assert stored() == before
    assert {job.kind for job in Job.objects.all()} == {"practice"}


def test_a_second_tap_and_an_old_tab_play_nothing(player):
    player.start()
    first = player.form()
    text, actions = player.move(), Practice.objects.get().actions
    assert player.client.post(player.address, first).status_code == 302
    stale = player.client.post(player.address, first | {"move": "Pass"})
    assert "out of date" in text_of(stale)
    assert (Practice.objects.get().actions, player.look()) == (actions, text)


@pytest.mark.parametrize(("limit", "unit", "last"), [(2, "rounds", "Last round"), (3, "turns", "Last turn")])
def test_a_limit_is_counted_down(player, limit, unit, last):
    slow = characters.create(player.place.staff, player.place.community, FRAIL | {"name": "Slow", "swiftness": 1}, None)
    assert f"{limit} {unit} left" in player.start(limit=limit, unit=unit, against="roster", opponent=slow.pk)
    assert last in player.move("Pass")


def test_a_harder_one_has_the_same_fighters_and_new_dice(player):
    player.start(level="easy")
    assert "to move" in player.look()
    text = player.forfeit()
    assert "You forfeited" in text
    assert "to move" not in text
    last = Practice.objects.get()
    player.client.post(reverse("practice-again", args=[last.pk]), {"level": player.page.context["harder"]})
    new = Practice.objects.latest("pk")
    assert (new.level, new.start, new.forfeited) == ("fair", last.start, False)
    assert new.seed != last.seed


def test_a_player_has_one_job_at_a_time_however_many_practices_she_has(player):
    for _ in range(3):
        practice = practices.start(player.place.one, player.character, player.character, "best")
        practices.forfeit(practice)
        player.client.get(practice.get_absolute_url())
    assert Job.objects.count() == 1
    assert player.client.get(practice.get_absolute_url(), {"seen": 1}).status_code == 204


def test_the_opponent_thinks_outside_any_transaction_and_is_shown_no_pick_of_hers(monkeypatch):
    place, seen, act = world(text=build("secret", {})), [], Opponent.action
    depth = len(connection.atomic_blocks)

    def watched(self, fight, *more):
        seen.append((fight.picks, len(connection.atomic_blocks)))
        return act(self, fight, *more)

    monkeypatch.setattr(Opponent, "action", watched)
    player = Player(place, **sample_fighters(place.community.rulebook, 1)[0])
    assert "Your secret pick" in player.start()
    player.move()
    assert seen == [((), depth)]
    assert "Your chance to win" in player.forfeit()


@pytest.mark.parametrize("bonuses", ["usual", "none"])
def test_both_sides_get_the_usual_bonuses_or_neither_gets_any(bonuses):
    player = Player(world("ilrea"), health=50, strength=0, endurance=10, prowess=0)
    player.start(bonuses=bonuses, **{"options-arena": "pit"})
    for _ in range(3):
        card = player.page.context["cards"][0]
        player.move(**{box.field: box.chosen for box in card.claims})
    ticked = {action["by"] for action in Practice.objects.get().actions if action.get("claims")}
    assert ticked == ({"Ash", "Ash's twin"} if bonuses == "usual" else set())
    player.move()
    assert ("left out a usual bonus on 1 move." in player.forfeit()) == (bonuses == "usual")


@pytest.mark.parametrize(("template", "answers"), [("judged", {}), ("secret", {"pick_count": 3})])
def test_marks_are_made_up_and_a_list_of_picks_is_made_one_at_a_time(template, answers):
    place = world(text=build(template, answers))
    player = Player(place, **sample_fighters(place.community.rulebook, 1)[0])
    text = player.start(limit=1)
    while "cards" in player.page.context:
        text = player.move()
    assert "Your chance to win" in text
    assert ("marks are made up" in text) == (template == "judged")


def test_a_player_meets_a_boss_only_once_its_event_shows_it():
    place = world("pit")
    player = Player(place, **place.sheet("Ash"))
    beast = bestiary.save(place.staff, place.community, place.sheet("<i>Wyrm"), "tactic")
    assert "Wyrm" not in html_of(player.client.get(START))
    sent = {"mine": player.character.pk, "against": f"beast-{beast.pk}", "level": "easy"}
    assert player.client.post(START, sent).context["form"].errors.keys() == {"against"}
    event, _ = (events.announce(place.staff, beast, Terms()) for _ in range(2))
    assert html_of(player.client.get(START)).count("Wyrm") == 1
    assert "<i>Wyrm" in player.start(against=f"event-{event.pk}")
    assert "<i>Wyrm" not in html_of(player.page)


def test_she_cannot_practise_as_somebody_elses_character(player):
    other = player.place.character(player.place.two, "Birch")
    assert player.client.post(START, {"mine": other.pk, "level": "easy"}).context["form"].errors.keys() == {"mine"}
    assert "Birch" in player.start(against="roster", opponent=other.pk)
