"""The rulebook's editor, publishing a draft, and the versions so far."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle import limits
from tussle.errors import InputError
from tussle.site.core.access import Actor, community_for
from tussle.site.core.forms import refusals, refused
from tussle.site.core.keys import digest_of
from tussle.site.core.pages import done, must_confirm, page, page_of, show
from tussle.site.core.receipts import repeatable
from tussle.site.core.texts import storable
from tussle.site.models import Community, Role
from tussle.site.rulebooks.forms.renames import RenamesForm
from tussle.site.rulebooks.pages import broken_draft
from tussle.site.rulebooks.services import publishing, rulebooks
from tussle.text import decode, read_stream

_NEXT_PAGES = {"sandbox": "rulebook-sandbox", "publish": "rulebook-publish", "parts": "rulebook-parts"}
_TICKS = ("despite_invalid", "despite_faults")
_SAVED_COPY, _LONGEST_KEY = "saved_rulebook_copy", 200


def _typed(request: HttpRequest) -> str | None:
    """The text that was sent, unless it is just what the page was given."""
    text = storable(request.POST.get("text", ""))
    return text if request.method == "POST" and digest_of(text) != request.POST.get("seen") else None


def _save(request: HttpRequest, actor: Actor, community: Community) -> HttpResponse:
    sent, typed = request.POST, _typed(request)
    if "discard" in sent:
        must_confirm(request, "Discard the draft? All its changes are lost for good.", "Discard it")
        rulebooks.discard_draft(actor, community, sent.get("seen", ""))
    elif typed is not None and typed != rulebooks.draft_of(actor, community):
        rulebooks.save_draft(actor, community, typed, sent.get("replace", sent.get("seen", "")))
    # So that editor.js drops its copy, on whichever page the admin goes on to.
    request.session[_SAVED_COPY] = sent.get("copy", "")[:_LONGEST_KEY]
    if following := _NEXT_PAGES.get(sent.get("then", "")):
        return redirect(following, community.slug)
    message = "The draft is discarded." if "discard" in sent else "The draft is saved."
    return done(request, message, "rulebook", community.slug)


@page("GET", "POST")
def editor(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    with refusals() as caught:
        if request.method == "POST":
            return _save(request, actor, community_for(actor, slug, Role.ADMIN))
    community = community_for(actor, slug)
    draft, typed, seen = rulebooks.draft_of(actor, community), _typed(request), request.POST.get("seen", "")
    shown: dict[str, Any] = {
        "text": draft,
        "seen": digest_of(draft),
        "edition": rulebooks.editions_of(community)[0],
        "saved_copy": request.session.get(_SAVED_COPY, ""),
    }
    if typed is not None:
        # The page still stands for the draft that was seen, so sending it again replaces nobody's work.
        shown |= {"text": typed, "seen": seen, "unsaved": True}
        if seen != digest_of(draft) and len(typed) <= limits.RULEBOOK_BYTES:
            shown |= {"theirs": digest_of(draft), "diff": rulebooks.diff(draft, typed)}
    return show(request, actor, "rulebooks/editor", community, **refused(caught) | shown)


@repeatable
@page("POST")
def live_check(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    found = rulebooks.quick_problems(actor, community_for(actor, slug), request.POST.get("text", ""))
    return show(request, actor, "rulebooks/parts/found", found=found)


@page("POST")
def upload(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community, files = community_for(actor, slug, Role.ADMIN), request.FILES.getlist("file")
    if not files:
        raise InputError("Choose a rulebook file.")
    text = decode(read_stream(files[0], limits.RULEBOOK_BYTES))
    rulebooks.save_draft(actor, community, text, request.POST.get("seen", ""))
    return done(request, "The file is now the draft. Nobody plays by it until you publish it.", "rulebook", slug)


def _file(text: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}.toml"'}
    return HttpResponse(text, content_type="application/toml; charset=utf-8", headers=headers)


@page("GET")
def download_draft(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    return _file(rulebooks.draft_of(actor, community_for(actor, slug)), f"{slug}-draft")


@page("GET", "POST")
def publish(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    """The answers about renamed things are in the address, so that the review shows what follows from them."""
    community, seen, note = community_for(actor, slug), request.POST.get("seen", ""), request.POST.get("note", "")
    with refusals() as broken:
        form = RenamesForm(publishing.questions(actor, community), request.GET or None)
    answers = {} if broken else form.answers()
    with refusals() as caught:
        if request.method == "POST":
            ticks = {tick: tick in request.POST for tick in _TICKS}
            edition = publishing.publish(actor, community, seen, note, answers, **ticks)
            message = "It is published. Fights that had begun keep their rules."
            return done(request, message, "version", slug, edition.number)
    if broken:
        return broken_draft(request, actor, community, broken[0])
    shown: dict[str, Any] = {"form": form, "seen": digest_of(rulebooks.draft_of(actor, community)), "note": note}
    if form.is_valid():
        with form.attempt():
            shown["follows"] = publishing.consequences(actor, community, answers)
    return show(request, actor, "rulebooks/publish", community, **refused(caught) | shown)


@page("GET")
def versions(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug)
    listed = page_of(request, rulebooks.editions_of(community))
    return show(
        request, actor, "rulebooks/versions", community, listed=listed, bundled=rulebooks.bundled_update(community)
    )


@page("GET")
def version(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    community = community_for(actor, slug)
    edition = rulebooks.edition_of(community, number)
    return show(request, actor, "rulebooks/version", community, edition=edition, diff=rulebooks.changes_in(edition))


@page("GET")
def download(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    return _file(rulebooks.edition_of(community_for(actor, slug), number).rules.text, f"{slug}-{number}")


@page("POST")
def draft_from_version(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    community = community_for(actor, slug, Role.ADMIN)
    text = rulebooks.edition_of(community, number).rules.text
    # An unpublished draft is somebody's work, so only the published text may be replaced unasked.
    rulebooks.save_draft(actor, community, text, digest_of(community.rules.text))
    return done(request, f"Version {number} is now the draft.", "rulebook", slug)


@page("POST")
def draft_from_bundled(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.ADMIN)
    if not (text := rulebooks.bundled_update(community)):
        return done(request, "Tussle has no other text of this game.", "versions", slug)
    if text != community.draft:
        rulebooks.save_draft(actor, community, text, digest_of(community.rules.text))
    return done(request, "Tussle's text is now the draft. Read what changes.", "rulebook-publish", slug)
