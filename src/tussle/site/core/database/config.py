"""Which database a site uses: SQLite in its data folder, or the PostgreSQL that DATABASE_URL names."""

import os
from pathlib import Path
from typing import Any

from tussle.errors import InputError

URL_VARIABLE = "DATABASE_URL"
SQLITE_FILE = "tussle.sqlite3"
WAIT_SECONDS = 30
"""How long a transaction waits for its turn to write."""
_CONNECT_SECONDS = 10


def database_url() -> str:
    return os.environ.get(URL_VARIABLE, "").strip()


def _sqlite(folder: Path) -> dict[str, Any]:
    options = {
        # A transaction takes the write lock as it starts, so that two never read the same step and both play it.
        "transaction_mode": "IMMEDIATE",
        "timeout": WAIT_SECONDS,
        # The site has several hundred queries, and by default only the last 128 stay prepared.
        "cached_statements": 1024,
        # Some builds default to a setting with which a power cut undoes rolls that were already shown.
        # On macOS, only fullfsync makes the drive empty its own cache.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;",
    }
    return {"ENGINE": "tussle.site.core.database.sqlite", "NAME": folder / SQLITE_FILE, "OPTIONS": options}


def _read_url(url: str) -> dict[str, Any]:
    """Parses the address as psql does. No refusal quotes it or the parser, because either can show the password."""
    example = "Write it like postgresql://tussle:PASSWORD@localhost/tussle"
    if not url.startswith(("postgresql://", "postgres://")):
        raise InputError(f"{URL_VARIABLE} is not a PostgreSQL address.", f"{example}, or unset it to use SQLite.")
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise InputError(
            f"{URL_VARIABLE} is set, but Tussle was installed without its PostgreSQL driver.",
            "Start it with run.py, or pip install 'psycopg[binary]'.",
        ) from None
    unreadable = InputError(
        f"{URL_VARIABLE} cannot be read.", f"{example}. In a password, write @ as %40, / as %2F and % as %25."
    )
    try:
        parts = conninfo_to_dict(url)
    except (ProgrammingError, UnicodeError):
        raise unreadable from None
    # A bare @ or / in the password puts the rest of it into these parts.
    ports = str(parts.get("port", "")).replace(",", "")
    if "@" in f"{parts.get('host')}{parts.get('dbname')}" or (ports and not ports.isdecimal()):
        raise unreadable
    if not parts.get("dbname"):
        raise InputError(f"{URL_VARIABLE} names no database.", f"{example}.")
    return parts


def _postgresql(url: str) -> dict[str, Any]:
    parts = _read_url(url)
    return {
        "ENGINE": "tussle.site.core.database.postgresql",
        "NAME": parts.pop("dbname"),
        **{name.upper(): parts.pop(name, "") for name in ("user", "password", "host", "port")},
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": _CONNECT_SECONDS, "application_name": "tussle", **parts},
    }


def database_settings(folder: Path, url: str) -> dict[str, Any]:
    return {"CONN_MAX_AGE": None, **(_postgresql(url) if url else _sqlite(folder))}
