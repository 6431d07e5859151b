"""Balance reports, as staff meet them."""

import csv
import io

import pytest
from django.urls import reverse

from tests.site.odds.test_pages import slug, warren, work
from tests.site.pages.matrix import COMMUNITY, EVERYONE, STAFF, Row, mismatches
from tests.site.pages.reading import html_of, text_of
from tests.site.pages.scene import Scene
from tests.site.world import client_of
from tussle.site.balance.services import reports
from tussle.site.core.errors import ThrottledError
from tussle.site.models import Job

pytestmark = pytest.mark.django_db


class BalanceScene(Scene):
    def __init__(self, private):
        super().__init__(private)
        result = {"part": "<p>Fair.</p>", "files": {"stats.csv": "stat"}}
        self.report = Job.objects.create(kind="balance", community=self.community, state="done", result=result)


def study(s, who):
    return {"fighters": "roster"} | {f"options-{name}": value for name, value in s.community.options.items()}


MATRIX = [
    Row("balance", "GET", STAFF, COMMUNITY, slug()),
    Row("balance", "POST", STAFF, COMMUNITY, slug(), study, 302),
    Row("balance-report", "GET", STAFF, COMMUNITY, slug("report")),
    Row("balance-file", "GET", STAFF, COMMUNITY, slug("report", "stats.csv")),
]


@pytest.mark.parametrize("private", [False, True], ids=["public", "private"])
def test_each_visitor_gets_what_the_table_says(private):
    scene = BalanceScene(private)
    assert [wrong for who in sorted(EVERYONE) for wrong in mismatches(MATRIX, scene, who)] == []


def test_a_report_compares_house_rules_and_keeps_names_as_text():
    place = warren(("<script>", "=1+1"))
    client = client_of(place.staff)
    sent = {"fighters": "roster", "options-advantage_rounding": "nearest", "options-min_words": 100}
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
    reports.study_balance(place.staff, place.community, of_roster=True, best_moves=False, options={})
    with pytest.raises(ThrottledError, match="still being worked out"):
        reports.study_balance(place.staff, place.community, of_roster=True, best_moves=True, options={})
