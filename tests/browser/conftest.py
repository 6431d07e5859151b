"""Real Chromium on a live site. Ask for `phone` or `desktop`, and call it with an actor to get that person's page.

A test fails if any of its pages logs an error, breaks the content security policy, scrolls sideways or has an
unlabelled control. Wrap a post that is meant to be refused in `steps.refused`.
"""

from functools import partial
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from run import find_chromium
from tests.site.world import client_of

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A page lives for a moment, so optimising its scripts never pays, and fewer processes pass fewer messages.
_CHEAP = [
    "--js-flags=--no-turbofan --no-maglev",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-site-isolation-trials",
    "--num-raster-threads=1",
]
_PATIENCE = 30_000


# While Playwright is open, this thread has a running event loop, which Django and asyncio.run object to.
# So it lasts for this folder, and never into other tests.
@pytest.fixture(scope="package")
def chromium(django_db_setup, live_server):
    program = find_chromium()
    if not program:
        pytest.fail("Chromium was not found. `python3 run.py check` gets it, or says how to.", pytrace=False)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        expect.set_options(timeout=_PATIENCE)
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET + _CHEAP)
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture
def open_page(chromium, live_server, transactional_db):
    pages = []

    def opened(actor=None, *, follows=False, **options):
        context = chromium.new_context(base_url=live_server.url, **options)
        context.set_default_timeout(_PATIENCE)
        context.add_init_script(path=Path(__file__).with_name("watch.js"))
        if not follows:
            # Like a tab in the background it does not poll, so no reload cuts across what the test does.
            context.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
        if actor:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client_of(actor).cookies[name].value, "url": live_server.url}])
        page = context.new_page()
        page.faults = []
        page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.context.close()
    assert [fault for page in pages for fault in page.faults] == []


@pytest.fixture
def phone(open_page):
    return partial(open_page, viewport={"width": 390, "height": 844}, has_touch=True)


@pytest.fixture
def desktop(open_page):
    return partial(open_page, viewport={"width": 1200, "height": 800})
