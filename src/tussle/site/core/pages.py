"""What every page needs: who is asking, what they sent, and how a refusal is shown."""

import re
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render, resolve_url
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from tussle.errors import DiceError, DieNeededError, InputError, TussleError, under
from tussle.language import read_faces, read_number
from tussle.site.core.access import Actor
from tussle.site.core.errors import SignInNeededError, status_of
from tussle.site.core.keys import digest_of
from tussle.site.models import Account, Community, Role, Seat

SEAT_LINKS = "seat_links"
_ON_A_PAGE = 40
_ROLES = {"is_member": Role.PLAYER, "is_judge": Role.JUDGE, "is_staff": Role.STAFF, "is_admin": Role.ADMIN}
_PROSE, _LONGEST_LINE = ("text", "reason", "paste", "actions"), 80
# Passwords, and what a page sends for its own use.
_NOT_HANDED_BACK = re.compile(r".*password.*|old|csrfmiddlewaretoken|(.+-)?seen|step|seed|sure|version|card")
_View = Callable[..., HttpResponseBase]


def actor_of(request: HttpRequest) -> Actor:
    digests = request.session.get(SEAT_LINKS, {}).values()
    opened = Seat.objects.filter(link_digest__in=digests) if digests else ()
    links = {seat.pk: str(seat.link_digest) for seat in opened if seat.link_works}
    browser = digest_of(request.session.session_key or "")
    return Actor(request.user if isinstance(request.user, Account) else None, links, browser)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def number_in(sent: QueryDict, key: str) -> int:
    with under(key):
        return int(read_number(sent.get(key, ""), whole=True))


def faces_in(request: HttpRequest) -> list[int]:
    try:
        return read_faces(request.POST.getlist("face"))
    except InputError as error:
        raise DiceError(error.problems) from None


def page_of(request: HttpRequest, items: Any) -> Page[Any]:
    return Paginator(items, _ON_A_PAGE).get_page(request.GET.get("page"))


def address(request: HttpRequest, to: Model | str) -> str:
    """The whole address of a path, or of a thing's own page."""
    path = resolve_url(to)
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def show(
    request: HttpRequest,
    actor: Actor,
    template: str,
    community: Community | None = None,
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    roles = {name: community is not None and actor.is_at_least(role, community) for name, role in _ROLES.items()}
    readable = community is not None and actor.may_read(community)
    everywhere = {"community": community, "may_browse": readable, "demo": settings.DEMO, **roles}
    return render(request, f"{template}.html", everywhere | context, status=status)


def unstored(response: HttpResponse) -> HttpResponse:
    """Tells browsers and proxies not to keep a page, since it shows a secret."""
    response.headers["Cache-Control"] = "no-store"
    return response


def done(request: HttpRequest, message: str, to: Any, *arguments: Any) -> HttpResponse:
    messages.success(request, message)
    return redirect(to, *arguments)


def carried(request: HttpRequest, *dropped: str) -> list[tuple[str, str]]:
    """What was sent, to be sent again as hidden fields."""
    skipped = ("csrfmiddlewaretoken", *dropped)
    return [(key, str(value)) for key, values in request.POST.lists() if key not in skipped for value in values]


def typed_text(request: HttpRequest) -> list[str]:
    """All that a refused form held, to copy: each long text by itself, and then the short fields together."""
    texts, lines = [], []
    for key, value in carried(request):
        if not value.strip() or _NOT_HANDED_BACK.fullmatch(key):
            continue
        if key in _PROSE or "\n" in value or len(value) > _LONGEST_LINE:
            texts.append(value)
        else:
            lines.append(f"{key}: {value}")
    return [*texts, "\n".join(lines)] if lines else texts


class _UnconfirmedError(Exception):
    """Carries the question and its button's label from `must_confirm` to `page`."""


def must_confirm(request: HttpRequest, question: str, button: str) -> None:
    """Stops the view with a page that asks first. Its button sends the same form again, and then the view goes on."""
    if "sure" not in request.POST:
        raise _UnconfirmedError(question, button)


def _ask_for_die(request: HttpRequest, actor: Actor, error: DiceError) -> HttpResponse:
    """Asks for the next die. Later dice depend on earlier faces, so nothing is stored until the last."""
    faces = request.POST.getlist("face")
    die: Mapping[str, object]
    if isinstance(error, DieNeededError):
        die, problem = {"sides": error.sides, "whose": error.whose or ""}, None
    else:
        die, problem = {key: request.POST.get(key, "") for key in ("sides", "whose")}, error.problems[0].message
        faces = faces[:-1]
    fields = carried(request, "face", "sides", "whose")
    return show(
        request, actor, "core/die", status=422 if problem else 200, die=die, faces=faces, fields=fields, problem=problem
    )


def _refuse(request: HttpRequest, actor: Actor, error: TussleError) -> HttpResponse:
    if isinstance(error, DiceError) and request.method == "POST":
        return _ask_for_die(request, actor, error)
    if isinstance(error, SignInNeededError) and request.method != "POST":
        return redirect(f"{reverse('sign-in')}?{urlencode({'next': request.get_full_path()})}")
    problems, status = [problem.message for problem in error.problems], status_of(error)
    return show(
        request, actor, "core/refused", status=status, code=status, problems=problems, typed=typed_text(request)
    )


def page(*methods: str) -> Callable[[_View], _View]:
    """Gives the view its actor, and turns any refusal into a page."""

    def decorate(view: _View) -> _View:
        @require_http_methods([*methods, *(["HEAD"] if "GET" in methods else [])])
        @wraps(view)
        def answer(request: HttpRequest, **parts: Any) -> HttpResponseBase:
            actor = actor_of(request)
            try:
                return view(request, actor, **parts)
            except TussleError as error:
                return _refuse(request, actor, error)
            except _UnconfirmedError as unconfirmed:
                question, button = unconfirmed.args
                return show(request, actor, "core/confirm", question=question, button=button, fields=carried(request))

        return answer

    return decorate


def safe_next(request: HttpRequest) -> str:
    """The `next` address if it is on this site, or else the home page."""
    wanted = request.GET.get("next", "")
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else reverse("home")


def show_secret(request: HttpRequest, actor: Actor, title: str, advice: str, secret: str, back: str) -> HttpResponse:
    return unstored(show(request, actor, "core/secret", title=title, advice=advice, secret=secret, back=back))
