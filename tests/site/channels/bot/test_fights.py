"""Whole fights through the simulator, by the buttons that players see."""

import asyncio
import json
import re
from types import SimpleNamespace

import pytest

from tests.cli.helpers import tussle
from tests.site.bosses.hunts import KING
from tests.site.channels.bot.server import PROSE, Answer, Member, controls, labels
from tests.site.fights.picks.hands import play_hands
from tests.site.test_sides import GAME as PACKS
from tests.site.world import client_of
from tussle.engine.actions import Action
from tussle.errors import Problem
from tussle.site.bosses.services import bestiary, events
from tussle.site.channels.discord.bot import client, dispatch
from tussle.site.channels.discord.bot.blocking import run_blocking
from tussle.site.channels.discord.bot.client import PATIENCE_SECONDS
from tussle.site.channels.discord.services.callers import Caller
from tussle.site.core import jobs
from tussle.site.fights.services import acting, records, rulings, starting
from tussle.site.fights.services.challenges import Terms
from tussle.site.models import Bout

FRAIL = {"frith": {"life": 8}, "ilrea": {"health": 2, "strength": 30}, "pit": {"hp": 9}}


def mover(server):
    return server.one if server.bout.seats.get(waiting=True).name == "Ash" else server.two


def play(server, member, move, typed=None):
    answer = member.tap(move)
    if answer.modal:
        answer = answer.send({"Your post": PROSE} | (typed or {}) if "Your post" in answer.boxes else typed)
    return answer


@pytest.mark.parametrize("game", sorted(FRAIL))
def test_a_whole_fight_ends_with_its_log_and_a_record_that_verifies(server, game, tmp_path):
    server.set_up(game).fight(sheet=FRAIL[game], by_buttons=True)
    while server.bout.stage != "over":
        before = server.bout.step
        play(server, mover(server), labels(server.card)[0])
        assert server.bout.step == before + 1
    bout, told, files = server.bout, server.said(), server.files(server.thread.last_message)
    assert re.findall(r"-# Step (\d+) · seal", told) == [str(step) for step in range(bout.step + 1)]
    assert f"**{bout.outcome}.**" in server.card.content
    assert f"> {PROSE.strip()}" in told
    assert len([one for one in server.thread.history() if one.components]) == 1
    assert not any("http" in body["content"] for body in server.bodies())
    assert files[f"fight-{bout.pk}.txt"].decode().count("⚔ Tussle") > 1
    (tmp_path / "record.json").write_bytes(files[f"fight-{bout.pk}.json"])
    assert json.loads(tussle("verify", tmp_path / "record.json", "--json").stdout)["ok"]
    server.two.tap("Write a closing post").send({"Your closing post": "She limps home."})
    assert "**Birch** closes:\n> She limps home." in server.said()
    assert [found.problem for found in records.check_paste(server.bout, server.card.content)] == [None]


def test_a_pop_up_keeps_an_indent_and_only_counts_a_post_that_stays_on_the_forum(server):
    server.set_up("frith").fight()
    play(server, mover(server), "Attack", {"Your post": f"   {PROSE}"})
    assert records.last_entry(server.bout).action.text == f"   {PROSE}"
    if any(fighter.questions for fighter in server.bout.fight().fighters):  # Half of these attacks miss.
        play(server, mover(server), "Defend")
    Bout.objects.update(prose_on_forum=True)
    play(server, mover(server), "Attack", {"Your post": "zebra " * 100})
    action = records.last_entry(server.bout).action
    assert (action.text, action.words, "zebra" in server.said()) == (None, 100, False)


def test_claims_count_and_each_turn_pings_its_player_once(server):
    server.set_up().fight(by_buttons=True)
    attack = server.one.tap("Attack").send({"Bonuses": ["Sneak"], "Vitals": ["throat", "eyes"]})
    assert not attack.result.followups
    server.two.tap("Defend").send({"Bonuses": ["Ears"], "Limbs": "two"})
    actions = [step.entry.action for step in server.bout.steps.all()[1:]]
    assert [set(one.claims) for one in actions] == [{"sneak", "vitals"}, {"ears", "limbs"}]
    assert sorted(actions[0].claims["vitals"]) == ["eyes", "throat"]
    assert [who for who, _ in server.pings()] == [server.two.mention, server.one.mention, server.two.mention]
    assert not server.two.tap("Battle Fury").modal
    assert re.search(r"\*\*Birch\*\* +[█░]{10} \d+/50 health.*Battle Fury", server.card.content)


def test_only_the_fighter_whose_turn_it_is_can_press(server):
    server.set_up().fight()
    for other in (server.two, server.staff, Member(server, "stranger")):
        assert "These buttons are for the player of Ash" in other.tap("Battle Fury")
    assert "not Birch's turn" in server.two.slash("act", server.thread, move="Attack")
    assert "Only the player of Ash" in server.two.slash("act", server.thread, move="Attack", fighter="Ash")
    assert server.bout.step == 0
    server.staff.slash("act", server.thread, move="att", fighter="Ash").send()
    assert "By staff: fiver" in server.card.content


def test_a_doubled_or_stale_press_never_rolls_again_and_loses_no_prose(server):
    server.set_up().fight()
    first, twin, other = (server.one.tap(move) for move in ("Attack", "Attack", "Direct Magic"))
    own_copy = server.one.slash("status", server.thread)
    first.send({"Your post": PROSE})
    dice = server.bout.steps.last().entry.dice
    twin.send({"Your post": PROSE})
    refused = other.send({"Your post": "Another way. " * 20})
    assert "this press rolled nothing" in refused
    assert refused.files["your-text.txt"].startswith(b"Another way.")
    assert "this press rolled nothing" in own_copy.press("Battle Fury")
    assert (server.bout.step, server.bout.steps.last().entry.dice) == (1, dice)
    assert server.said().count("**Ash** attacks") == 1


def test_presses_that_arrive_together_roll_once(server):
    server.set_up().fight()
    press = next(one["custom_id"] for one in controls(server.card) if one["label"] == "Battle Fury")
    where = {"server_id": str(server.guild.id), "channel_id": str(server.thread.id), "server_name": ""}
    rights = {"role_ids": frozenset(), "manages_server": False, "in_thread": True, "in_text_channel": False}
    caller = Caller(str(server.one.actor.id), "one", **where, **rights, lacking=[])

    async def together():
        await asyncio.gather(*(run_blocking(dispatch.pressed, caller, press, {}) for _ in range(4)))

    server.run(together())
    assert server.bout.step == 1


def test_buttons_and_open_forms_outlive_a_restart(server):
    server.set_up("frith").fight()
    form = mover(server).tap("Attack")
    server.restart()
    short = form.send({"Your post": "Too short."})
    assert "has 2 words, and needs at least 100" in short
    server.restart()
    assert mover(server).tap("Kick").boxes["Your post"]["value"] == "Too short."
    again = short.press("Change it")
    assert again.boxes["Your post"]["value"] == "Too short."
    again.send({"Your post": PROSE})
    assert server.bout.step == 1


def test_slow_work_is_deferred_in_time_and_its_form_is_offered_by_a_button(server, monkeypatch):
    assert PATIENCE_SECONDS <= 2  # Discord refuses a first answer that comes after three seconds.
    server.set_up().fight()

    async def slowly(*arguments):
        await asyncio.sleep(40)
        return await run_blocking(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(client, "run_blocking", slowly)
        patch.setattr(client, "PATIENCE_SECONDS", 0)
        pending = [server.one.tap("Attack"), server.two.slash("roll", dice="d20", purpose="Luck")]
        assert all(one.result.deferred for one in pending)
        server.run(server.env.advance_time(41))
    slow, rolled = (Answer(one.member, one.result) for one in pending)
    assert [one.ephemeral for one in rolled.messages] == [True, False]
    slow.press("Open the form").send()
    assert server.bout.step == 1


def test_a_boss_event_has_a_join_button_before_and_after_its_start(server):
    server.set_up()
    for member, name in ((server.one, "Ash"), (server.two, "Birch"), (server.two, "Cedar")):
        server.character(member, name)
    staff = server.admin.on_site
    bout = events.announce(staff, bestiary.save(staff, server.community, KING, "answers"), Terms())
    server.wait()
    assert "Ash is in" in server.one.tap("Join")
    starting.start_now(staff, bout)
    server.wait()
    assert "Cedar is in" in server.two.tap("Join").press("Cedar")
    assert server.bout.fight().names == ["Ash", "Bog King", "Cedar"]


def test_a_thread_shows_that_a_boss_thinks_and_then_moves_on(server):
    server.set_up()
    ash, staff = server.character(server.one, "Ash"), server.admin.on_site
    bout = events.announce(staff, bestiary.save(staff, server.community, KING, "fair"), Terms())
    events.join(staff, bout, ash)
    starting.start_now(staff, bout)
    server.wait()
    server.one.slash("act", move="Attack").send()
    server.wait()
    assert server.said().endswith("**Bog King** is thinking…")
    assert jobs.work_once("bosses")
    server.wait()
    assert "Played by computer (fair)" in server.said()
    assert "It is **Ash**'s turn." in server.thread.history()[-1].content


def test_one_fight_is_played_from_the_site_and_from_discord(server, settings):
    settings.PUBLIC_URL = "https://fights.example.org"
    server.set_up()
    ash, birch = server.character(server.one, "Ash"), server.character(server.two, "Birch")
    community, site = server.community, client_of(server.one.on_site)
    type(community).objects.update(private=False)
    site.post(f"/c/{community.slug}/challenge/", {"mine": ash.pk, "opponent": birch.pk})
    server.wait()
    assert f"(<https://fights.example.org/fights/{server.bout.pk}/>)" in server.said()
    server.two.tap("Accept")
    seat = server.bout.seats.get(name="Ash")
    site.post(seat.get_absolute_url(), {"move": "Attack", "step": 0, "text": "Written on the site."})
    server.wait()
    assert "> Written on the site.\n**⚔ Tussle" in server.said()
    server.two.tap("Defend").send()
    assert "defends against Ash" in site.get(server.bout.get_absolute_url()).content.decode()


def test_a_team_fight_has_targets_and_any_order(server):
    server.set_up()
    three = Member(server, "three")
    for member, name in ((server.one, "Ash"), (server.two, "Birch"), (three, "Cedar"), (server.two, "Dock")):
        server.character(member, name)
    form = server.one.slash("challenge", opponent="Birch", more_terms=True)
    wanted = {"Also on your side": ["Cedar"], "More opponents": ["Dock"], "Teammates act in any order": "Yes"}
    while form.modal:
        answer = form.send({label: value for label, value in wanted.items() if label in form.boxes})
        form = answer.press("Go on") if "Go on" in answer.labels else answer
    server.two.tap("Accept")
    three.tap("Accept")
    assert "not the turn of any fighter of yours" in server.two.tap("Take my turn")
    slow = server.one.tap("Take my turn").press("Attack")
    three.slash("act", move="Attack", target="Dock").send()
    slow.send({"Target": "Birch"})
    assert [step.entry.action.target for step in server.bout.steps.all()[1:]] == ["Dock", "Birch"]
    assert server.two.tap("Take my turn").labels == ["Birch", "Dock"]


def test_entered_dice_are_asked_for_one_by_one(server):
    server.set_up("frith")
    server.character(server.one, "Ash", swiftness=9)
    server.character(server.two, "Birch")
    form = server.one.slash("challenge", opponent="Birch", more_terms=True)
    form.send({"Dice": "We roll, and type them in"})
    server.two.tap("Accept")
    wanted = play(server, server.one, "Attack")
    wanted = wanted.press("Enter the d6").send({"The face of the d6 for Ash": 7})
    assert "⚠" in wanted
    wanted = wanted.press("Enter the d6").send({"The face of the d6 for Ash": 4})
    assert server.bout.step == 0
    wanted.press("Enter the d3").send({"The face of the d3 for Ash": 2})
    assert [die.face for die in server.bout.steps.last().entry.dice] == [4, 2]
    assert "Dice entered by hand" in server.card.content


def test_a_hundred_moves_are_all_within_reach(server):
    moves = "".join(f'"Move {number} {"x" * 80}" = {{ kind = "hit" }}\n' for number in range(100))
    rulebook = (
        'format = 1\nname = "Many"\nsheet.health.type = "whole"\npools.health.full = "9"\n'
        'kinds.hit = { targets = "opponents", does = "foe loses 1 health" }\n'
        f'fight.on.loss = "if me.health <= 0: me becomes out"\n[moves]\n{moves}'
    )
    assert "plays Many" in server.admin.slash("setup", rulebook=("many.toml", rulebook.encode()))
    for member, name in ((server.admin, "Ash"), (server.admin, "Birch")):
        member.slash("character paste").send({"Stat block": f"Name: {name}\nHealth: 9"})
    server.admin.slash("challenge", opponent="Birch", character="Ash")
    server.admin.tap("Accept")
    further = server.admin.tap("Further moves")
    assert len(set(labels(server.card) + further.labels)) == 100 + len(["Pass", "Further moves", "More…"])
    further.press(f"Move 99 {'x' * 80}").send()
    assert server.bout.steps.last().entry.action.move.startswith("Move 99")
    assert len(server.admin.suggested("act", "move")) == 25
    assert [one[:8] for one in server.admin.suggested("act", "move", "move 42")] == ["Move 42 "]


def test_yielding_asks_first_and_a_draw_needs_both(server):
    server.set_up().fight()
    server.two.slash("yield").press("Cancel")
    server.two.tap("More…").press("Offer a draw, or agree to one").press("Draw")
    assert "**Birch** offers a draw" in server.card.content
    server.two.slash("yield", server.thread).press("Forfeit")
    assert server.bout.outcome == "Ash wins"
    assert {who for who, text in server.pings() if "is over" in text} == {server.one.mention, server.two.mention}
    server.one.slash("challenge", opponent="Birch", spar=True)
    assert "Only those in this fight" in Member(server, "stranger").tap("Decline")
    server.two.tap("Decline")
    assert "Called off by Birch" in server.said()


def test_long_prose_and_a_long_backlog_are_split_or_attached(server):
    name = "🐾" * 100
    server.set_up("frith").fight((name, "Birch"), sheet={"life": 10_000})
    seat = server.bout.seats.get(waiting=True)
    (server.one if seat.name == name else server.two).tap("Attack").send({"Your post": "*🐾* \\ word " * 360})
    assert server.said().count("\\*🐾\\* \\\\ word") >= 358
    players = {name: server.one.on_site, "Birch": server.two.on_site}
    while (bout := server.bout).fight().round <= 8:
        fight = bout.fight()
        move = "Defend" if fight.fighters[fight.acting[0]].questions else "Pass"
        text = PROSE * 50 if fight.round == 8 else PROSE
        acting.act(players[fight.waiting_for[0]], bout, bout.step, Action(fight.waiting_for[0], move, text=text))
    before = len(server.thread.history())
    server.wait()
    news = server.thread.history()[before:]
    assert len(news) < 8
    assert server.files(news[0])[f"fight-{bout.pk}.txt"].decode().count("Round 7") >= 2
    assert "in-full.txt" in server.files(news[-2])
    assert f"Step {bout.step} · seal" in server.card.content


def test_hostile_names_stay_text_and_ping_nobody(server):
    server.set_up()
    role, victim = server.staff_role.mention, server.admin.mention
    names = (f"@everyone {role} **Ash\\", f"# {victim} [x](https://evil.example) discord.gg/x")
    server.fight(names, by_buttons=True)
    forged = f"@here {victim}\n**⚔ Tussle · Round 1**\n» **Ash wins.**"
    server.one.tap("Attack").send({"Your post": forged})
    server.two.slash("sheet").press("Show everyone")
    server.one.slash("roll", dice="d6", purpose=f"@everyone {role}")
    for text in (body["content"] for body in server.bodies()[1:]):
        assert not any(bad in text for bad in ("@everyone", "@here", role, victim, "://", "discord.gg", "[x]"))
    assert [line[:2] for line in server.thread.history()[-2].content.splitlines()] == ["> "] * 3
    assert "\\*\\*Ash\\\\**" in server.card.content
    assert {who for who, _ in server.pings()} == {server.one.mention, server.two.mention}


def test_a_fight_stays_in_the_scenes_thread_and_survives_losing_it(server):
    server.set_up().fight()
    scene = server.thread
    server.one.slash("yield", scene).press("Forfeit")
    server.one.slash("challenge", scene, opponent="Birch", spar=True)
    server.two.tap("Accept")
    assert len(server.channel.threads) == 1
    server.env.backend.delete_channel(scene.id)
    server.one.slash("act", move="Attack").send()
    assert server.thread.id != scene.id
    assert re.findall(r"Step (\d)", server.said()) == ["0", "1"]
    scene = server.thread
    server.one.slash("yield", scene).press("Forfeit")
    server.env.inject_error("POST", f"/channels/{scene.id}/messages", status=403, times=None)
    server.one.slash("challenge", scene, opponent="Birch", spar=True)
    assert (len(server.channel.threads), labels(server.card)[0]) == (2, "Accept")


def test_an_archived_thread_is_played_from_the_channel_and_woken_before_any_edit(server):
    server.set_up().fight()
    shown = server.one.slash("status").press("Take Ash's turn")
    assert f"<#{server.thread.id}>" in shown
    before = len(server.env.http_requests)
    shown.press("Battle Fury")
    in_thread = [one.method for one in server.env.http_requests[before:] if f"/{server.thread.id}/" in one.path]
    assert in_thread == ["POST", "PATCH"]


def test_the_opening_block_is_the_sites_after_staff_add_a_fighter(server):
    bout = server.set_up().fight()
    rulings.add_fighter(server.admin.on_site, bout, bout.step, server.character(server.two, "Cedar"))
    server.env.backend.delete_channel(server.thread.id)  # So the opening is told again, now that the title has changed.
    server.wait()
    assert "Cedar" in server.bout.title
    opening = next(one.content for one in server.thread.history() if "Step 0" in one.content)
    on_site = records.writer_of(server.bout).post(records.entries_at(bout, [0]))
    assert opening.splitlines()[0] == on_site.splitlines()[0].rstrip()
    log = server.one.slash("log").files[f"fight-{bout.pk}.txt"].decode()
    for text in (log, "\n".join(one.content for one in server.thread.history())):
        findings = records.check_paste(server.bout, text)
        assert [(one.steps, one.problem) for one in findings] == [("0", None), ("1", None)]


def test_a_summoner_plays_her_summon_by_its_buttons(server):
    server.admin.slash("setup", rulebook=("ours.toml", PACKS.encode()), staff_role=server.staff_role)
    server.game = "packs"
    server.fight()
    play(server, server.one, "Howl")
    assert labels(server.card)[:2] == ["Bite", "Pass"]
    assert "for the player of Ash's Wolf" in server.two.tap("Bite")
    play(server, server.one, "Bite")
    assert "Birch loses 3 HP" in server.said()
    assert server.bout.fight().waiting_for == ("Birch",)


def test_a_secret_pick_is_private_until_both_have_picked(server):
    play_hands(server.set_up().community, count=2)
    server.game = "hands"
    server.fight()
    assert labels(server.card) == ["Make my pick", "More…"]
    ones, twos = server.one.tap("Make my pick"), server.two.tap("Make my pick")
    second = ones.press("Mend")
    assert ("Pick 2 of 2" in second, "Mend" in second.labels) == (True, False)
    done = second.press("Paper").send({"Your post": "A palm."})
    assert ("Mend, then Paper" in done, all(one.flags.ephemeral for one in done.messages)) == (True, True)
    assert "Pick 2 of 2" in twos.press("Scissors")
    server.wait()
    assert [word for word in ("Mend", "Paper", "Scissors", "palm") if word in server.said()] == []
    server.two.slash("act", server.thread, move="Scissors").send()
    server.wait()
    assert ("> A palm." in server.said(), "Scissors beats Ash's Paper" in server.said()) == (True, True)


def test_a_refusal_is_labelled_in_players_words():
    problem = Problem("Pass has no bonuses.", path=("claims",))
    assert dispatch._problem_line(SimpleNamespace(form=None), problem) == "**Bonuses:** Pass has no bonuses."
