from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from corpus.entry import clean_text
from corpus.errors import InputError
from corpus.jobs import progress_bar
from corpus.models import Campaign
from corpus.readers import limits
from corpus.readers.files import EVERY_TABLE
from corpus.readers.sources import from_paths
from corpus.readers.tables.kinds import COLUMNS, REFERENCE, ColumnMap
from tierwise.importing.run import Options, import_files
from tierwise.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Import DUC and TAC files, DUCView files, tables or an archive. All of it is imported, or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", metavar="CAMPAIGN", help="its name; a new one is created")
        parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or zips")
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and change nothing")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=_column,
            metavar="OURS=YOURS",
            help=f"read your column as ours, such as text=prediction; {REFERENCE}=YOURS makes it the topic's model",
        )
        parser.add_argument("--system", default="", metavar="NAME", help="the system, where a table has no such column")
        parser.add_argument("--word-limit", type=_word_limit, metavar="N", help="set the campaign's word limit")
        parser.add_argument("--cut", action="store_true", help="cut peers to the campaign's word limit")

    def handle(self, *args: Any, campaign: str, paths: list[str], **given: Any) -> None:
        columns = {EVERY_TABLE: ColumnMap(dict(given["column"]), clean_text(given["system"]))}
        options = Options(given["dry_run"], columns, given["word_limit"], given["cut"])
        with progress_bar() as progress:
            report = import_files(_campaign(clean_text(campaign)), from_paths(paths), options, progress)
        for line in report.details():
            self.stderr.write(line, str)
        self.stdout.write(report.message)


def _campaign(name: str) -> Campaign:
    most = Campaign._meta.get_field("name").max_length or 0
    if not 0 < len(name) <= most:
        raise InputError(f"A campaign's name must have 1 to {most} characters.")
    return Campaign.objects.filter(name=name).first() or Campaign(name=name)


def _column(text: str) -> tuple[str, str]:
    ours, _, theirs = text.partition("=")
    known = sorted(COLUMNS)
    if ours not in known or not theirs:
        raise ArgumentTypeError(f"write OURS=YOURS, such as text=prediction. Ours are {', '.join(known)}")
    return ours, theirs


def _word_limit(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= limits.SUMMARY_CHARACTERS):
        raise ArgumentTypeError(f"it must be a whole number from 1 to {limits.SUMMARY_CHARACTERS}")
    return int(text)
