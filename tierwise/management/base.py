from typing import Any

from django.core.management import BaseCommand, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from corpus.errors import InputError
from corpus.models import Campaign


class DatabaseCommand(BaseCommand):
    """A command that sets the database up on first use."""

    # The checks import every page's code, which a command has no use for.
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        migrate()
        return super().execute(*args, **options)


def migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("createcachetable")
        call_command("migrate", verbosity=0, skip_checks=True)


def campaign_named(name: str) -> Campaign:
    try:
        return Campaign.objects.get(name=name)
    except Campaign.DoesNotExist:
        known = ", ".join(Campaign.objects.values_list("name", flat=True)) or "none yet"
        raise InputError(f"There is no campaign named “{name}”. Campaigns: {known}.") from None
