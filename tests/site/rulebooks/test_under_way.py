"""Each sort of change to the rules is published while each sort of thing is under way."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.site.api.calling import caller, keys
from tests.site.campaign.living import Living, derived_state, fresh, state
from tests.site.pages.reading import html_of, text_of
from tests.site.pages.test_once import hidden_fields
from tests.site.tournaments.cups import Cup
from tests.site.world import client_of, world
from tussle.errors import InputError
from tussle.match.record.verify import verify
from tussle.site.balance.services import reports
from tussle.site.balance.services.handlers import work_out_balance
from tussle.site.campaign.services import careers, grants, outcomes, steals
from tussle.site.characters.services import characters, ledger, rosters
from tussle.site.communities.services import communities
from tussle.site.core.errors import StaleError
from tussle.site.core.keys import digest_of
from tussle.site.fights.services import records, rulings, starting
from tussle.site.fights.services.challenges import Terms
from tussle.site.models import Bout, Community, Request
from tussle.site.odds.services import handlers, odds
from tussle.site.open_challenges import services as open_challenges
from tussle.site.rulebooks.services import publishing, rulebooks
from tussle.site.tournaments.services import tournaments

pytestmark = pytest.mark.django_db
RULES = """
format = 1
name = "Small"
options.edge = { type = "whole", default = 1 }
options.ground = { type = "choice", of = ["flat", "steep"], default = "flat" }
sheet.might = { type = "whole", default = 1, max = 9 }
sheet.luck = { type = "whole", default = 0 }
sheet.kin = { type = "choice", of = ["cat", "dog"], optional = true }
sheet.band = { type = "text", optional = true }
sheet.tricks = { type = "list", of = "moves", default = [] }
pools.hp = { full = 10, floor = 0 }
fight.on.loss = "if me.hp <= 0: me becomes out"
moves.Hit = { targets = "others", does = "foe loses 9 + options.edge hp" }
moves.Nip = { targets = "others", does = "foe loses 8 hp" }
moves.Jab = { targets = "others", does = "foe loses 7 hp" }
boards.Yard = {}
rewards = { points = 2, spend_on = ["might"] }
training = { stats = ["might"], posts = 1, points = 1 }
learning.fields = ["tricks"]
groups.field = "band"
bazaar = { sells = "tricks", currency = "coins" }
steals = { hours = 24, roll = "d6" }
outcomes.Scar = {}
items.Herb = {}
"""
NEW_FIELD = 'sheet.wit = { type = "whole", default = 2 }\npools.hp'
RENAMED = {
    "sheet.might": "force",
    "sheet.band": "pack",
    "sheet.tricks": "knacks",
    "sheet.kin.cat": "lynx",
    "moves.Nip": "Bite",
    "options.edge": "slope",
    "options.ground.steep": "hilly",
    "outcomes.Scar": "Mark",
    "items.Herb": "Root",
    "boards.Yard": "Lawn",
}


def renamed(text):
    for key, name in {**RENAMED, "pools.hp": "life"}.items():
        text = re.sub(rf"\b{key.split('.')[-1]}\b", name, text)
    return text


def without(*starts):
    return "\n".join(line for line in RULES.splitlines() if not line.startswith(starts))


class Busy(Living):
    """A community with one of everything under way."""

    def __init__(self):
        super().__init__(**vars(world("frith")))
        self.admin.account.is_host = True
        settings = communities.Settings("Moor", options={"edge": 3, "ground": "steep"}, challenge_odds=True)
        self.community = community = communities.found(self.admin, "", RULES, settings)
        for actor in (self.staff, self.one, self.two):
            community.members.create(account=actor.account, role=actor.account.memberships.get().role)
        self.ash = ash = self.character(self.one, "Ash", band="Reds")
        self.birch = birch = self.character(self.two, "Birch", band="Blues")
        self.clover = self.character(self.two, "Clover")
        self.won = self.yields(self.fight(outcomes=["Scar"]))
        self.running, self.open = self.fight(), self.challenge()
        self.cups = [Cup(self, ["Ash", "Birch"], start=False, options={"edge": 5}, board="Yard", outcomes=["Scar"])]
        self.cups.append(Cup(self, ["Ash", "Birch"]))
        self.posted = open_challenges.post(self.one, community, ash, Terms(board="Yard"))
        self.gift = self.edit(ash, might=6).entries.last()
        grants.grant(self.staff, ash, grants.Grant(currency=9, give_items=["Herb"], give_maims=["Scar"]), "A gift")
        grants.set_prices(self.staff, community, {"Nip": 2})
        grants.hold_event(self.staff, community, [ash], grants.CommunityEvent("Rain", "might", 1, days=3))
        careers.request_training(self.one, ash, "Drills", "might", ["Some words"])
        careers.ask_to_learn(self.two, birch, "tricks", "Nip")
        steals.name_target(self.one, ash, birch, "A raid")
        characters.change(self.two, self.clover, self.sheet("Clover", might=7))
        self.dock = characters.create(self.one, community, self.sheet("Dock"))
        self.job = odds.matchup(self.one, fresh(ash), fresh(birch))
        self.roster = "Name,might,luck\nElder,5,1\n"
        self.seal = rosters.preview(self.staff, community, self.roster).seal

    def sheet(self, name, **changes):
        return {"name": name, "might": 4, "luck": 3, "kin": "cat", "tricks": ["Jab"], **changes}

    def draft(self, text):
        self.community = rulebooks.save_draft(self.admin, self.community, text)
        return digest_of(text)

    def publish(self, text, answers=None, **ticks):
        publishing.publish(self.admin, self.community, self.draft(text), "A change", answers, **ticks)
        self.community = fresh(self.community)

    def finish(self):
        """Carries on with all that keeps its own rules, whatever the new ones are."""
        rulings.add_fighter(self.staff, fresh(self.running), fresh(self.running).step, fresh(self.clover))
        for bout in (starting.accept(self.two, fresh(self.open)), self.cups[1].start("Ash vs Birch")):
            assert verify(records.record_of(self.yields(bout))).ok
        self.act(fresh(self.running), "Ash", "Hit", target="Birch")
        self.approve(outcomes.request_outcome(self.one, fresh(self.won).seats.get(name="Ash"), "Birch", "Scar"))
        self.pay()
        assert handlers.work_out_matchup(self.job)["outcomes"]
        for one in self.community.characters.all():
            assert derived_state(one) == one.state
            assert client_of(self.staff).get(one.get_absolute_url()).status_code == 200


@pytest.fixture(scope="module")
def built(module_db):
    return Busy()


@pytest.fixture
def busy(built):
    built.community = fresh(built.community)
    return built


def test_all_that_is_renamed_is_carried_over(busy):
    text = renamed(RULES).replace("pools.life", NEW_FIELD.replace("hp", "life"))
    with pytest.raises(InputError, match="Say whether") as refusal:
        busy.publish(text, despite_invalid=True)
    assert {problem.path[1] for problem in refusal.value.problems} == set(RENAMED)
    busy.publish(text, RENAMED)
    assert (busy.community.options, busy.community.boards) == ({"slope": 3, "ground": "hilly"}, ["Lawn"])
    ash = state(busy.ash)
    assert ash.sheet == {
        "name": "Ash",
        "force": 6,
        "luck": 3,
        "kin": "lynx",
        "pack": "Reds",
        "knacks": ["Jab"],
        "wit": 2,
    }
    assert (ash.items, ash.maims, characters.fighting_sheet(fresh(busy.ash))["force"]) == (("Root",), ("Mark",), 7)

    for one in map(fresh, (busy.clover, busy.dock)):
        characters.review(busy.staff, one, one.version, approve=True)
    assert [state(one).sheet["force"] for one in (busy.clover, busy.dock)] == [7, 4]
    for kind in ("training", "learning"):
        busy.approve(*busy.pending(kind))
    careers.buy(busy.one, busy.ash, "Bite", 2)
    assert state(busy.ash).sheet["knacks"] == state(busy.birch).sheet["knacks"] == ["Jab", "Bite"]
    ledger.reverse(busy.staff, busy.ash, busy.gift.pk, "A slip")
    assert state(busy.ash).sheet["force"] == 5
    [steal] = busy.pending("steal")
    assert steals.defend(busy.two, steal, fresh(busy.birch), steals.ROLL).pending
    tournaments.start(busy.staff, busy.cups[0].now)
    [bout] = busy.cups[0].fights()
    assert (bout.terms["options"]["slope"], bout.board, bout.outcomes) == (5, "Lawn", ["Mark"])
    assert open_challenges.take(busy.two, busy.posted, fresh(busy.birch)).board == "Lawn"

    busy.finish()
    sheet = fresh(busy.open).seats.get(name="Ash").sheet
    assert (sheet["might"], sheet["kin"], sheet["tricks"]) == (6, "cat", ["Jab", "Nip"])
    assert state(busy.birch).maims == ("Mark",)


@pytest.mark.parametrize(
    ("text", "invalid", "lost", "warned"),
    [
        (RULES.replace("pools.hp", NEW_FIELD.replace(", default = 2", "")), 4, [], 0),
        (RULES.replace("max = 9", "max = 5"), 2, [], 0),
        (RULES.replace('luck = { type = "whole", default = 0', 'luck = { type = "list", default = []'), 4, [], 0),
        (without("rewards", "training").replace('"whole", default = 1, max = 9', '"text", default = "1"'), 0, [], 1),
        (without("moves.Jab").replace('"cat", ', '"rat", '), 4, [], 0),
        (
            without("sheet.luck", "sheet.band", "groups", "steals", "moves.Nip", "options.ground", "outcomes", "items"),
            0,
            ["luck", "band"],
            5,
        ),
    ],
    ids=["required field", "tighter range", "unfit type", "fit type", "held choices gone", "much gone"],
)
def test_no_other_change_breaks_or_silently_loses_anything(busy, text, invalid, lost, warned):
    busy.draft(text)
    answers = dict.fromkeys(one.key for one in publishing.questions(busy.admin, busy.community))
    follows = publishing.consequences(busy.admin, busy.community, answers)
    assert (len(follows.invalid), list(follows.lost), len(follows.warnings)) == (invalid, lost, warned)
    if invalid or lost:
        with pytest.raises(InputError, match="publish it anyway"):
            busy.publish(text, answers)
    busy.publish(text, answers, despite_invalid=True)
    withdrawn = busy.community.requests.filter(status=Request.Status.WITHDRAWN)
    assert all(any(one.title in warning for warning in follows.warnings) for one in withdrawn)
    busy.finish()
    assert fresh(busy.open).stage == Bout.Stage.OVER
    if not invalid:
        tournaments.start(busy.staff, busy.cups[0].now)
        assert busy.cups[0].fights()
        with pytest.raises(StaleError):
            rosters.save_roster(busy.staff, busy.community, busy.roster, seal=busy.seal)


def test_a_balance_report_names_the_sheets_that_it_leaves_out(busy):
    busy.publish(RULES.replace("max = 9", "max = 5"), despite_invalid=True)
    with pytest.raises(InputError, match="The sheet of Ash does not fit"):
        busy.challenge()
    job = reports.study_balance(busy.staff, busy.community, of_roster=True, best=False, options={})
    assert "2 characters. Left out, as their sheets do not fit the rules: Ash." in work_out_balance(job)["subject"]


def test_the_page_asks_about_a_rename_and_never_calls_a_loss_a_fit(busy):
    seen, client, url = busy.draft(RULES.replace("luck", "fate")), client_of(busy.admin), "/c/moor/rulebook/publish/"
    page = client.get(url)
    assert "Renamed to fate" in text_of(page)
    assert "checked" not in html_of(page)
    assert "still fits" not in text_of(page) + (removed := text_of(client.get(f"{url}?sheet.luck=,")))
    assert "4 sheets would lose luck" in removed
    assert client.post(url, {"seen": seen, "note": "Fate"}).status_code == 422
    assert client.post(f"{url}?sheet.luck=fate", {"seen": seen, "note": "Fate"}).status_code == 302
    assert state(busy.ash).sheet["fate"] == 3
    assert busy.ash.entries.last().reason.endswith("luck is now fate")


def test_the_api_asks_too_and_an_open_form_is_not_saved_without_its_renamed_field(busy):
    client, form, api = client_of(busy.one), "/c/moor/characters/new/", caller(busy.admin)
    typed = hidden_fields(client.get(form)) | {"name": "Fern", "kin": "dog"}
    sent, url = {"digest": busy.draft(RULES.replace("sheet.kin", "sheet.breed")), "note": "Breeds"}, "/communities/moor"
    preview = api.get(f"{url}/draft/preview")
    assert preview["questions"] == [{"key": "sheet.kin", "name": "kin", "new_names": ["breed"]}]
    assert preview["lost"] == {"kin": ["Ash", "Birch", "Clover", "Dock"]}
    assert api.get(f"{url}/draft/preview?rename=sheet.kin=breed")["lost"] == {}
    assert "renames.sheet.kin" in keys(api.refused(422, "POST", f"{url}/versions", sent))
    api.post(f"{url}/versions", sent | {"renames": {"sheet.kin": "breed"}})
    assert state(busy.ash).sheet["breed"] == "cat"
    assert client.post(form, typed).status_code == 409


def test_an_alias_answers_the_question_and_two_fields_cannot_become_one(busy):
    with pytest.raises(InputError, match="cannot both become fate"):
        busy.publish(without("sheet.kin").replace("luck", "fate"), {"sheet.luck": "fate", "sheet.kin": "fate"})
    busy.publish(RULES.replace("luck = {", 'fate = { also = "luck",'))
    assert state(busy.ash).sheet["fate"] == 3


def test_a_rulebook_with_a_fault_founds_nothing_and_is_published_only_with_a_tick(busy):
    faulty, client = RULES + "effects.Idle = {}\n", client_of(busy.admin)
    busy.admin.account.save()
    sent = {"name": "Fen", "game": "own", "readers": "public", "time_zone": "UTC"}
    page = client.post("/found/", sent | {"rulebook": SimpleUploadedFile("ours.toml", faulty.encode())})
    assert "This rulebook has faults" in text_of(page)
    assert not Community.objects.filter(name="Fen").exists()
    assert "Idle changes nothing" in text_of(client.post("/c/moor/rulebook/check/", {"text": faulty}))
    url, sent = "/c/moor/rulebook/publish/", {"seen": busy.draft(faulty), "note": "Idle"}
    assert "The draft has 1 fault" in text_of(client.post(url, sent | {"despite_invalid": "on"}))
    assert client.post(url, sent | {"despite_faults": "on"}).status_code == 302
