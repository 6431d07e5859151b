"""What waits for a member or for staff, and answering it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django import forms
from django.urls import resolve

from tussle.render.discord import moment, plain, shortened
from tussle.site.campaign.services import outcomes, steals
from tussle.site.channels import news
from tussle.site.channels.discord.bot.context import Context, OldButtonError, press, task
from tussle.site.channels.discord.bot.forms import one_field
from tussle.site.channels.discord.bot.replies import (
    MOST_OPTIONS,
    Button,
    Menu,
    Option,
    Reply,
    heading,
    menu,
    text_reply,
)
from tussle.site.channels.discord.bot.tasks import characters, fights, rulings
from tussle.site.channels.discord.services import lookup, threads
from tussle.site.core.forms import PageForm, line
from tussle.site.fights.services import disputes
from tussle.site.inbox.services import queue, waiting
from tussle.site.inbox.services.waiting import InboxItem
from tussle.site.models import Request, Role
from tussle.text import counted

_LONGEST_DETAIL = 120


def _press_for(item: InboxItem) -> str | None:
    """Gives the press that shows what the item's page would. A tournament's match has none."""
    page = resolve(item.url)
    if item.key and item.kind in ("late", "character", "ask"):
        return press(judge, item.key)
    opening = {
        "request": show_request,
        "fight": fights.show_fight,
        "turn": show_seat,
        "character": characters.show_sheet,
        "fight-staff": show_tickets,
        "fight-marks": rulings.give_marks,
    }
    return press(opening[page.url_name], page.kwargs["number"]) if page.url_name in opening else None


def _listed(items: Sequence[InboxItem]) -> tuple[list[str], list[Menu]]:
    lines, options = [], {}
    for one in items[:MOST_OPTIONS]:
        detail = f" · {shortened(one.detail, _LONGEST_DETAIL)}" if one.detail else ""
        lines.append(f"- {heading(one.title, detail)}" + (f" · Due {moment(one.due)}" if one.due else ""))
        if value := _press_for(one):
            options[value] = Option(one.title, value, one.detail)
    if len(items) > MOST_OPTIONS:
        lines.append("More are shown once these are done.")
    return lines, menu("Open one", list(options.values()))


def _own_items(ctx: Context) -> list[InboxItem]:
    return [one for one in waiting.for_member(ctx.actor) if one.community == ctx.community]


def _with_trouble(ctx: Context, reply: Reply) -> Reply:
    return replace(reply, lines=[*reply.lines, f"⚠ {plain(ctx.link.trouble)}"]) if ctx.link.trouble else reply


@task("status")
def status(ctx: Context, fight: str | None) -> Reply:
    if fight or threads.fight_in(ctx.community, ctx.caller.channel_id):
        reply = fights.show_fight(ctx, lookup.fight_named(ctx, fight).pk)
    else:
        lines, menus = _listed(_own_items(ctx))
        options = [Option(lookup.fight_label(one), press(fights.show_fight, one.pk)) for one in lookup.open_fights(ctx)]
        top = "**Waiting for you**" if lines else "Nothing is waiting for you."
        reply = Reply([top, *lines], [*menus, *menu("Your open fights", options)])
    return _with_trouble(ctx, reply)


@task("show_seat")
def show_seat(ctx: Context, number: int) -> Reply:
    return fights.show_fight(ctx, lookup.seat_numbered(ctx, number).bout_id)


@task("consent")
def consent(ctx: Context) -> Reply:
    asked = [one for one in _own_items(ctx) if resolve(one.url).url_name == "request"]
    if len(asked) == 1:
        return show_request(ctx, resolve(asked[0].url).kwargs["number"])
    lines, menus = _listed(asked)
    return Reply(lines or ["Nothing is waiting for your consent or your defence."], menus)


def _request_controls(ctx: Context, one: Request) -> Iterator[Button | Menu]:
    awaited = one.consent == Request.Consent.AWAITED
    if outcomes.may_consent(ctx.actor, one):
        yield Button("I agree", press(give_consent, one.pk, 1), "danger")
        yield Button("I do not agree", press(give_consent, one.pk, 0))
    if steals.open_to_defenders(one):
        able = steals.defenders(ctx.actor, one)
        ways = ((steals.FIGHT, "fights the thief"), (steals.ROLL, "has staff roll"))
        options = [
            Option(f"{who.name} {does}", press(defend, one.pk, who.pk, way)) for who in able for way, does in ways
        ]
        yield from menu("Stand up to the thief", options)
    if queue.may_decide(ctx.actor, one):
        seen = waiting.key_of_request(one)
        if not awaited and (one.kind != Request.Kind.STEAL or steals.may_be_approved(one)):
            yield Button("Approve", press(decide, one.pk, "approve", seen), "success")
            if one.points is not None:
                yield Button("Change the points", press(decide, one.pk, "correct", seen))
        yield Button("Refuse", press(decide, one.pk, "refuse", seen), "danger")


@task("show_request")
def show_request(ctx: Context, number: int) -> Reply:
    one = lookup.request_numbered(ctx, number)
    if not one.pending:
        return Reply([heading(one.title), *map(plain, news.verdict_of(one))])
    told = [*one.notes, *(f"Worth a look: {flag}" for flag in one.details.get("flags", ()))]
    if one.kind == Request.Kind.TRAINING:
        told.append(f"It comes to {counted(one.points or 0, 'point')}.")
    if one.consent == Request.Consent.AWAITED:
        fatal = f" If they agree and staff confirm it, {one.character.name} is marked dead."
        told.append(
            f"It waits for the consent of {one.character.who_consents}.{fatal if outcomes.is_fatal(one) else ''}"
        )
    if one.kind == Request.Kind.STEAL:
        told += filter(None, [steals.for_staff(one)])
    lines = [heading(one.title), *map(plain, told), *(fights.thread_line(one.bout) if one.bout else ())]
    if one.due and steals.open_to_defenders(one):
        lines.append(f"A defender must choose a fight or a roll by {moment(one.due)}.")
    elif steals.open_to_defenders(one):
        lines.append("A defender must choose a fight or a roll. The deadline is paused.")
    posts = "\n\n".join(f"Post {place}\n\n{text}" for place, text in enumerate(one.details.get("posts", ()), 1))
    return Reply(lines, list(_request_controls(ctx, one)), files={"posts.txt": posts.encode()} if posts else {})


@task("give_consent")
def give_consent(ctx: Context, number: int, agrees: int) -> Reply:
    one = lookup.request_numbered(ctx, number)
    if agrees:
        ctx.confirm([heading(one.title, ". Do you agree to this? Your choice is saved.")], "Yes, I agree", "danger")
    outcomes.give_consent(ctx.actor, one, agrees=bool(agrees))
    return text_reply(
        "Your consent is recorded. Staff confirm it next." if agrees else "It is refused, and will not happen."
    )


@task("defend")
def defend(ctx: Context, number: int, defender: int, way: str) -> Reply:
    one = lookup.request_numbered(ctx, number)
    one = steals.defend(ctx.actor, one, lookup.character_numbered(ctx, defender), way)
    return Reply([heading(one.title, f". {one.notes[-1]}")], public=True)


def _reason(ctx: Context, title: str) -> str:
    form = one_field("reason", line("Reason", "The player will see it.", required=True))
    return str(ctx.ask(form, title).cleaned_data["reason"])


class _Correction(PageForm):
    points = forms.IntegerField(label="Points")
    reason = line("Reason", "The player will see it.", required=True)


def _with_queue(ctx: Context, *done: str) -> Reply:
    rest = staff_queue(ctx) if lookup.is_staff(ctx) else Reply([])
    return replace(rest, lines=[*map(plain, done), "", *rest.lines])


@task("decide")
def decide(ctx: Context, number: int, verdict: str, seen: str = "") -> Reply:
    one = lookup.request_numbered(ctx, number)
    queue.must_be_able_to_decide(ctx.actor, one)
    if one.pending and seen != waiting.key_of_request(one):
        raise OldButtonError(show_request(ctx, number))
    more = {"reason": _reason(ctx, "Refuse")} if verdict == "refuse" else {}
    if verdict == "correct":
        more = ctx.ask(lambda data: _Correction(data, initial={"points": one.points}), one.title).cleaned_data
    one = queue.decide(ctx.actor, one, approve=verdict != "refuse", **more)  # type: ignore[arg-type]
    return _with_queue(ctx, f"{one.title}. {' '.join(news.verdict_of(one))}")


@task("judge")
def judge(ctx: Context, key: str) -> Reply:
    """Shows a sheet that waits, a player who is late, or somebody who asks for characters."""
    lookup.community_for(ctx, Role.STAFF)
    what, number, *_ = key.split(":")
    if what == "late":
        seat = lookup.seat_numbered(ctx, int(number))
        lines, yes, no = [heading(seat.name, f" is late in {seat.bout.title}.")], "Give more time", "Pass the turn"
    elif what == "ask":
        asked = (one for one in waiting.for_staff(ctx.actor, ctx.community) if one.key == key)
        lines, yes, no = [heading(one.title, f". {one.detail}") for one in asked], "Confirm", "Refuse"
        if not lines:
            return _with_queue(ctx, "That has changed or been decided.")
    else:
        lines = characters.sheet_lines(lookup.character_numbered(ctx, int(number)))
        yes, no = "Approve", "Send it back"
    return Reply(lines, [Button(yes, press(rule, key, 1), "success"), Button(no, press(rule, key, 0), "danger")])


def _decided(ctx: Context, keys: Sequence[str], approve: bool, reason: str = "") -> Reply:
    count, refusals = queue.decide_many(ctx.actor, ctx.community, keys, approve=approve, reason=reason)
    done = "It is done." if len(keys) == 1 else f"{counted(count, 'thing')} approved."
    problems = [f"⚠ {refusal}" for refusal in refusals]
    return _with_queue(ctx, done, *problems) if count else _with_queue(ctx, *problems)


@task("rule")
def rule(ctx: Context, key: str, approve: int) -> Reply:
    lookup.community_for(ctx, Role.STAFF)
    what, number, *seen = key.split(":")
    if what == "late" and not seen and (seat := lookup.seat_numbered(ctx, int(number))).late:
        raise OldButtonError(judge(ctx, waiting.key_of_late(seat)))  # The key does not say which deadline it was.
    return _decided(ctx, [key], bool(approve), "" if approve else _reason(ctx, "Your ruling"))


def _routine(items: Sequence[InboxItem]) -> list[InboxItem]:
    return [one for one in items if one.key and not one.grave and one.kind != "late"][:MOST_OPTIONS]


@task("approve_routine")
def approve_routine(ctx: Context) -> Reply:
    """Approves the items that it listed, and none that have come in since."""
    routine = _routine(waiting.front_of_queue(ctx.actor, ctx.community).items)
    keys = ctx.first_seen("keys", [one.key for one in routine])
    ctx.confirm(["**Approve all of these?**", *_listed(routine)[0]], "Approve them", "success")
    return _decided(ctx, keys, approve=True)


@task("staff_queue")
def staff_queue(ctx: Context) -> Reply:
    items = waiting.front_of_queue(ctx.actor, ctx.community).items
    lines, menus = _listed(items)
    at_once = [Button("Approve the routine ones…", press(approve_routine))] if len(_routine(items)) > 1 else []
    top = "**Waiting for staff**" if lines else "Nothing is waiting for staff."
    return _with_trouble(ctx, Reply([top, *lines], [*menus, *at_once]))


@task("show_matters")
def show_tickets(ctx: Context, number: int) -> Reply:
    lookup.community_for(ctx, Role.STAFF)
    bout = lookup.bout_numbered(ctx, number)
    tickets = [one for one in disputes.tickets_of(bout) if not one.settled]
    lines = [heading(bout.title), *(plain(f"#{one.step}: {one.text}") for one in tickets)]
    hint = "-# To change the fight, use `/staff correct`, `/staff adjust` or `/staff end`."
    options = [Option(f"#{one.step}", press(settle, number, one.pk), one.text) for one in tickets]
    return Reply([*lines, *fights.thread_line(bout), hint], menu("Open one", options))


@task("settle")
def settle(ctx: Context, number: int, ticket: int) -> Reply:
    lookup.community_for(ctx, Role.STAFF)
    disputes.settle(ctx.actor, lookup.bout_numbered(ctx, number), ticket, _reason(ctx, "Your reply"))
    return _with_queue(ctx, "Your reply is in the fight's thread.")
