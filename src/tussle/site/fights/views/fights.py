"""The fight page, its posts, its record, and the page that checks it."""

from typing import Any
from urllib.parse import urldefrag

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from tussle.site.bosses.services import thinking
from tussle.site.characters.presenters.history import sheet_rows
from tussle.site.core import throttle
from tussle.site.core.access import Actor, bout_for
from tussle.site.core.forms import messages_of, refusals
from tussle.site.core.pages import address, page, show
from tussle.site.fights.presenters.announcements import announcements
from tussle.site.fights.presenters.pages import live_part
from tussle.site.fights.presenters.terms import terms_of
from tussle.site.fights.services import records, seats
from tussle.site.fights.services.starting import proposal_digest, sheet_of
from tussle.site.odds.services import odds


@page("GET")
def fight(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    """Every post links here, so a player who is waited for goes on to her turn, unless she asks for the log."""
    bout = bout_for(actor, number)
    if bout.boss_event and not bout.started:
        return redirect("boss-event", number)
    seated = seats.seats_of(bout)
    if not {"log", "all"}.intersection(request.GET) and (awaited := seats.awaited(actor, seated)):
        return redirect(awaited)
    sheets = [(seat, list(sheet_rows(bout.rulebook, sheet_of(seat)))) for seat in seated]
    shared: dict[str, Any] = {"terms": list(terms_of(bout)), "sheets": sheets}
    if bout.started:
        shared |= live_part(actor, bout, address(request, bout), whole="all" in request.GET)
        return show(request, actor, "fights/fight", bout.community, **shared)
    own = seats.own(actor, seated)
    may_accept = bool(own) and (not all(seat.accepted for seat in own) or all(seat.accepted for seat in seated))
    answering: dict[str, Any] = {"own": own, "may_accept": may_accept, "needs_seed": not all(seat.seed for seat in own)}
    answering["shows_odds"] = odds.may_see_odds(actor, bout)
    answering["announcements"] = announcements(bout, address(request, bout))
    answering["seen"] = proposal_digest(bout, seated)
    return show(request, actor, "fights/proposal", bout.community, bout=bout, **answering, **shared)


@page("GET")
def live(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    """What open pages poll. It has nothing to say until the fight has changed."""
    bout = bout_for(actor, number)
    if "thinking" in request.GET:
        bout = thinking.stop_waiting(bout)
    if request.GET.get("seen") == str(bout.version):
        return HttpResponse(status=204)
    if "reload" in request.GET or not bout.started:
        # Reloading would send a refused form again, so the page is asked for afresh.
        shown_at = HtmxDetails(request).current_url_abs_path or ""
        return HttpResponseClientRedirect(urldefrag(shown_at).url or bout.get_absolute_url())
    shown = live_part(actor, bout, address(request, bout), whole="all" in request.GET)
    return show(request, actor, "fights/parts/live", bout.community, polled=True, **shown)


@page("GET")
def post(request: HttpRequest, actor: Actor, number: int, first: int, last: int) -> HttpResponse:
    bout = bout_for(actor, number)
    turn = records.entries_to_post(bout, first, last)
    writer = records.writer_of(bout, address(request, bout), reader=actor)
    post, self_played = writer.post(turn), writer.self_played_posts(turn)
    return show(
        request,
        actor,
        "fights/post",
        bout.community,
        bout=bout,
        post=post,
        self_played=self_played,
        runs=actor.runs(bout),
    )


@page("GET")
def record(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    download = {"Content-Disposition": f'attachment; filename="fight-{number}.json"'}
    return JsonResponse(records.record_of(bout_for(actor, number)), headers=download)


@page("GET", "POST")
def check(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout, paste, findings = bout_for(actor, number), request.POST.get("paste", ""), None
    records.must_have_started(bout)
    with refusals() as caught:
        if request.method == "POST":
            throttle.count(throttle.BLOCK_CHECKS, actor.account.pk if actor.account else request.META["REMOTE_ADDR"])
            findings = records.check_paste(bout, paste)
    problems = messages_of(caught)
    return show(
        request, actor, "fights/check", bout.community, bout=bout, paste=paste, findings=findings, problems=problems
    )
