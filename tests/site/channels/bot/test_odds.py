import re

from tussle.site.channels.discord.bot import client, dispatch
from tussle.site.core import jobs
from tussle.site.models import Community
from tussle.site.odds.services import odds


def work():
    for kind in (odds.MATCHUP.name, odds.CHALLENGE.name, odds.ADVICE.name):
        jobs.work_once(jobs.HANDLERS[kind].lane)


def test_odds_come_from_the_worker_and_advice_only_where_it_is_on(server, monkeypatch):
    server.set_up("frith")
    server.character(server.one, "Ash", life=20)
    server.character(server.two, "Birch", life=10)
    with monkeypatch.context() as patch:
        patch.setattr(client, "POLLS", 0)
        slow = server.one.slash("odds", opponent="Birch")
    assert "still being worked out" in slow
    work()
    ash, birch = map(float, re.findall(r"wins: \*\*([\d.]+)%", slow.press("Look again").text))
    assert (ash > birch, round(ash + birch)) == (True, 100)

    server.one.slash("challenge", opponent="Birch")
    assert "The odds" not in server.two.tap("More…").labels
    Community.objects.update(challenge_odds=True, advice=True)
    pressed = dispatch.pressed
    monkeypatch.setattr(dispatch, "pressed", lambda *arguments: (work(), pressed(*arguments))[1])
    monkeypatch.setattr(client, "POLL_SECONDS", 0.01)
    assert f"Ash wins: **{ash}%**" in (best := server.two.tap("More…").press("The odds"))
    assert "best move every time" in best
    assert "plays the first of its moves" in best.press("With their fixed tactics")
    server.two.tap("Accept")
    mover = server.one if server.bout.seats.get(waiting=True).name == "Ash" else server.two
    assert re.search(r"- Bite.*: \*\*[\d.]+%\*\* · hits", mover.tap("More…").press("Advice").text)
