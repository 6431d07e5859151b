"""The calculator, odds on a challenge and advice, as their users meet them."""

from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from tests.site.pages.matrix import COMMUNITY, EVERYONE, FIGHT, FIGHTERS, MEMBERS, STAFF, Row, mismatches
from tests.site.pages.reading import html_of, text_of
from tests.site.pages.scene import Scene
from tests.site.world import client_of, world
from tussle.builder import build
from tussle.lint import sample_fighters
from tussle.site.characters.services import characters
from tussle.site.communities.services import communities
from tussle.site.core import jobs
from tussle.site.models import Bout, Job
from tussle.site.odds.services import odds

pytestmark = pytest.mark.django_db
SLIGHT = {"level": 1, "muscle": 4, "resilience": 9, "swiftness": 10, "life": 20}
STURDY = {"level": 1, "muscle": 8, "resilience": 10, "swiftness": 5, "life": 20}
POLL = {"HX-Request": "true"}


def work():
    while any(map(jobs.work_once, ("odds", "advice", "balance"))):
        pass


class OddsScene(Scene):
    def __init__(self, private):
        super().__init__(private)
        communities.change_settings(self.place.admin, self.community, challenge_odds=True, advice=True)
        self.matchup = odds.matchup(self.place.one, self.character, self.rival)


def slug(*more):
    return lambda s: [s.slug, *(getattr(s, one).pk if one.isalpha() else one for one in more)]


def pair(s, who):
    return {"challenger": s.character.pk, "defender": s.rival.pk, "options-arena": "cave"}


def sheets(s, who):
    fields = {f"f{n}-{key}": value for n, name in enumerate("AB") for key, value in s.place.sheet(name).items()}
    return fields | {"options-arena": "pit"}


MATRIX = [
    Row("calculator", "GET", MEMBERS, COMMUNITY, slug()),
    Row("calculator", "POST", MEMBERS, COMMUNITY, slug(), pair, 302),
    Row("calculator-sheets", "GET", MEMBERS, COMMUNITY, slug()),
    Row("calculator-sheets", "POST", MEMBERS, COMMUNITY, slug(), sheets, 302),
    Row("matchup", "GET", MEMBERS, COMMUNITY, slug("matchup")),
    Row("fight-odds", "GET", FIGHTERS | STAFF, FIGHT, lambda s: [s.proposed.pk], refusal=403),
    Row("seat-advice", "GET", STAFF | {"owner"}, FIGHT, lambda s: [s.seat().pk]),
]


@pytest.mark.parametrize("private", [False, True], ids=["public", "private"])
def test_each_visitor_gets_what_the_table_says(private):
    scene = OddsScene(private)
    assert [wrong for who in sorted(EVERYONE) for wrong in mismatches(MATRIX, scene, who)] == []


def warren(names=("Ash", "Birch"), **settings):
    place = world("frith", **settings)
    place.cast = place.character(place.one, names[0], **SLIGHT), place.character(place.two, names[1], **STURDY)
    return place


def ask(place, **more):
    chosen = {"challenger": place.cast[0].pk, "defender": place.cast[1].pk} | more
    return client_of(place.one).post(reverse("calculator", args=["glade"]), chosen, follow=True)


def test_the_calculator_waits_for_the_worker_and_then_answers():
    place = warren()
    page, client = ask(place), client_of(place.one)
    address = page.redirect_chain[-1][0]
    assert "In line" in text_of(page)
    work()
    assert client.get(address, headers=POLL)["HX-Refresh"] == "true"
    text = text_of(client.get(address))
    assert "Ash wins 28.6%" in text
    assert "These odds are exact" in text
    assert ask(place).redirect_chain[-1][0] == address


def test_a_character_can_meet_itself_with_another_tactic():
    place = warren()
    ask(place, defender=place.cast[0].pk, play="tactics", **{"defender-tactic": "pass, defend"})
    work()
    assert Job.objects.get().result["outcomes"] == [["Ash wins", 1, "100%"], ["Ash's twin wins", 0, "0%"]]


def test_odds_are_for_best_play_and_a_tap_gives_those_of_the_tactics():
    place = warren()
    client = client_of(place.one)
    address = ask(place, **{"challenger-tactic": "pass, defend"}).redirect_chain[-1][0]
    work()
    text = text_of(client.get(address))
    assert "best move every time, and ticks no bonuses" in text
    assert "Ash wins 0%" not in text
    other = client.get(address, {"play": "tactics"})["Location"]
    work()
    assert "Ash wins 0%" in text_of(client.get(other))
    assert client.get(other, {"play": "best"})["Location"] == address


def test_a_job_from_before_there_was_a_choice_is_that_of_the_tactics():
    place = warren()
    job = odds.matchup(place.one, *place.cast)
    Job.objects.update(payload={key: value for key, value in job.payload.items() if key != "play"})
    work()
    text = text_of(client_of(place.one).get(reverse("matchup", args=["glade", job.pk])))
    assert "plays the first of its moves" in text
    assert "With best play" in text


def test_the_usual_bonuses_change_the_odds_and_the_result_says_so():
    place = world("ilrea", challenge_odds=True)
    for owner, name in ((place.one, "Ash"), (place.two, "Birch")):
        place.character(owner, name, health=10, prowess=0, skills=[])
    client, address = client_of(place.one), reverse("fight-odds", args=[place.challenge(rounds=1).pk])
    texts = []
    for asked in (f"{address}?bonuses=none", f"{address}?bonuses=usual"):
        assert f'hx-get="{asked}"' in html_of(client.get(asked))
        work()
        texts.append(text_of(client.get(asked)))
    assert "ticks no bonuses" in texts[0]
    assert "ticks the usual bonuses" in texts[1]
    assert len({str(job.result["outcomes"]) for job in Job.objects.all()}) == 2


def test_advice_on_a_secret_pick_is_a_mix_and_is_the_same_whatever_the_other_has_picked():
    place = world(text=build("secret", {}), advice=True)
    for owner, name in ((place.one, "Ash"), (place.two, "Birch")):
        sheet = {**sample_fighters(place.community.rulebook, 1)[0], "name": name}
        characters.create(place.staff, place.community, sheet, owner.account)
    asked = []
    for move in list(place.community.rulebook.moves)[:2]:
        place.act(bout := place.fight(rounds=1), "Birch", move)
        asked.append(odds.advice(place.one, seat := bout.seats.get(name="Ash")))
    assert asked[0] == asked[1]
    work()
    text = text_of(client_of(place.one).get(reverse("seat-advice", args=[seat.pk])))
    assert text.count("lay it 33.3% of the time") == 3
    assert "tactics" not in text


def test_a_misspelt_tactic_is_shown_at_its_field():
    page = ask(warren(), **{"defender-tactic": "Atack"})
    assert page.status_code == 422
    assert "Attack" in page.context["form"].errors["defender-tactic"][0]
    assert not Job.objects.exists()


def test_odds_and_advice_are_off_until_they_are_turned_on():
    place = warren()
    client, challenge, fight = client_of(place.one), place.challenge(), place.fight()
    seat = fight.seats.get(name="Ash")
    parts = reverse("fight-odds", args=[challenge.pk]), reverse("seat-advice", args=[seat.pk])

    def offered():
        pages = (html_of(client.get(one.get_absolute_url())) for one in (challenge, seat))
        return [part in page for part, page in zip(parts, pages, strict=True)]

    assert offered() == [False, False]
    assert [client.get(part).status_code for part in parts] == [403, 403]
    communities.change_settings(place.admin, place.community, challenge_odds=True, advice=True)
    assert offered() == [True, True]
    assert all("In line" in text_of(client.get(part)) for part in parts)
    work()
    assert "Birch wins 71.4%" in text_of(client.get(parts[0]))
    assert "Attack on Birch 28.6% Hits 75.0%, deals 1 to 4 damage" in text_of(client.get(parts[1]))


def test_odds_never_touch_a_fights_dice():
    place = warren(advice=True, challenge_odds=True)
    challenge, fight = place.challenge(), place.fight()
    before = list(Bout.objects.values())
    odds.on_challenge(place.one, Bout.objects.get(pk=challenge.pk))
    odds.advice(place.one, fight.seats.get(name="Ash"))
    work()
    assert list(Bout.objects.values()) == before
    stored = str(list(Job.objects.values()))
    assert [job.state for job in Job.objects.all()] == ["done", "done"]
    assert not any(secret in stored for bout in before for secret in (bout["secret"], bout["anchor"], "a" * 16))


def test_work_that_keeps_stopping_the_worker_is_given_up_and_can_be_asked_for_later():
    place = warren()
    job = odds.matchup(place.one, *place.cast)
    Job.objects.update(attempts=3)
    work()
    assert "stopped each time" in odds.matchup(place.one, *place.cast).error
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        again = odds.matchup(place.one, *place.cast)
    assert (again.waiting, again.key) == (True, job.key)
