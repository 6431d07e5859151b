"""Asking for a balance report, reading it, and its files."""

from base64 import b64decode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import mark_safe

from tussle import limits
from tussle.render.balance.page import advice_part
from tussle.site.balance.forms import BalanceForm
from tussle.site.balance.services import fixes, reports
from tussle.site.core.access import Actor, community_for
from tussle.site.core.errors import NotFoundError
from tussle.site.core.forms import refusals
from tussle.site.core.pages import done, number_in, page, posted, show
from tussle.site.odds.pages import show_job
from tussle.site.rulebooks.pages import broken_draft
from tussle.site.rulebooks.services import rulebooks


@page("GET", "POST")
def balance(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community, draft = community_for(actor, slug), "draft" in request.GET
    earlier = reports.latest_reports(actor, community)
    if draft:
        text = rulebooks.draft_of(actor, community)
        with refusals() as broken:
            rulebooks.loaded(text)
        if broken:
            return broken_draft(request, actor, community, broken[0])
    rules = reports.rules_to_study(actor, community, draft=draft)
    form = BalanceForm(community, posted(request), rules, reports.can_study_roster(community))
    if form.is_valid():
        with form.attempt():
            job = reports.study_balance(actor, community, draft=draft, **form.chosen())
            return redirect("balance-report", slug, job.pk)
    shown = {"form": form, "earlier": earlier, "most": limits.SITE_BALANCE_FIGHTERS, "rules": rules}
    return show(request, actor, "balance/ask", community, form.status, **shown)


@page("GET", "POST")
def report(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    community = community_for(actor, slug)
    job = reports.report_at(actor, community, number)
    if posted(request) is not None:
        fixes.put_in_draft(actor, community, job, number_in(request.POST, "fix"))
        told = "It is in the draft. Check any words of your rules that give the old number."
        return done(request, told, "balance-report", slug, job.pk)
    if not job.result:
        return show_job(request, actor, "balance/report", job)
    states = fixes.states(actor, community, job)
    # Our own markup, in which every name is escaped. A report from before there was advice has none.
    advice = mark_safe(advice_part(fixes.advice_in(job), states)) if "advice" in job.result else ""
    shown = {"part": mark_safe(job.result["part"]), "advice": advice, "since": reports.rules_since(community, job)}
    return show_job(request, actor, "balance/report", job, changed="done" in states, **shown)


@page("GET")
def report_file(request: HttpRequest, actor: Actor, slug: str, number: int, name: str) -> HttpResponse:
    result = reports.report_at(actor, community_for(actor, slug), number).result or {}
    download = {"Content-Disposition": f'attachment; filename="{slug}-{name}"'}
    if name in result.get("pictures", ()):
        return HttpResponse(b64decode(result["pictures"][name]), "image/png", headers=download)
    if name not in result.get("files", ()):
        raise NotFoundError("file")
    return HttpResponse(result["files"][name], f"text/{name.rpartition('.')[2]}; charset=utf-8", headers=download)
