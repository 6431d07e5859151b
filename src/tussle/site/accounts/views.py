"""Signing in and out, one's own account, the host's page, and what invitation links lead to."""

from functools import partial

from django.contrib.auth import login, logout, update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from tussle.site.accounts.forms import ChangePasswordForm, DeleteAccountForm, NewPasswordForm, SignInForm
from tussle.site.accounts.pages import show_reset_link, sign_up_page
from tussle.site.accounts.services import accounts, deletion, invitations
from tussle.site.accounts.services.invitations import DAYS, Purpose
from tussle.site.backup.services import daily
from tussle.site.channels.push import services as push
from tussle.site.communities.services import communities
from tussle.site.core.access import Actor
from tussle.site.core.pages import address, done, number_in, page, posted, safe_next, show, show_secret
from tussle.site.models import Account, Invitation

_OTHER_WAYS_ENDED = (
    "You are signed out everywhere else, and any API tokens, reset links and invitations of yours have ended. "
    "If you use notifications or Discord, set them up again on your account's page."
)


@page("GET", "POST")
def sign_in(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = SignInForm(posted(request))
    if form.is_valid():
        with form.attempt() as typed:
            login(request, accounts.sign_in(typed["username"], typed["password"], request.META["REMOTE_ADDR"]))
            return redirect(safe_next(request))
    return show(request, actor, "accounts/sign_in", status=form.status, form=form)


@page("POST")
def sign_out(request: HttpRequest, actor: Actor) -> HttpResponse:
    push.end_here(actor)
    logout(request)
    return redirect("home")


@page("GET", "POST")
def account(request: HttpRequest, actor: Actor) -> HttpResponse:
    own, form = actor.signed_in(), ChangePasswordForm(posted(request))
    if form.is_valid():
        with form.attempt() as typed:
            accounts.change_password(actor, typed["old"], typed["password"])
            update_session_auth_hash(request, own)
            return done(request, f"Your password is changed. {_OTHER_WAYS_ENDED}", "account")
    return show(request, actor, "accounts/account", status=form.status, form=form, tokens=accounts.tokens_of(actor))


@page("POST")
def new_token(request: HttpRequest, actor: Actor) -> HttpResponse:
    token = accounts.new_token(actor, request.POST.get("label", ""))
    return show_secret(request, actor, "Your API token", "It can do all that you can.", token, reverse("account"))


@page("POST")
def revoke_token(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.signed_in()
    accounts.revoke_token(actor, number_in(request.POST, "token"))
    return done(request, "The token is revoked.", "account")


@page("GET", "POST")
def host(request: HttpRequest, actor: Actor) -> HttpResponse:
    if "username" in request.POST:
        forgetful = accounts.account_for_host(actor, request.POST.get("username", ""))
        return show_reset_link(request, actor, forgetful, reverse("host"))
    if request.method == "POST":
        link = address(request, invitations.invite_founder(actor))
        advice = f"Whoever opens it can set up one community, within {DAYS[Purpose.COMMUNITY]} days."
        return show_secret(request, actor, "An invitation to create a community", advice, link, reverse("host"))
    hosted, backups = communities.hosted(actor), daily.status(actor)
    return show(request, actor, "accounts/host", communities=hosted, backups=backups, kept=daily.KEPT)


def _reset(request: HttpRequest, actor: Actor, secret: str, link: Invitation) -> HttpResponse:
    form = NewPasswordForm(posted(request))
    if form.is_valid():
        with form.attempt() as typed:
            login(request, invitations.reset_password(secret, typed["password"]))
            return done(request, f"Your new password is set. {_OTHER_WAYS_ENDED}", "home")
    return show(request, actor, "accounts/reset", status=form.status, form=form, link=link)


def _welcome(request: HttpRequest, secret: str, link: Invitation, newcomer: Account) -> HttpResponse:
    community = invitations.accept(secret, newcomer)
    if request.user != newcomer:
        login(request, newcomer)
    if community:
        return done(request, f"Welcome to {community.name}!", community)
    return redirect(reverse("found", query={"invitation": secret} if link.purpose == Purpose.COMMUNITY else None))


@page("GET", "POST")
def invitation(request: HttpRequest, actor: Actor, secret: str) -> HttpResponse:
    link = invitations.invitation_at(secret)
    if link.purpose == Purpose.RESET:
        return _reset(request, actor, secret, link)
    welcome = partial(_welcome, request, secret, link)
    return sign_up_page(request, actor, "accounts/invitation", welcome, link=link)


@page("GET", "POST")
def delete_own(request: HttpRequest, actor: Actor) -> HttpResponse:
    account, form = actor.signed_in(), DeleteAccountForm(posted(request))
    if not account.has_usable_password():
        del form.fields["password"]
    if form.is_valid():
        with form.attempt() as typed:
            deletion.delete_own(actor, typed["username"], typed.get("password", ""), with_prose=typed["with_prose"])
            logout(request)
            return done(request, "Your account is deleted.", "home")
    return show(request, actor, "accounts/delete_account", status=form.status, form=form, account=account)


@page("GET", "POST")
def delete_as_host(request: HttpRequest, actor: Actor) -> HttpResponse:
    account, form = accounts.account_for_host(actor, request.GET.get("name", "")), DeleteAccountForm(posted(request))
    del form.fields["password"]
    if form.is_valid():
        with form.attempt() as typed:
            deletion.delete_as_host(actor, account, typed["username"], with_prose=typed["with_prose"])
            return done(request, f"The account of {account.username} is deleted.", "host")
    return show(request, actor, "accounts/delete_account", status=form.status, form=form, account=account)
