"""A community's webhooks, and linking one's account to Discord."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from tussle.site.channels.discord.services import discord_accounts, discord_servers, webhooks
from tussle.site.core.access import Actor, community_for
from tussle.site.core.forms import refusals, refused
from tussle.site.core.pages import done, page, show, show_secret
from tussle.site.models import Role


@page("GET", "POST")
def settings(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community, sent = community_for(actor, slug, Role.ADMIN), request.POST
    link = discord_servers.link_for(community)
    with refusals() as caught:
        discord_servers.must_be_as_seen(link, sent.get("seen"))
        if "disconnect" in sent:
            discord_servers.disconnect(actor, community)
            return done(request, "The server is disconnected.", "discord", slug)
        if request.method == "POST":
            address = None if "remove" in sent else sent.get("address", "")
            webhooks.set_webhook(actor, community, address, for_staff=sent.get("for") == "staff")
            said = "The webhook is saved. A greeting is on its way." if address else "The webhook is removed."
            return done(request, said, "discord", slug)
    return show(
        request,
        actor,
        "discord/settings",
        community,
        **refused(caught),
        seen=discord_servers.fingerprint(link),
        has_bot=bool(link.server_id),
        trouble=link.trouble,
        hooks=[("players", bool(link.webhook)), ("staff", bool(link.staff_webhook))],
    )


@page("POST")
def link_code(request: HttpRequest, actor: Actor) -> HttpResponse:
    advice = (
        f"Within {discord_accounts.CODE_MINUTES} minutes, type /link in your community's server and paste this. "
        "Give it to nobody else: whoever uses it can play as you."
    )
    code = discord_accounts.link_code(actor)
    return show_secret(request, actor, "Your code for the bot", advice, code, reverse("account"))


@page("POST")
def unlink(request: HttpRequest, actor: Actor) -> HttpResponse:
    discord_accounts.unlink(actor)
    return done(request, "Discord is unlinked. Your characters and fights stay with this account.", "account")
