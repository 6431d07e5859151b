"""Asking for a balance report, reading it, and its files."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import mark_safe

from tussle import limits
from tussle.site.balance.forms import BalanceForm
from tussle.site.balance.services import reports
from tussle.site.core.access import Actor, community_for
from tussle.site.core.errors import NotFoundError
from tussle.site.core.pages import page, posted, show
from tussle.site.odds.pages import show_job


@page("GET", "POST")
def balance(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community = community_for(actor, slug)
    earlier = reports.latest_reports(actor, community)
    form = BalanceForm(community, posted(request), reports.can_study_roster(community))
    if form.is_valid():
        with form.attempt() as typed:
            chosen = {"of_roster": typed["fighters"] == "roster", "best_moves": typed["best_moves"]}
            job = reports.study_balance(actor, community, **chosen, options=form.options(), **form.limit())
            return redirect("balance-report", slug, job.pk)
    most = limits.SITE_BALANCE_FIGHTERS
    return show(request, actor, "balance/ask", community, form.status, form=form, earlier=earlier, most=most)


@page("GET")
def report(request: HttpRequest, actor: Actor, slug: str, number: int) -> HttpResponse:
    job = reports.report_at(actor, community_for(actor, slug), number)
    part = job.result and mark_safe(job.result["part"])  # Our own markup, in which every name is escaped.
    return show_job(request, actor, "balance/report", job, part=part)


@page("GET")
def report_file(request: HttpRequest, actor: Actor, slug: str, number: int, name: str) -> HttpResponse:
    files = (reports.report_at(actor, community_for(actor, slug), number).result or {}).get("files", {})
    if name not in files:
        raise NotFoundError("file")
    kind, download = f"text/{name.rpartition('.')[2]}; charset=utf-8", f'attachment; filename="{slug}-{name}"'
    return HttpResponse(files[name], kind, headers={"Content-Disposition": download})
