"""Moving a roster in and out, and the staff's other work between fights."""

import base64
from datetime import timedelta

from tussle.campaign import changes_between
from tussle.errors import InputError
from tussle.importers import Order
from tussle.render.discord import moment, plain
from tussle.site.campaign.services import grants, groups
from tussle.site.channels.discord.bot.context import Context, task
from tussle.site.channels.discord.bot.replies import Reply, heading, text_reply
from tussle.site.channels.discord.services import administration, lookup
from tussle.site.characters.presenters.history import describe_changes
from tussle.site.characters.services import owner_links, rosters
from tussle.site.fights.services import clocks
from tussle.site.lateness.services import away
from tussle.text import counted, either, find


def _planned(ctx: Context, one: rosters.PlannedCharacter) -> str:
    changes = describe_changes(ctx.community, changes_between(one.was, one.now)) if one.was else ["new"]
    player = [f"played by {one.player_name}"] if one.player_name and (one.changes_hands or not one.was) else []
    return f"- {heading(one.now.name, ': ' + ', '.join([*changes, *player, *one.notes]))}"


def _awaited(plan: rosters.Plan) -> list[str]:
    names = ", ".join(one.name for one in plan.owners if not one.member)
    return [f"Not yet known here: {plain(names)}. Use `/staff assign` to say who each is."] if names else []


@task("import_roster")
def import_roster(ctx: Context, file: str, order: Order | None) -> Reply:
    content = base64.b64decode(file)
    if not ctx.answers.get("confirmed"):
        plan = rosters.preview(ctx.actor, ctx.community, content, order)
        ctx.first_seen("seal", plan.seal)
        counts = ", ".join(f"{len(some)} {verdict}" for verdict, some in plan.by_verdict.items())
        lines = [
            heading("A preview", f": {counts}. Nothing is saved yet."),
            *(_planned(ctx, one) for one in plan.characters if one.verdict != "unchanged"),
            *(plain(f"Group: {band.name}") for band in plan.groups),
            *(plain(f"{one.name}: {one.advice}") for one in plan.owners if one.member),
            *_awaited(plan),
        ]
        if plan.ignored:
            lines.append(plain(f"Left out: {', '.join(plan.ignored)}"))
        ctx.confirm(lines, "Import it")
    plan = rosters.save_roster(ctx.actor, ctx.community, content, order, ctx.answers["seen"]["seal"])
    return Reply([f"The roster is in, with {counted(len(plan.characters), 'character')}.", *_awaited(plan)])


@task("export_roster")
def export_roster(ctx: Context) -> Reply:
    files = {f"roster.{kind}": rosters.export(ctx.actor, ctx.community, kind) for kind in rosters.MEDIA_TYPES}
    return Reply(["Here is the roster, in two formats."], files=files)


@task("assign")
def assign(ctx: Context, user_id: str, name: str, player: str | None, character: str | None) -> Reply:
    waiting = {one.name: one.characters for one in owner_links.awaited(ctx.actor, ctx.community)}
    if bool(player) == bool(character):
        raise InputError("Give either a player's name from the roster, or one character.")
    moved = waiting[find(player, list(waiting), "player")] if player else [lookup.character_named(ctx, character)]
    account = administration.assign(ctx, user_id, name, moved)
    return text_reply(f"{account.username} now plays {either([one.name for one in moved], 'and')}.")


@task("save_group")
def save_group(ctx: Context, name: str, ranks: str, stealing: str) -> Reply:
    group = groups.save_group(ctx.actor, ctx.community, name, ranks.split(","), stealing.split(","))
    return text_reply(f"{group.name} is saved, with {either(group.ranks, 'and') if group.ranks else 'no ranks'}.")


@task("set_price")
def set_price(ctx: Context, ware: str, price: int | None) -> Reply:
    grants.set_prices(ctx.actor, ctx.community, {ware: price})
    return text_reply(f"{ware} is off sale." if price is None else f"{ware} now costs {price}.")


@task("pause")
def pause(ctx: Context, paused: bool) -> Reply:
    clocks.pause_community(ctx.actor, ctx.community, paused)
    return Reply(["All deadlines are paused." if paused else "Deadlines are running again."], public=True)


@task("away")
def be_away(ctx: Context, days: int) -> Reply:
    if not 0 <= days <= away.MOST_DAYS:
        raise InputError(f"Give from 1 to {away.MOST_DAYS} days, or 0 if you are back.")
    member = away.set_away(ctx.actor, ctx.community, away.today_in(ctx.community) + timedelta(days) if days else None)
    return Reply([f"Your deadlines wait until {moment(member.away)}." if member.away else "Welcome back!"])
