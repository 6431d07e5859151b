"""One's notification settings, and the service worker."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tussle.site.channels import preferences
from tussle.site.channels.forms import PreferencesForm
from tussle.site.channels.push import services as push
from tussle.site.core.access import Actor
from tussle.site.core.pages import done, number_in, page, posted, show


@page("GET", "POST")
def notifications(request: HttpRequest, actor: Actor) -> HttpResponse:
    chosen = preferences.of(actor)
    initial = {"interests": chosen.interests, "discord_id": chosen.discord_id}
    form = PreferencesForm(posted(request), initial=initial)
    if form.is_valid():
        with form.attempt() as typed:
            preferences.change(actor, typed["interests"], typed["discord_id"])
            return done(request, "Saved.", "notifications")
    devices = push.subscriptions_of(actor)
    return show(
        request,
        actor,
        "channels/notifications",
        status=form.status,
        form=form,
        key=push.site_key().for_browsers if push.is_on() else "",
        here=next((one for one in reversed(devices) if one.made_by == actor.browser), None),
        elsewhere=[one for one in devices if one.made_by != actor.browser],
    )


@page("POST")
def push_on(request: HttpRequest, actor: Actor) -> HttpResponse:
    push.subscribe(actor, *(request.POST.get(name, "") for name in ("endpoint", "p256dh", "auth")))
    request.session.modified = True  # The subscription ends with the session, so that starts its time again.
    return done(request, "Notifications are on for this device.", "notifications")


@page("POST")
def push_off(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.signed_in()
    if "device" in request.POST:
        push.unsubscribe(actor, number_in(request.POST, "device"))
    else:
        push.end_here(actor)
    return done(request, "Notifications are off for that device.", "notifications")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """It is served from the root, since a worker covers only the addresses below its own."""
    return render(request, "channels/worker.js", content_type="text/javascript")
