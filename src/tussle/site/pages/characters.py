"""The roster, a character's sheet, and the form that makes or changes one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from django.http import HttpRequest, HttpResponse

from tussle.errors import InputError
from tussle.render.narration import capital
from tussle.rulebook.model import Rulebook
from tussle.rulebook.pasted import read_stat_blocks
from tussle.site.forms.base import refusals
from tussle.site.forms.generated import SheetForm
from tussle.site.forms.roster import faults_of
from tussle.site.models import Character, Community, Role
from tussle.site.pages.communities import page_of
from tussle.site.pages.kit import done, number_in, page, posted, show
from tussle.site.services import characters
from tussle.site.services.access import Actor, character_for, community_for

_RECENT_FIGHTS = 20


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else "" if value is None else str(value)


def sheet_rows(
    rulebook: Rulebook, sheet: Mapping[str, object], before: Mapping[str, object] | None = None
) -> Iterator[tuple[str, str, str]]:
    """Each field worth showing: its label, its value, and what it was before if that differs."""
    for name, field in rulebook.sheet.items():
        value, was = _text(sheet.get(name)), _text((before or sheet).get(name))
        if value != was or (value and value != _text(field.default)):
            yield capital(rulebook.label(name)), value or "none", "" if value == was else was or "none"


@page("GET")
def roster(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug)
    listed = page_of(request, community.characters.select_related("owner"))
    cards = [(one, list(sheet_rows(community.rulebook, one.sheet or one.proposed))) for one in listed]
    return show(request, actor, "roster", community, listed=listed, cards=cards)


@page("GET")
def character(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = character_for(actor, number)
    rulebook = one.community.rulebook
    return show(
        request,
        actor,
        "character",
        one.community,
        character=one,
        rows=list(sheet_rows(rulebook, one.sheet)) if one.sheet else None,
        proposed=list(sheet_rows(rulebook, one.proposed, one.sheet)) if one.proposed else None,
        may_change=characters.may_change(actor, one),
        bouts=one.community.bouts.filter(seats__character=one).defer("head", "position")[:_RECENT_FIGHTS],
    )


def _filled_from_paste(community: Community, paste: str, current: Mapping[str, object]) -> tuple[SheetForm, list[str]]:
    with refusals() as caught:
        blocks = read_stat_blocks(community.rulebook, paste)
        if len(blocks) != 1:
            raise InputError(f"{len(blocks) or 'No'} stat blocks were found in what you pasted.", "Paste just one.")
        pasted = replace(blocks[0], written={**current, **blocks[0].written})
        form = SheetForm(community.rulebook, None, pasted.written)
        form.show_problems(faults_of(community, pasted))
        return form, pasted.ignored
    form = SheetForm(community.rulebook, None, current)
    form.show_problems(caught[0].problems)
    return form, []


def _sheet_page(request: HttpRequest, actor: Actor, community: Community, one: Character | None) -> HttpResponse:
    current = (one.proposed or one.sheet) if one else {}
    if "paste" in request.POST:
        form, ignored = _filled_from_paste(community, request.POST.get("paste", ""), current)
    else:
        form, ignored = SheetForm(community.rulebook, posted(request), current), []
    if form.is_valid():
        with form.attempt():
            saved = (
                characters.change(actor, one, form.written())
                if one
                else characters.create(actor, community, form.written())
            )
            return done(
                request, "The sheet is saved." if saved.status == "approved" else "The sheet is sent to staff.", saved
            )
    paste = request.POST.get("paste", "")
    return show(
        request, actor, "sheet_form", community, form.status, form=form, character=one, paste=paste, ignored=ignored
    )


@page("GET", "POST")
def new_character(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug)
    actor.must_be(Role.PLAYER, community)
    return _sheet_page(request, actor, community, None)


@page("GET", "POST")
def change_character(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one = character_for(actor, number)
    characters.must_be_able_to_change(actor, one)
    return _sheet_page(request, actor, one.community, one)


@page("POST")
def review(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    one, approve = character_for(actor, number), "approve" in request.POST
    actor.must_be(Role.STAFF, one.community)
    version, reason = number_in(request.POST, "version"), request.POST.get("reason", "")
    one = characters.review(actor, one, version, approve=approve, reason=reason)
    return done(request, f"{one.name} is {'approved' if approve else 'sent back'}.", "queue", one.community.slug)
