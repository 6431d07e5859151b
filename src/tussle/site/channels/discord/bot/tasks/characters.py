"""Making a character, its sheet, and what it does between fights."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from textwrap import shorten
from typing import Any

from tussle.errors import IllegalActionError, InputError
from tussle.render.discord import moment, plain
from tussle.rulebook import SheetField
from tussle.site.campaign.forms.actions import ACTIONS, CharacterActionForm, offered_actions
from tussle.site.campaign.services import requests
from tussle.site.channels.discord.bot.context import Context, press, task
from tussle.site.channels.discord.bot.forms import one_field
from tussle.site.channels.discord.bot.replies import Button, Option, Reply, heading, menu
from tussle.site.channels.discord.bot.tasks.rankings import record_line
from tussle.site.channels.discord.presenters import site_link
from tussle.site.channels.discord.services import lookup
from tussle.site.characters.forms.sheets import SheetEditor
from tussle.site.characters.presenters import history
from tussle.site.characters.services import characters, ledger
from tussle.site.core.errors import StaleError
from tussle.site.core.forms import area
from tussle.site.fights.forms.fighters import faults_of
from tussle.site.models import Character, Request
from tussle.site.rankings.services.careers import Career
from tussle.site.rulebooks.forms.fields import SheetForm
from tussle.text import either

_MOST_ENTRIES = 20


def _rows(rows: Iterable[history.Row]) -> list[str]:
    return [heading(f"{label}:", f" {value}{f' (was {was})' if was else ''}") for label, value, was in rows]


def _approved_lines(one: Character) -> list[str]:
    overview = history.Overview(one)
    lines = _rows(overview.rows)
    if overview.faults:
        return [*lines, *(f"⚠ {plain(fault)}" for fault in overview.faults)]
    if overview.recovering_until:
        start = plain(f" A fight now starts at {overview.starts_at}.") if overview.starts_at else ""
        lines.append(f"Recovering until {moment(overview.recovering_until)}.{start}")
    lines += [plain(f"{boost.amount:+} {stat} until ") + moment(boost.until) for boost, stat in overview.boosts]
    if overview.moves:
        lines.append(heading("Can use:", f" {', '.join(overview.moves)}"))
    return [*lines, record_line(Career(one))]


def sheet_lines(one: Character) -> list[str]:
    life = "" if one.life == "active" else f", {one.life}"
    pronouns = f" ({one.pronouns})" if one.pronouns else ""
    lines = [
        heading(one.name, f"{pronouns}, played by {one.player}{life}"),
        *(_approved_lines(one) if one.sheet else ()),
    ]
    if proposal := one.proposal:
        rows = history.sheet_rows(one.community.rulebook, proposal, one.sheet)
        lines += ["", plain(f"Sent back by staff: {one.refusal}" if one.refusal else "Waiting for staff:")]
        if proposal["name"] != one.name:
            lines.append(heading("Name:", f" {proposal['name']}"))
        lines += _rows(row for row in rows if row[2] or not one.sheet)
    lines += [plain(f"Not yet decided: {request.title}") for request in requests.pending_for(one)]
    return lines + site_link(one.community, one.get_absolute_url())


@task("show_sheet")
def show_sheet(ctx: Context, number: int) -> Reply:
    one = lookup.character_numbered(ctx, number)
    options = [Option(action.heading, press(do, one.pk, action.slug)) for action in offered_actions(ctx.actor, one)]
    if characters.may_change(ctx.actor, one):
        options.append(Option("Change the sheet", press(edit_sheet, one.pk)))
    buttons = [Button("Show everyone", press(post_sheet, one.pk)), Button("History", press(show_history, one.pk))]
    return Reply(sheet_lines(one), [*menu("What would you like to do?", options), *buttons])


@task("sheet")
def sheet(ctx: Context, character: str | None) -> Reply:
    return show_sheet(ctx, lookup.character_named(ctx, character).pk)


@task("post_sheet")
def post_sheet(ctx: Context, number: int) -> Reply:
    return Reply(sheet_lines(lookup.character_numbered(ctx, number)), public=True)


@task("show_history")
def show_history(ctx: Context, number: int) -> Reply:
    one = lookup.character_numbered(ctx, number)
    lines = [heading(one.name, ", the latest first")]
    for entry in ledger.newest_first(one)[:_MOST_ENTRIES]:
        changes = (
            [] if entry.kind in ("creation", "opening") else history.describe_changes(one.community, entry.changes)
        )
        taken_back = "Taken back: " if entry.reverses_id else ""
        told = plain(f"{taken_back}{entry.reason} ({entry.by})" + (f": {', '.join(changes)}" if changes else ""))
        lines.append(f"- <t:{int(entry.at.timestamp())}:d> {told}{'' if entry.in_force else ' · reversed'}")
    for request in characters.maims_and_steals_by(one):
        if (done := request.entry) and done.in_force:
            lines.append(f"- <t:{int(done.at.timestamp())}:d> {plain(f'{request.character.name}: {done.reason}')}")
    return Reply(lines, [Button("Back", press(show_sheet, number))])


def _saved(ctx: Context, one: Character) -> Reply:
    shown = show_sheet(ctx, one.pk)
    verdict = "The sheet is saved." if one.status == "approved" else "The sheet is sent to staff."
    return replace(shown, lines=[verdict, "", *shown.lines])


def _needs_a_value(field: SheetField) -> bool:
    return field.default is None and not field.may_be_left_out and field.type not in ("flag", "list")


def _fill_in(ctx: Context, character: Character | None) -> Reply:
    editor = SheetEditor(ctx.actor, ctx.community, character)
    seen = ctx.first_seen("entries", editor.revision)

    def make(data: Any) -> SheetForm:
        form = editor.form(data, editor.current)
        for name, field in form.fields.items():
            field.required = name == "name" or _needs_a_value(ctx.community.rulebook.sheet[name])
        form.order_fields([name for name, field in form.fields.items() if field.required])
        return form

    creation = None if character else ctx.community.rulebook.creation
    form = ctx.ask(make, character.name if character else "A new character", creation.about if creation else "")
    return _saved(ctx, editor.save(form, seen))


@task("first_sheet")
def first_sheet(ctx: Context) -> Reply:
    return _fill_in(ctx, None)


@task("new_character")
def new_character(ctx: Context) -> Reply:
    """Says first how points are spread, since a pop-up that is full has no room for that."""
    if (creation := ctx.community.rulebook.creation) and creation.about:
        return Reply([plain(creation.about)], [Button("Make a character", press(first_sheet), "primary")])
    return first_sheet(ctx)


@task("edit_sheet")
def edit_sheet(ctx: Context, number: int) -> Reply:
    return _fill_in(ctx, lookup.character_numbered(ctx, number))


@task("edit_character")
def edit_character(ctx: Context, character: str | None) -> Reply:
    return edit_sheet(ctx, lookup.character_named(ctx, character).pk)


@task("paste_character")
def paste_character(ctx: Context) -> Reply:
    rulebook, editor = ctx.community.rulebook, SheetEditor(ctx.actor, ctx.community)
    about = f"Such as Name: Hazel, and then a line each for {either(map(rulebook.label, editor.fields), 'and')}."
    about += f" {rulebook.creation.about}" if rulebook.creation else ""
    form = ctx.ask(one_field("paste", area("Stat block", required=True)), "Paste a character", about)
    pasted = editor.read(form.cleaned_data["paste"])
    if not pasted.written.get("name"):
        raise InputError("The block has no name.", "Add a line like Name: Hazel.")
    if faults := faults_of(ctx.community, pasted):
        raise InputError(dict.fromkeys(faults))
    if pasted.ignored:
        read = (plain(f"{rulebook.label(key)}: {value}") for key, value in pasted.written.items())
        left_out = plain(f"Left out: {shorten('; '.join(pasted.ignored), 400, placeholder='…')}")
        ctx.confirm([heading("This is what was understood"), *read, "", left_out], "Save it")
    return _saved(ctx, characters.create(ctx.actor, ctx.community, pasted.written))


def _do(ctx: Context, one: Character, slug: str, given: Mapping[str, list[str]]) -> Reply:
    action = ACTIONS[slug]
    action.check(ctx.actor, one)
    if one.sheet is None:
        raise IllegalActionError(f"{one.name} is not approved yet.")
    make = partial(CharacterActionForm, action, ctx.actor, one)
    blank = make()
    title, about = f"{action.heading} · {one.name}", blank.about
    if ctx.first_seen("shown", blank.seen()) != blank.seen():
        raise StaleError("This changed while your form was open, so nothing was done.", "Start again.")
    form = ctx.ask(make, title, about, given=given)
    if not form.fields:
        ctx.confirm([heading(title), plain(about)], action.heading, "danger")
    result = form.perform()
    if isinstance(result, Request):
        lines = [heading(result.title, ". It is sent."), *map(plain, result.notes)]
        return Reply(lines, public=result.kind == Request.Kind.STEAL)
    shown = show_sheet(ctx, one.pk)
    return replace(shown, lines=[plain(history.describe_result(result)), "", *shown.lines])


@task("do")
def do(ctx: Context, number: int, slug: str) -> Reply:
    return _do(ctx, lookup.character_numbered(ctx, number), slug, {})


@task("deed")
def do_by_name(ctx: Context, character: str | None, slug: str) -> Reply:
    return _do(ctx, lookup.character_named(ctx, character), slug, {})


@task("steal")
def steal(ctx: Context, target: str, rescue: bool, character: str | None) -> Reply:
    thief, where = lookup.character_named(ctx, character), f"{ctx.caller.server_id}/{ctx.caller.channel_id}"
    wanted = lookup.character_named(ctx, target)
    if wanted == thief or not wanted.active:
        raise IllegalActionError(f"{wanted.name} cannot be the target.", "Choose another character that is in play.")
    given = {"target": [str(wanted.pk)], "rescue": [str(rescue)], "thread": [f"https://discord.com/channels/{where}"]}
    return _do(ctx, thief, "steal", given)
