"""Balance reports, as staff meet them."""

import csv
import io

import pytest
from django.urls import reverse

from tests.odds.builds.games import ilrea
from tests.odds.test_move_ratings import GAME, SMASH
from tests.site.odds.test_pages import slug, warren, work
from tests.site.pages.matrix import COMMUNITY, EVERYONE, STAFF, Row, mismatches
from tests.site.pages.reading import html_of, text_of
from tests.site.pages.scene import Scene
from tests.site.world import client_of, world
from tussle import limits
from tussle.site.balance.services import reports
from tussle.site.core.errors import ThrottledError
from tussle.site.models import Job
from tussle.site.rulebooks.services import rulebooks

pytestmark = pytest.mark.django_db


class BalanceScene(Scene):
    def __init__(self, private):
        super().__init__(private)
        advice = [["Do", "Why", "Result", [["moves", "Bite", "damage"], 3, 2]]]
        result = {"part": "<p>Fair.</p>", "files": {"stats.csv": "stat"}, "advice": advice}
        done = {"state": "done", "payload": {"rules": self.community.rules.digest}, "result": result}
        self.report = Job.objects.create(kind="balance", community=self.community, **done)


def study(s, who):
    return {"fighters": "roster"} | {f"options-{name}": value for name, value in s.community.options.items()}


MATRIX = [
    Row("balance", "GET", STAFF, COMMUNITY, slug()),
    Row("balance", "POST", STAFF, COMMUNITY, slug(), study, 302),
    Row("balance-report", "GET", STAFF, COMMUNITY, slug("report")),
    Row("balance-report", "POST", {"admin"}, COMMUNITY, slug("report"), lambda s, who: {"fix": 0}, 302),
    Row("balance-file", "GET", STAFF, COMMUNITY, slug("report", "stats.csv")),
]


@pytest.mark.parametrize("private", [False, True], ids=["public", "private"])
def test_each_visitor_gets_what_the_table_says(private):
    scene = BalanceScene(private)
    assert [wrong for who in sorted(EVERYONE) for wrong in mismatches(MATRIX, scene, who)] == []


def test_a_report_compares_house_rules_and_keeps_names_as_text(monkeypatch):
    monkeypatch.setattr(limits, "BALANCE_STAGE_WORK", 0)
    place = warren(("<script>", "=1+1"))
    client = client_of(place.staff)
    sent = {"fighters": "roster", "play": "tactic", "options-advantage_rounding": "nearest", "options-min_words": 100}
    address = client.post(reverse("balance", args=["glade"]), sent)["Location"]
    work()
    page = client.get(address)
    assert "Changing advantage rounding from down to nearest" in text_of(page)
    assert "2. <script>" in text_of(page)
    assert "<script>" not in html_of(page) + html_of(client.get(f"{address}report.html"))
    first = next(csv.DictReader(io.StringIO(client.get(f"{address}matchups.csv").content.decode("utf-8-sig"))))
    assert (first["challenger"], first["defender"], first["wins"]) == ("<script>", "'=1+1", "0.286468718")
    place.community.refresh_from_db()
    assert place.community.options["advantage_rounding"] == "down"


def test_a_community_has_one_report_under_way_at_a_time():
    place = warren()
    reports.study_balance(place.staff, place.community, of_roster=True, best=False, options={})
    with pytest.raises(ThrottledError, match="still being worked out"):
        reports.study_balance(place.staff, place.community, of_roster=True, best=True, options={})


def test_a_report_from_before_advice_still_opens():
    place = warren()
    payload, result = {"rules": place.community.rules.digest}, {"part": "<p>Fair.</p>", "files": {"stats.csv": ""}}
    job = Job.objects.create(kind="balance", community=place.community, state="done", payload=payload, result=result)
    page = client_of(place.admin).get(reverse("balance-report", args=["glade", job.pk]))
    assert "This is on version 1 of the rules. Fair. Download stats.csv" in text_of(page)


def test_an_admin_checks_her_draft_and_puts_the_offered_change_into_it():
    place = world(text=GAME)
    admin, staff, draft = client_of(place.admin), client_of(place.staff), f"{GAME}{SMASH} # Mine.\n"
    rulebooks.save_draft(place.admin, place.community, draft)
    asking = f"{reverse('balance', args=['glade'])}?draft"
    assert staff.get(asking).status_code == 403
    address = admin.post(asking, {"fighters": "builds", "play": "best"})["Location"]
    work()
    said = text_of(admin.get(address))
    assert "This is on the draft, which has not changed since." in said
    assert "Change Smash's bonus from 10 to 1." in said
    assert admin.get(f"{address}moves.png").content.startswith(b"\x89PNG")
    assert [staff.get(address).status_code, staff.post(address, {"fix": 0}).status_code] == [404, 404]

    for _ in range(2):
        said = text_of(admin.post(address, {"fix": 0}, follow=True))
    assert "an earlier draft, which has changed since" in said
    assert "This is in the draft." in said
    place.community.refresh_from_db()
    assert place.community.draft == draft.replace("bonus = 10", "bonus = 1")

    rulebooks.save_draft(place.admin, place.community, own := draft.replace("bonus = 10", "bonus = 7"))
    assert [admin.post(address, {"fix": fix}).status_code for fix in (0, 9)] == [409, 404]
    place.community.refresh_from_db()
    assert place.community.draft == own


@pytest.mark.parametrize(
    ("kinds", "shown"),
    [(100, "All 12 starting builds, in 132 pairings."), (3, "builds fight differently: the limit is 3.")],
)
def test_every_build_can_be_studied_within_the_sites_limit(monkeypatch, kinds, shown):
    monkeypatch.setattr(limits, "SITE_BUILD_KINDS", kinds)
    place = world("ilrea")
    rulebooks.save_draft(place.admin, place.community, ilrea(1).document.text)
    client, asking = client_of(place.admin), reverse("balance", args=["glade"]) + "?draft"
    sent = {"fighters": "all", "play": "best"} | {f"options-{n}": v for n, v in place.community.options.items() if v}
    address = client.post(asking, sent)["Location"]
    work()
    assert shown in text_of(client.get(address))
    assert client.get(f"{address}best.png").status_code == (200 if kinds > 3 else 404)
