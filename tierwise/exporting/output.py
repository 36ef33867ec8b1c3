"""Tables on standard output."""

import io
import os
import sys

from corpus.tables import Table, write_csv


def print_table(table: Table) -> None:
    """Print CSV in UTF-8, whatever the terminal's encoding and the platform's line ends."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        write_csv(table, sys.stdout)
        sys.stdout.flush()
    except BrokenPipeError:
        # A reader such as `head` has enough. Python would report the pipe again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
