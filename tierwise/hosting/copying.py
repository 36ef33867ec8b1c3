"""Copies rows between SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.db import DataError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.models import Model

from corpus.errors import InputError

BATCH = 1000


@contextmanager
def sqlite_file(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """A second database, which the ORM and migrations can use by its alias."""
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    database = DatabaseWrapper(connections.configure_settings({"default": config})["default"], alias=str(path))
    connections[database.alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[database.alias]


def driver(database: BaseDatabaseWrapper) -> sqlite3.Connection:
    database.ensure_connection()
    return database.connection


def copy_rows(models: Sequence[type[Model]], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Call it inside a transaction of the target, where foreign keys are checked only at the end.

    It writes SQL because bulk_create would give each `auto_now_add` field today's date.
    """
    quote = target.ops.quote_name
    for model in models:
        table, fields = model._meta.db_table, model._meta.concrete_fields
        columns = ", ".join(quote(str(field.column)) for field in fields)
        insert = f"INSERT INTO {quote(table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
        stored = model._base_manager.using(source.alias).order_by("pk").values_list(*(f.attname for f in fields))
        rows = (
            [
                None if value is None and field.null else field.get_db_prep_value(value, target)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in stored.iterator(BATCH)
        )
        with target.cursor() as cursor:
            while batch := list(islice(rows, BATCH)):
                try:
                    cursor.executemany(insert, batch)
                except DataError as error:
                    raise InputError(f"The table {table} has a value that the database refuses: {error}") from None
