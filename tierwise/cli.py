"""The `tierwise` command. Django starts only for the commands that need a database."""

import os
import sys
from importlib import import_module

from corpus.errors import InputError

STANDALONE = {"score", "rouge"}


def main() -> None:
    name, *arguments = sys.argv[1:] or ["help"]
    try:
        if name in STANDALONE:
            import_module(f"tierwise.standalone.{name}").main(arguments)
        else:
            from django.core.management import execute_from_command_line

            os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tierwise.settings")
            execute_from_command_line(["tierwise", name, *arguments])
    except InputError as error:
        sys.exit(f"tierwise {name}: {error}")
