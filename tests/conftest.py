import gc
import os
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.management import call_command

from tests.postgresql import scratch_cluster

# Containers often turn off .pyc files. Then each worker, and each `tussle` that a test starts, compiles everything.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(50_000)
# As the `tussle` command does: NumPy's threads spin while they wait, on cores that other workers need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Workers take whole files in this order, so that the run ends on short ones and no core is left idle.
SLOWEST_FIRST = ["site/pages", "page", "browser", "releases", "site", "builder", "odds", "lint"]


class _Folder(pytest.Package):
    def setup(self):
        """There is no __init__.py to import."""


def pytest_collect_directory(path, parent):
    """Makes tests/browser a package to pytest, so that a fixture can last for just that folder."""
    return _Folder.from_parent(parent, path=path) if path == Path(__file__).with_name("browser") else None


def _mark_for_postgresql(items):
    """Marks every test that asks for real commits, as races do, and the last database test of each file."""
    files = set()
    for item in reversed(items):
        mark = item.get_closest_marker("django_db")
        if mark or {"db", "transactional_db"}.intersection(item.fixturenames):
            # The tests in pages/ each visit the whole site, so they are marked by hand.
            is_sample = item.path not in files and item.path.parent.name != "pages"
            if is_sample or (mark and mark.kwargs.get("transaction")):
                item.add_marker("postgresql")
            files.add(item.path)


def _place_in_line(item):
    places = (place for place, folder in enumerate(SLOWEST_FIRST) if item.nodeid.startswith(f"tests/{folder}/"))
    return next(places, len(SLOWEST_FIRST)), item.path


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    _mark_for_postgresql(items)
    yield
    items.sort(key=_place_in_line)


def pytest_collection_finish():
    """All that the tests import stays until the end, and searching it for garbage again and again is slow."""
    gc.collect()
    gc.freeze()


def _delete_rows(operations, style, tables, **_):
    return [f"DELETE FROM {operations.quote_name(table)}" for table in tables]


@pytest.fixture(scope="session", autouse=True)
def _quick_flush():
    """Empties the database quickly after a test that commits.

    TRUNCATE makes every table's files anew, and Django would then refill its permissions, which the site never reads.
    """
    with (
        patch("django.db.backends.postgresql.operations.DatabaseOperations.sql_flush", _delete_rows),
        patch("django.core.management.commands.flush.emit_post_migrate_signal"),
    ):
        yield


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Notes the migrations as applied, since backups list them."""
    with django_db_blocker.unblock():
        call_command("migrate", fake=True, verbosity=0, skip_checks=True)


@pytest.fixture(scope="session")
def cluster():
    with scratch_cluster() as running:
        yield running


@pytest.fixture
def postgresql_url(cluster):
    """An empty database, to give a `tussle` process as its DATABASE_URL."""
    return cluster.new_database()
