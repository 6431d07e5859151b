"""The page of a job, which waits for the worker."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRefresh

from tussle.site.core.access import Actor
from tussle.site.core.pages import show
from tussle.site.models import Job


def show_job(request: HttpRequest, actor: Actor, template: str, job: Job, **context: Any) -> HttpResponse:
    """Shows a job's page. A poll from that page gets the progress, or at the end is told to reload."""
    if "HX-Request" not in request.headers:
        return show(request, actor, template, job.community, job=job, **context)
    return show(request, actor, "odds/waiting", job.community, job=job) if job.waiting else HttpResponseClientRefresh()
