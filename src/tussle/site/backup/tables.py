"""Reads and writes whole tables, alike on SQLite and on PostgreSQL."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.models import AutoField, Model, QuerySet

from tussle.site.backup.archive import BACKUP, Archive, DamagedError, Row

_ROWS_AT_ONCE = 200


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads the database as it is at one moment, without making any writer wait."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        # Django's own transactions take SQLite's write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.connection.rollback()


def rows_of(found: QuerySet[Any], columns: Sequence[str] = ()) -> Iterator[Row]:
    return found.order_by("pk").values(*columns).iterator(_ROWS_AT_ONCE)


def _store(table: str, names: Sequence[str], batch: Sequence[Sequence[Any]]) -> None:
    into = f"{table} ({', '.join(names)})"
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(names))})", batch)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {into} FROM STDIN") as copy:
            for values in batch:
                copy.write_row(values)


def insert(model: type[Model], rows: Iterable[Row]) -> None:
    """Inserts rows with their own ids, and defaults for missing columns. They may refer to rows that come later."""
    database, columns, rows = connections["default"], model._meta.concrete_fields, iter(rows)
    table, *names = map(database.ops.quote_name, [model._meta.db_table, *(str(one.column) for one in columns)])

    def prepared(row: Row) -> list[Any]:
        values = (row[one.attname] if one.attname in row else one.get_default() for one in columns)
        return [one.get_db_prep_save(value, database) for one, value in zip(columns, values, strict=True)]

    while batch := list(map(prepared, islice(rows, _ROWS_AT_ONCE))):
        _store(table, names, batch)
    if database.vendor == "postgresql" and isinstance(model._meta.pk, AutoField) and (last := last_id(model)):
        with database.cursor() as cursor:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last])


def last_id(model: type[Model]) -> int:
    """Gives the highest id that the table ever had. Reusing one would lead an old link to another fight."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
            cursor.execute(sql, [connection.ops.quote_name(table), model._meta.pk.column])
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        (given,) = cursor.fetchone()
    return max(given or 0, model._base_manager.order_by("-pk").values_list("pk", flat=True).first() or 0)


@contextmanager
def rows_must_fit() -> Iterator[None]:
    """Reports rows that the database refuses as a damaged file. Use it inside a transaction."""
    try:
        yield
        connection.check_constraints()
    except (IntegrityError, DataError, ValidationError, TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = str(error).partition("\n")[0][:200].rstrip(".")
        raise DamagedError(f"its rows do not fit the database ({cause}).") from None


def _rows_for(model: type[Model], archive: Archive) -> Iterator[Row]:
    """Reads a table's rows. A backup must have every column, while an export leaves some out."""
    label = model._meta.label_lower
    needed = {one.attname for one in model._meta.concrete_fields} if archive.manifest.kind == BACKUP else set()
    for index, row in enumerate(archive.rows(label)):
        if missing := needed - row.keys():
            raise DamagedError(f'this row has no "{min(missing)}".', (label, index))
        yield row


def replace_all(tables: Mapping[str, type[Model]], archive: Archive) -> None:
    """Replaces every table's rows with the file's, or with none if it lacks that table. Call it in a transaction."""
    with rows_must_fit():
        with connection.cursor() as cursor:
            for model in tables.values():
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for label, model in tables.items():
            insert(model, _rows_for(model, archive) if label in archive.manifest.rows else ())


def whole(tables: Mapping[str, type[Model]]) -> Iterator[tuple[str, Iterator[Row]]]:
    return ((label, rows_of(model._base_manager.all())) for label, model in tables.items())
