"""Odds and advice, which the worker works out while the bot waits."""

from collections.abc import Iterator

from tussle.errors import InputError
from tussle.odds.play import Play
from tussle.render.discord import DISCORD, plain
from tussle.render.markup import Bold
from tussle.site.channels.discord.bot.context import Context, Task, press, task
from tussle.site.channels.discord.bot.replies import Button, Reply, heading
from tussle.site.channels.discord.services import lookup
from tussle.site.models import Job
from tussle.site.odds.presenters import switches
from tussle.site.odds.services import odds


def _lines(job: Job) -> Iterator[str]:
    for label, _, text in job.result.get("outcomes", ()):
        yield f"- {DISCORD.line((f'{label}: ', Bold(text)))}"
    for one in job.result.get("moves", ()):
        does = f" · {one['does']}" if one["does"] else ""
        yield f"- {DISCORD.line((one['move'], ': ', Bold(one['text']), does))}"
    yield from (f"-# {plain(remark)}" for remark in job.result["remarks"])


def _play(best: int = 1, claims: int = 0) -> Play:
    return Play(bool(best), bool(claims))


def _reply(title: str, job: Job, asker: Task, number: int) -> Reply:
    def asking(play: Play) -> str:
        return press(asker, number, int(play.best), int(play.claims))

    if job.waiting:
        again = asking(odds.play_of(job))
        return Reply([heading(title, ": this is still being worked out.")], [Button("Look again", again)], retry=again)
    if job.error:
        raise InputError(job.error)
    return Reply([heading(title), *_lines(job)], [Button(label, asking(play)) for label, play in switches(job)])


@task("show_matchup")
def show_matchup(ctx: Context, number: int, *play: int) -> Reply:
    asked = ctx.actor, ctx.community, number
    job = odds.matchup_with(*asked, _play(*play)) if play else odds.matchup_at(*asked)
    return _reply(" vs ".join(sheet["name"] for sheet in job.payload["fighters"]), job, show_matchup, job.pk)


@task("matchup")
def matchup(ctx: Context, opponent: str, character: str | None) -> Reply:
    pair = lookup.character_named(ctx, character), lookup.character_named(ctx, opponent)
    return show_matchup(ctx, odds.matchup(ctx.actor, *pair).pk)


@task("challenge_odds")
def challenge_odds(ctx: Context, number: int, *play: int) -> Reply:
    bout = lookup.bout_numbered(ctx, number)
    return _reply(bout.title, odds.on_challenge(ctx.actor, bout, _play(*play)), challenge_odds, number)


@task("advice")
def advice(ctx: Context, number: int, *play: int) -> Reply:
    seat = lookup.seat_numbered(ctx, number)
    job = odds.advice(ctx.actor, seat, _play(*play))
    return _reply(f"{seat.name}'s chance to win after each move", job, advice, number)
