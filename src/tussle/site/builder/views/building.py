"""Picking a template, answering its questions step by step, and saving the game."""

import secrets
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from tussle import builder
from tussle.site.builder.pages import desk_of, link, show_at
from tussle.site.builder.services import desks
from tussle.site.builder.services.desks import Answers, Desk
from tussle.site.core.access import Actor
from tussle.site.core.errors import NotFoundError, StaleError, status_of
from tussle.site.core.forms import messages_of, refusals, refused
from tussle.site.core.pages import done, must_confirm, page, posted
from tussle.site.core.receipts import repeatable
from tussle.site.rulebooks.forms.questions import QuestionsForm
from tussle.site.rulebooks.services import rulebooks
from tussle.widgets.building import FINISH, FIRST_STEP, around, asked_in, step_shown

_AFTER_SAVING = {"publish": "rulebook-publish", "parts": "rulebook-parts", "text": "rulebook"}


def _must_know(template: str, key: str = FIRST_STEP) -> None:
    if template not in (one.name for one in builder.templates()) or not builder.keys_in(template, key):
        raise NotFoundError("page")


def _link_to(desk: Desk, template: str, key: str) -> str:
    if builder.keys_in(template, key):
        return link(desk, "builder-step", template, key)
    return link(desk, "builder-finish", template) if key == FINISH else link(desk, "builder")


def _form(desk: Desk, template: str, key: str, sent: QueryDict | None) -> QuestionsForm:
    return QuestionsForm(
        sent, desk.answers(template), partial(asked_in, template, key), partial(builder.read_paste, template)
    )


def _around(desk: Desk, template: str, key: str, answers: Answers, *, more: bool = False) -> dict[str, Any]:
    """The list of steps, and the preview or why there is none."""
    with refusals() as caught:
        desks.count_preview(desk)
    return around(template, key, answers, desk.draft, more=more, refusal=next(iter(caught), None))


@page("GET", "POST")
def start(request: HttpRequest, actor: Actor, slug: str = "") -> HttpResponse:
    desk = desk_of(request, actor, slug)
    if request.method == "POST":
        must_confirm(request, "Your answers will be gone, unless they are in a draft.", "Forget my answers")
        desks.start_over(desk, request.POST.get("seen", ""))
        return redirect(link(desk, "builder" if desk.community else "found"))
    offered = [(one, _link_to(desk, one.name, FIRST_STEP)) for one in builder.templates()]
    own = next((pair for pair in offered if pair[0].name == desk.template), None)
    others = [pair for pair in offered if pair is not own]
    return show_at(request, desk, "start", own=own, others=others, seen=desks.digest_of_data(desk.bench.answers))


@page("GET", "POST")
def step(request: HttpRequest, actor: Actor, template: str, key: str, slug: str = "") -> HttpResponse:
    """Every button saves what is typed. Only "next" insists that it is right."""
    desk, sent = desk_of(request, actor, slug), request.POST
    _must_know(template, key)
    form, token, status = _form(desk, template, key, posted(request)), sent.get("page") or secrets.token_hex(8), 200
    with refusals() as caught:
        if form.is_bound:
            desks.save_step(desk, template, key, form.answers, seen=sent.get("keep", sent.get("saw", "")), page=token)
            desk = desks.as_it_is_now(desk)
    shown = _around(desk, template, key, form.answers) if caught or not form.is_bound else {}
    steps = shown.get("steps") or builder.steps(template, form.answers)
    asked, seen = step_shown(form, steps, key), desk.seen(template, key)
    if caught:
        status, shown["problems"] = status_of(caught[0]), messages_of(caught)
        shown["theirs"], seen = seen if isinstance(caught[0], StaleError) else "", sent.get("saw", "")
    elif form.is_bound:
        has_paste = any(box.paste.strip() for box in form.boxes.values())
        if "go" in sent and not has_paste:
            return redirect(_link_to(desk, template, sent.get("go", "")))
        if form.is_valid():
            return redirect(_link_to(desk, template, key if "keep" in sent else asked["following"]))
        status = 422 if form.needs_mending and not form.only_redraws else 200
        shown = _around(desk, template, key, form.answers)
    live = link(desk, "builder-live", template, key)
    return show_at(request, desk, "step", status, seen=seen, token=token, live=live, **shown | asked)


@repeatable
@page("POST")
def live(request: HttpRequest, actor: Actor, template: str, key: str, slug: str = "") -> HttpResponse:
    """The questions and the preview for what is typed so far. It stores nothing."""
    desk = desk_of(request, actor, slug)
    _must_know(template, key)
    form = _form(desk, template, key, request.POST)
    shown = _around(desk, template, key, form.answers, more="more" in request.POST)
    return show_at(request, desk, "parts/live", **shown | step_shown(form, shown["steps"], key))


def _save(request: HttpRequest, desk: Desk, template: str) -> HttpResponse:
    then = request.POST.get("then", "")
    desks.save_answers(desk, template, request.POST.get("seen", ""), despite_loss="despite_loss" in request.POST)
    if then == "found" and not desk.community:
        community = desks.found(desk)
        message = f"{community.name} is created, with your game. One more thing, and you can invite people."
        return done(request, message, "markup", community.slug)
    if then in _AFTER_SAVING and desk.community:
        return redirect(_AFTER_SAVING[then], desk.community.slug)
    if then in ("builder-tests", "builder-test-new"):
        return redirect(link(desk, then))
    return done(request, "Saved as the draft. Nobody plays by it yet.", link(desk, "builder-finish", template))


@page("GET", "POST")
def finish(request: HttpRequest, actor: Actor, template: str, slug: str = "") -> HttpResponse:
    desk = desk_of(request, actor, slug)
    _must_know(template)
    if "go" in request.POST:
        return redirect(_link_to(desk, template, request.POST.get("go", "")))
    with refusals() as caught:
        if request.method == "POST":
            return _save(request, desk, template)
    desk = desks.as_it_is_now(desk) if caught else desk
    answers, loss = desk.answers(template), desk.loss(template)
    shown: dict[str, Any] = _around(desk, template, FINISH, answers) | {"seen": desk.seen(template), "loss": loss}
    shown |= {"is_saved": desk.is_in_draft(template), "live": link(desk, "builder-live", template, FIRST_STEP)}
    if shown.get("preview"):
        with refusals():  # A draft that was broken by hand has no tests to show.
            text = desk.draft if shown["is_saved"] else builder.build(template, answers, desk.draft)
            shown["replays"] = list(builder.replays(rulebooks.loaded(text)))
    if loss == "edits" and desk.built:
        with refusals():
            shown["diff"] = rulebooks.diff(
                desk.draft, builder.build(desk.built.template, desk.built.answers, desk.draft)
            )
    return show_at(request, desk, "finish", **shown | refused(caught))
