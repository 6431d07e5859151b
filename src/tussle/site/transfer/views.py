"""The pages that export and import a community, hand out its accounts and follow its old links."""

from functools import partial
from tempfile import TemporaryFile

from django.contrib.auth import login
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from tussle.site.accounts.pages import sign_up_page
from tussle.site.accounts.services import invitations
from tussle.site.backup.archive import SUFFIX
from tussle.site.characters.services import owner_links
from tussle.site.core.access import Actor, community_for
from tussle.site.core.pages import address, done, must_confirm, number_in, page, posted, show, unstored
from tussle.site.models import Account, Role
from tussle.site.transfer.forms import CommunityFileForm, OldLinkForm
from tussle.site.transfer.services import imported_accounts, transfer


@page("GET", "POST")
def export(request: HttpRequest, actor: Actor, slug: str) -> HttpResponseBase:
    community = community_for(actor, slug, Role.ADMIN)
    if request.method != "POST":
        return show(request, actor, "transfer/export", community)
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        transfer.export(actor, community, file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    name = f"{slug}-{timezone.localdate(timezone=community.zone)}{SUFFIX}"
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")


@page("GET", "POST")
def import_community(request: HttpRequest, actor: Actor) -> HttpResponse:
    invitations.must_be_founder(actor, invitation := request.GET.get("invitation", ""))
    form = CommunityFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with form.attempt() as typed:
            community = transfer.import_upload(actor, invitation, typed["file"], typed["file"].size, typed["slug"])
            return done(request, f"{community.name} has arrived. Now bring its people over.", "places", community.slug)
    return show(request, actor, "transfer/import", status=form.status, form=form)


@page("GET", "POST")
def awaited_accounts(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug, Role.STAFF)
    if request.method != "POST":
        awaited = imported_accounts.awaited(actor, community)
        return show(request, actor, "transfer/imported_accounts", community, awaited=awaited)
    if "everyone" in request.POST:
        must_confirm(request, "Make new links for every member? Those that you sent stop working.", "Replace them")
    key = next((key for key in ("mine", "account") if key in request.POST), None)
    made = imported_accounts.new_links(
        actor, community, number_in(request.POST, key) if key else None, everyone="everyone" in request.POST
    )
    if key == "mine":
        return redirect(made[0][1])
    links = [(imported, address(request, path)) for imported, path in made]
    return unstored(show(request, actor, "transfer/links", community, links=links, days=owner_links.DAYS))


def _welcome(request: HttpRequest, secret: str, redeemer: Account) -> HttpResponse:
    account, community = imported_accounts.redeem(secret, redeemer)
    if request.user != account:
        login(request, account)
    if owner_links.is_held(secret):
        return done(request, f"Thanks! Your place is yours once the staff of {community.name} confirm it.", "home")
    destination = community if imported_accounts.may_enter(account, community) else "home"
    return done(request, f"Welcome back! All that you had in {community.name} is yours.", destination)


@page("GET", "POST")
def redeem_link(request: HttpRequest, actor: Actor, secret: str) -> HttpResponse:
    imported, community = imported_accounts.account_for_link(secret)
    welcome = partial(_welcome, request, secret)
    name, played = imported.username, imported_accounts.character_names(imported)
    # Until staff confirm them, the imported account still has that name.
    free_name = None if imported_accounts.needs_confirming(secret) else name
    return sign_up_page(
        request, actor, "transfer/redeem", welcome, free_name, imported=name, played=played, home=community
    )


@page("GET")
def old_link(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community, pages = community_for(actor, slug), []
    form = OldLinkForm(request.GET if "link" in request.GET else None)
    if form.is_valid():
        with form.attempt() as typed:
            pages = transfer.pages_at(community, typed["link"])
    if len(pages) == 1:
        return redirect(pages[0][1])
    return show(request, actor, "transfer/old_link", community, form.status, form=form, pages=pages)
