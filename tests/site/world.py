"""Builds people, communities and fights for tests, through the same services that pages use."""

from dataclasses import dataclass

from django.test import Client

from tussle.engine.actions import Action
from tussle.rulebook.games import bundled_text
from tussle.site.accounts.services import accounts
from tussle.site.characters.services import characters
from tussle.site.communities.services import communities
from tussle.site.core.access import Actor
from tussle.site.fights.services import acting, challenges, starting
from tussle.site.models import Community, Role

PASSWORD = "a long enough password"
SHEETS = {
    "frith": {"level": 5, "muscle": 6, "resilience": 6, "swiftness": 7, "life": 200},
    "ilrea": {"health": 50, "strength": 9, "endurance": 5, "prowess": 20, "skills": ["Battle Fury"]},
    "pit": {"hp": 60, "strength": 2, "dexterity": 4, "mentality": 2, "moves": ["Bite", "Lullaby", "Spook"]},
}
BEGINNER = {"species": "feline", "health": 20, "strength": 10, "endurance": 0, "prowess": 0}
"""An Ilrea sheet that keeps to the rules for creation."""
MARKS = """
[marks]
at = "round"
step = 0.5
categories = { Realism = 10, Powerplay = { most = 3, penalty = true } }
does = "foe loses d6 + floor(marks.total) hp"
"""
"""Rules to add to the pit's, so that a judge marks each round."""


def person(name, community=None, role=Role.PLAYER, *, host=False):
    account = accounts.new_account(name, PASSWORD)
    account.is_host = host
    account.save()
    if community:
        community.members.create(account=account, role=role)
    return Actor(account)


def client_of(actor):
    client = Client()
    if actor.account:
        client.force_login(actor.account)
    return client


@dataclass
class World:
    """A community with an admin, one of the staff, and two players."""

    game: str
    community: Community
    admin: Actor
    staff: Actor
    one: Actor
    two: Actor

    def sheet(self, name, **changes):
        return {"name": name, **SHEETS[self.game], **changes}

    def character(self, owner, name, **changes):
        """Made by staff, so free of the rules for creation."""
        return characters.create(self.staff, self.community, self.sheet(name, **changes), owner.account)

    def challenge(self, **terms):
        """Ash, of player one, challenges Birch, of player two."""
        known = {one.name: one for one in self.community.characters.all()}
        ash = known.get("Ash") or self.character(self.one, "Ash")
        birch = known.get("Birch") or self.character(self.two, "Birch")
        return challenges.challenge(self.one, self.community, [[ash], [birch]], challenges.Terms(**terms))

    def fight(self, faces=(), **terms):
        bout = self.challenge(**terms)
        starting.add_seed(self.one, bout, "a" * 16)
        return starting.accept(self.two, bout, "b" * 16, faces)

    def act(self, bout, by, move, faces=(), actor=None, **details):
        bout.refresh_from_db()
        actor = actor or {"Ash": self.one, "Birch": self.two}.get(by, self.staff)
        entry = acting.act(actor, bout, bout.step, Action(by, move, **details), faces)
        bout.refresh_from_db()
        return entry


def world(game="ilrea", name="Glade", more_rules="", text=None, **settings):
    founder = person(f"{name} admin", host=True)
    # The search for faults in a new community's rules plays many fights. rulebooks/test_under_way.py tests it.
    rules = text or bundled_text(game) + more_rules
    community = communities.create(founder, "", rules, communities.Settings(name, **settings))
    founder.account.is_host = False
    founder.account.save()
    staff = person(f"{name} staff", community, Role.STAFF)
    players = (person(f"{name} {which}", community) for which in ("one", "two"))
    return World(game, community, Actor(founder.account), staff, *players)


def fight_to_mark(place, name="Ash"):
    """A fight that waits for marks at step 2. It keeps its own rules, so it can sit in a community with others."""
    other = world("pit", "Marked", MARKS)
    sheets = [other.sheet(one) for one in (name, "Birch")]
    bout = challenges.quick_fight(other.staff, other.community, sheets, challenges.Terms())
    bout = starting.start_now(other.staff, bout)
    for _ in sheets:
        other.act(bout, bout.fight().waiting_for[0], "Pass", actor=other.staff, text=f"{name} circles.")
    bout.community = place.community
    bout.save()
    return bout
