from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.db import connection

from corpus.errors import InputError
from tierwise.hosting.backup import keep_backup
from tierwise.hosting.restore import contents, opened_backup, replace_all_with
from tierwise.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Check a backup, and make it the whole site's data. Stop the server first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="replace the site's data, after backing it up")
        parser.add_argument("--dry-run", action="store_true", help="only check the backup")

    def handle(self, *, file: Path, overwrite: bool, dry_run: bool, **options: Any) -> None:
        with opened_backup(file) as copy:
            held = contents(copy) or "an empty site"
            if dry_run:
                self.stdout.write(f"{file} is sound, and holds {held}.")
                return
            if present := contents(connection):
                if not overwrite:
                    raise InputError(f"This site has {present}. Nothing was changed. To replace them, add --overwrite.")
                self.stdout.write(f"The data that this replaces is in {keep_backup('before-restore')}")
            replace_all_with(copy)
        self.stdout.write(f"Restored {held}.")
