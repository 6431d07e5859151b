"""Slow work is done before the write lock is taken, since every turn on the site waits for that lock."""

import pytest
from django.db import connection

from tests.site.world import person
from tussle.errors import IllegalActionError
from tussle.rulebook import bundled_text
from tussle.site.campaign.services import careers
from tussle.site.channels.discord.services import administration
from tussle.site.channels.discord.services.callers import Caller, Visit
from tussle.site.channels.discord.services.discord_servers import ServerSetup
from tussle.site.characters.services import characters, owners, rosters
from tussle.site.communities.services import communities
from tussle.site.core.errors import ForbiddenError, StaleError
from tussle.site.core.keys import digest_of
from tussle.site.rulebooks.services import publishing, rulebooks

pytestmark = pytest.mark.django_db
OWN_RULES = bundled_text("ilrea") + "# Ours\n"
ROSTER = "Name,HP,STR,END,PRO\nAsh,9,1,1,1"


def under_lock(monkeypatch, module, name, meanwhile=lambda: None):
    """Lists, for each call of the function, whether a transaction was open."""
    calls, work, around_test = [], getattr(module, name), len(connection.atomic_blocks)

    def watched(*arguments):
        calls.append(len(connection.atomic_blocks) > around_test)
        result = work(*arguments)
        if len(calls) == 1:
            meanwhile()
        return result

    monkeypatch.setattr(module, name, watched)
    return calls


def test_founding_checks_the_rules_first_and_only_for_a_founder(monkeypatch):
    checks, settings = under_lock(monkeypatch, communities, "findings_in"), communities.Settings("Moor")
    with pytest.raises(ForbiddenError):
        communities.found(person("Stranger"), "", OWN_RULES, settings)
    communities.found(person("Host", host=True), "", OWN_RULES, settings)
    caller = Caller("1", "Fen", "2", "Heath", "3", frozenset(), True, False, True, [])
    administration.found(Visit(caller), OWN_RULES, ServerSetup("2", "3"))
    assert checks == [False, False]


def test_publishing_checks_the_draft_first_and_refuses_one_that_changed_meanwhile(glade, monkeypatch):
    def draft(text):
        return digest_of(rulebooks.save_draft(glade.admin, glade.community, text).draft)

    checks = under_lock(monkeypatch, communities, "findings_in", lambda: draft(f"{OWN_RULES}# Unchecked\n"))
    with pytest.raises(StaleError):
        publishing.publish(glade.admin, glade.community, draft(OWN_RULES), "New rules")
    assert publishing.publish(glade.admin, glade.community, draft(OWN_RULES), "New rules").number == 2
    assert checks == [False, False]


def test_a_roster_is_read_first_and_again_only_if_the_community_changed_meanwhile(glade, monkeypatch):
    def add_ash():
        characters.create(glade.staff, glade.community, glade.sheet("Ash"))

    readings = under_lock(monkeypatch, rosters, "plan_import", add_ash)
    assert [one.verdict for one in rosters.save_roster(glade.staff, glade.community, ROSTER).characters] == ["changed"]
    rosters.import_roster(glade.staff, glade.community, ROSTER)
    assert readings == [False, True, False]


def test_training_posts_are_counted_first_and_again_only_if_the_character_changed_meanwhile(glade, monkeypatch):
    ash = characters.create(glade.staff, glade.community, glade.sheet("Ash"), glade.one.account)
    counts = under_lock(
        monkeypatch, careers.training, "assess", lambda: owners.set_status(glade.staff, ash, "retired", "Gone")
    )
    with pytest.raises(IllegalActionError, match="retired"):
        careers.request_training(glade.one, ash, "[T] Drills", "strength", ["Some words"])
    owners.set_status(glade.staff, ash, "active", "Back")
    assert careers.request_training(glade.one, ash, "[T] Drills", "strength", ["Some words"]).pending
    assert counts == [False, True, False]
