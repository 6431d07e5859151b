"""A boss that the computer plays."""

import pytest
from django.db import connection
from django.utils import timezone

from tests.engine.helpers import BASE
from tests.odds.test_opponent import HANDS
from tests.site.bosses.hunts import KING
from tests.site.fights.records.helpers import assert_sound, post_of
from tests.site.pages.reading import text_of
from tests.site.world import client_of, world
from tussle.engine import Action
from tussle.odds.opponent import Opponent
from tussle.site.backup.resuming import resume
from tussle.site.bosses.services import bestiary, events, thinking
from tussle.site.core import jobs
from tussle.site.fights.services import challenges, journal, rulings, starting
from tussle.site.fights.services.challenges import Terms
from tussle.site.inbox.services import waiting
from tussle.site.models import Community, Job

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _little_work(monkeypatch):
    monkeypatch.setattr(thinking, "_WORK", 300)


@pytest.fixture
def thoughts(monkeypatch):
    """What the computer was given each time, and how many transactions were open meanwhile."""
    seen, action = [], Opponent.action

    def watched(opponent, fight, *others):
        seen.append((fight, len(connection.atomic_blocks)))
        return action(opponent, fight, *others)

    monkeypatch.setattr(Opponent, "action", watched)
    return seen


def hunt(place, *names, level="best", prowess=30, **terms):
    """Its tactic never uses its magic, which is far stronger."""
    beast = bestiary.save(place.staff, place.community, KING | {"prowess": prowess}, level)
    bout = events.announce(place.staff, beast, Terms(**terms))
    for name, player in zip(names or ["Ash"], (place.one, place.two), strict=False):
        events.join(player, bout, place.character(player, name, health=50, strength=20, endurance=10))
    return starting.start_now(place.staff, bout)


def work(bout):
    while jobs.work_once("bosses"):
        pass
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
    bout.refresh_from_db()


def moves_of(bout, name="Bog King"):
    entries = (step.entry for step in bout.steps.all())
    return [(one.action.move, one.marks.get("level")) for one in entries if getattr(one.action, "by", "") == name]


def page_of(place, bout):
    return text_of(client_of(place.one).get(bout.seats.get(name="Ash").get_absolute_url()))


def test_it_thinks_outside_any_transaction_and_its_move_joins_the_hunters_post(glade, thoughts):
    bout = hunt(glade)
    glade.act(bout, "Ash", "Pass")
    assert (moves_of(bout), thoughts) == ([], [])
    assert "Bog King is thinking…" in page_of(glade, bout)
    assert "Copy the post" not in page_of(glade, bout)
    assert list(waiting.staff_items(glade.community)) == []
    work(bout)
    assert moves_of(bout) == [("Direct Magic", "best")]
    assert [open_ for _, open_ in thoughts] == [len(connection.atomic_blocks)]
    assert "thinking" not in page_of(glade, bout)
    assert "Bog King plays by computer (best)" in post_of(bout, "Ash")
    assert_sound(bout)


def test_with_one_way_to_defend_it_does_so_at_once(glade):
    bout = hunt(glade, "Ash", "Birch", level="easy", prowess=0)
    glade.act(bout, "Ash", "Attack")
    assert moves_of(bout) == [("Defend", "easy")]
    assert not Job.objects.filter(kind=journal.THINK).exists()


def test_a_job_that_runs_twice_moves_once(glade):
    bout = hunt(glade)
    glade.act(bout, "Ash", "Attack")
    job = jobs.lease([journal.THINK])
    thinking.think(job)
    thinking.think(job)
    assert len(moves_of(bout)) == 1


@pytest.mark.parametrize("change", ["a move", "a new runner"])
def test_a_move_is_dropped_if_the_fight_changes_while_it_thinks(glade, monkeypatch, change):
    bout = hunt(glade, "Ash", "Birch")
    glade.act(bout, "Ash", "Attack")

    def overtaken(*_):
        if change == "a move":
            glade.act(bout, "Birch", "Attack")
        else:
            rulings.set_run_by(glade.staff, bout.seats.get(name="Bog King"), "staff")
        return Action("Bog King", "Defend", early=True)

    with monkeypatch.context() as patch:
        patch.setattr(Opponent, "action", overtaken)
        jobs.work_once("bosses")
    assert moves_of(bout) == []
    work(bout)
    assert len(moves_of(bout)) == (3 if change == "a move" else 0)
    assert not bout.seats.exclude(thinking_since=None).exists()


@pytest.mark.parametrize("fault", ["it raises", "its move is illegal", "it stopped the worker"])
def test_its_tactic_moves_if_thinking_fails(glade, monkeypatch, fault):
    bout = hunt(glade)
    glade.act(bout, "Ash", "Pass")
    if fault == "it stopped the worker":
        Job.objects.update(attempts=1)
    else:
        monkeypatch.setattr(
            Opponent, "action", lambda *_: 1 / 0 if fault == "it raises" else Action("Bog King", "Heal")
        )
    work(bout)
    assert moves_of(bout) == [("Attack", None)]


def test_its_tactic_moves_for_an_open_page_if_the_worker_is_away(glade, clock):
    bout = hunt(glade)
    glade.act(bout, "Ash", "Pass")
    client, poll = client_of(glade.one), f"/fights/{bout.pk}/live/?reload&seen={bout.version}&thinking"
    assert poll.replace("&", "&amp;") in client.get(bout.seats.get(name="Ash").get_absolute_url()).content.decode()
    clock.wait(seconds=59)
    assert (client.get(poll).status_code, moves_of(bout)) == (204, [])
    clock.wait(seconds=2)
    assert [one.title for one in waiting.staff_items(glade.community)] == ["Take Bog King's turn"]
    assert "HX-Redirect" in client.get(poll).headers
    work(bout)
    assert moves_of(bout) == [("Attack", None)]


def test_it_thinks_again_after_an_import_which_carries_no_jobs(glade):
    bout = hunt(glade)
    glade.act(bout, "Ash", "Pass")
    Job.objects.all().delete()
    resume(Community.objects.all(), "imported", timezone.now())
    work(bout)
    assert moves_of(bout) == [("Direct Magic", "best")]
    assert_sound(bout)


def test_it_follows_its_tactic_where_dice_are_typed_in(glade):
    bout = hunt(glade, dice_entered=True)
    glade.act(bout, "Ash", "Pass", [7])
    assert moves_of(bout) == [("Attack", None)]


def quick(place, run_by, **sheet):
    sheets = [{"name": name} | sheet for name in ("Ash", "Bog King")]
    return starting.start_now(
        place.staff, challenges.quick_fight(place.staff, place.community, sheets, Terms(), run_by)
    )


def test_it_is_given_the_same_position_whatever_the_other_has_picked(thoughts):
    place = world(
        text=BASE.replace("full = 10", "full = 2").split("moves.Poke")[0]
        + HANDS[HANDS.index("[picks]") : HANDS.index("Poke.")]
    )
    for pick in ("Rock", "Paper"):
        bout = quick(place, ["staff", "fair"])
        place.act(bout, "Ash", pick, actor=place.staff)
        while not moves_of(bout):
            assert jobs.work_once("bosses")
        assert moves_of(bout, "Ash") == [(pick, None)]
        Job.objects.all().delete()
        bout.refresh_from_db()
        assert_sound(bout)
    (first, _), (second, _) = thoughts
    assert first == second
    assert (first.picks, first.sealed) == ((), (0,))


def test_two_that_cannot_hurt_each_other_are_left_to_staff(monkeypatch):
    monkeypatch.setattr(journal, "MOST_TACTIC_STEPS", 4)
    bout = quick(place := world(text=BASE), ["easy", "best"], might=0)
    work(bout)
    assert bout.step == 4
    assert [one.title for one in waiting.staff_items(place.community)] == ["Take Ash's turn"]
