from typing import Any

from corpus.jobs.worker import work
from tierwise.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run background jobs, one at a time. `serve` starts one worker by itself."

    def handle(self, **options: Any) -> None:
        work()
