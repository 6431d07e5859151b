"""`tussle serve` and `tussle token`"""

import ipaddress
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import ifaddr
import typer
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from tussle import limits
from tussle.errors import InputError
from tussle.site.launch import open_existing_site, open_site
from tussle.site.worker import running_worker
from tussle.text import either

_THREADS = 8
_OPEN_FILES, _SPARE_FILES = 4096, 96
_FILES_PER_CONNECTION = 3
"""Its socket, and scratch files for a large request and a large answer."""


def _connection_limit() -> int:
    """Raises the limit on open files as far as is needed and allowed, and gives how many connections then fit."""
    if sys.platform == "win32":
        return 500  # It has no poll(), and select() takes 512 sockets.
    import resource

    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, files), most))
    return max((files - _SPARE_FILES) // _FILES_PER_CONNECTION, _THREADS)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        cause = f"Tussle cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}."
        raise InputError(cause, "Choose another with --port or --host.") from None


def network_addresses() -> list[str]:
    """Lists this machine's addresses, with those that home routers give out first."""
    found = (ipaddress.IPv4Address(ip.ip) for one in ifaddr.get_adapters() for ip in one.ips if isinstance(ip.ip, str))
    reachable = dict.fromkeys(str(one) for one in found if not (one.is_loopback or one.is_link_local))
    return sorted(reachable, key=lambda one: (not one.startswith("192.168."), not one.startswith("10.")))


def _check_proxy(proxy: str, url: str) -> None:
    if proxy and not url:
        raise InputError("A proxy needs the site's public address.", "Give --url too.", ("--proxy",))
    try:
        if proxy not in ("", "*"):
            ipaddress.ip_address(proxy)
    except ValueError:
        raise InputError(
            f'"{proxy}" is not a network address.', "Write it like 10.0.0.5, or *.", ("--proxy",)
        ) from None


def _proxy_settings(url: str, proxy: str) -> dict[str, Any]:
    """Gives waitress's settings. A site with a public address trusts its proxy to say who is calling."""
    if not url:
        # The demo's door stays shut to anything that a proxy passed on, so it must see those headers.
        return {"clear_untrusted_proxy_headers": False}
    return {
        "trusted_proxy": proxy,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
        # Unless the proxy says otherwise. Else one that says nothing would be sent to HTTPS for ever.
        "url_scheme": urlsplit(url).scheme,
    }


def serve_site(data: Path, host: str, port: int, url: str, proxy: str, demo: bool) -> None:
    _check_proxy(proxy, url)
    listener = _listen(host, port)
    bound, port = listener.getsockname()[:2]
    where = ipaddress.ip_address(bound)
    open_site(data, url=url, any_host=not (where.is_loopback or url), demo=demo)
    from tussle.site.accounts.services.invitations import first_admin_link
    from tussle.site.channels.push.services import site_key
    from tussle.site.demo import fill_demo

    if demo:
        fill_demo()
    site_key()
    shown = "localhost" if where.is_unspecified else f"[{bound}]" if where.version == 6 else bound
    open_to_network = where.is_unspecified and where.version == 4 and not url
    names = network_addresses() if open_to_network else []
    address, *others = [url.rstrip("/")] if url else [f"http://{name}:{port}" for name in names or [shown]]
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_connection_limit(),
        asyncore_use_poll=True,  # select() fails on a file numbered above 1023.
        max_request_body_size=limits.REQUEST_BYTES,
        ident="Tussle",
        **_proxy_settings(url, proxy or ("::1" if where.version == 6 else "127.0.0.1")),
    )
    said = [f"Tussle is running at {address}/ with its data in {data}. Stop it with Ctrl+C."]
    if link := first_admin_link():
        warning = " (That makes this a real site, which no longer starts as a demo.)" if demo else ""
        said.append(f"Create the first admin with this link, which works once: {address}{link}{warning}")
    if open_to_network and names:
        or_else = f" If it does not open, try {either(f'{one}/' for one in others)}" if others else ""
        said.append(f"Phones on the same Wi-Fi can open {address}/{or_else}")
    elif open_to_network:
        said.append("This machine is on no network, so no phone can reach it. Connect it, and start again.")
    if open_to_network and demo:
        said.append(f"The demo's accounts open only on this machine, at http://localhost:{port}/")
    with suppress(KeyboardInterrupt), running_worker():
        typer.echo("\n".join(said))
        server.run()


def print_token(account: str, data: Path) -> None:
    open_existing_site(data)
    from tussle.site.accounts.services.accounts import account_named, issue_token

    typer.echo(issue_token(account_named(account), "Made on the command line"))


def print_reset_link(account: str, data: Path) -> None:
    open_existing_site(data)
    from tussle.site.accounts.services.accounts import account_named
    from tussle.site.accounts.services.invitations import unchecked_reset_link

    typer.echo(
        f"Open this on your site, after its address. It works once: {unchecked_reset_link(account_named(account))}"
    )
