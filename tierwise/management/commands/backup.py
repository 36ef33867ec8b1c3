from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from corpus.errors import InputError
from tierwise.hosting.backup import write_backup
from tierwise.hosting.schema import refuse_if_newer
from tierwise.management.base import PlainCommand


class Command(PlainCommand):
    help = "Write a consistent copy of the whole site to one file, even while people work."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        if file.is_dir() or not file.parent.is_dir():
            raise InputError(f"Cannot write {file}. Give the name of a file in a folder that exists.")
        if file.exists() and not overwrite:
            raise InputError(f"{file} exists. Choose another name, or add --overwrite.")
        executor = MigrationExecutor(connection)
        refuse_if_newer(executor, "The database")
        if not executor.loader.applied_migrations:
            place = connection.settings_dict["NAME"]
            raise InputError(f"The database {place} is empty. Set TIERWISE_HOME and DATABASE_URL as for the server.")
        # An older database is not migrated first, so that the version that made it can restore the copy.
        write_backup(file)
        self.stdout.write(f"Backed up to {file} ({file.stat().st_size:,} bytes).")
