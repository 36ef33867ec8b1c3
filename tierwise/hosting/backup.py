"""A backup is a zip of a manifest and one SQLite database, whichever database it was taken from.

The database records its own migrations, which is how any later version can read it.
"""

import json
import os
import zipfile
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from tierwise.hosting.copying import copy_rows, driver, sqlite_file

FORMAT = {"format": "tierwise-backup", "version": 1}
MANIFEST = "manifest.json"
DATABASE = "tierwise.sqlite3"
# Logins, and what only matters to a running site.
LEFT_OUT = {"cache", "django_session", "django_tasks_database_dbtaskresult", "corpus_uploadedfile", "corpus_upload"}


def write_backup(path: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    with TemporaryDirectory(dir=path.parent, prefix=".tierwise-") as folder:
        with sqlite_file(Path(folder, DATABASE)) as copy:
            if connection.vendor == "sqlite":
                copy_sqlite(copy)
            else:
                copy_postgresql(copy)
        manifest = FORMAT | {"tierwise": version("tierwise"), "taken": datetime.now(UTC).isoformat(timespec="seconds")}
        draft = Path(folder, "backup.zip")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr(MANIFEST, json.dumps(manifest))
                archive.write(Path(folder, DATABASE), DATABASE)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def keep_backup(reason: str) -> Path:
    path = settings.DATA_FOLDER / "backups" / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}-{reason}.zip"
    path.parent.mkdir(exist_ok=True)
    write_backup(path)
    return path


def copy_sqlite(copy: BaseDatabaseWrapper) -> None:
    driver(connection).backup(driver(copy))
    deletions = [f"DELETE FROM {table}" for table in LEFT_OUT.intersection(copy.introspection.table_names())]
    steps = ["PRAGMA journal_mode=OFF", "PRAGMA foreign_keys=OFF", *deletions, "VACUUM"]
    driver(copy).executescript(";".join(steps))


def copy_postgresql(copy: BaseDatabaseWrapper) -> None:
    """Copies the schema as it is, so that a backup can be taken between an upgrade and its migrations."""
    executor = MigrationExecutor(copy)
    applied = MigrationExecutor(connection).loader.applied_migrations
    graph = executor.loader.graph
    whole_plan = executor.migration_plan(graph.leaf_nodes())
    state = executor.migrate([], [(step, False) for step, _ in whole_plan if (step.app_label, step.name) in applied])
    models = [model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy]
    with transaction.atomic(), transaction.atomic(copy.alias), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        copy_rows([model for model in models if model._meta.db_table not in LEFT_OUT], connection, copy)
