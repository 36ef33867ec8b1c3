from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import fields
from typing import Any

from corpus.jobs import progress_bar
from summarizers.methods.inputs import Settings
from summarizers.methods.ordering import ORDERS
from summarizers.methods.table import METHODS
from summarizers.runs import USUAL_WORDS, run_summarizer
from tierwise.management.base import DatabaseCommand, campaign_named

SWITCHES = {
    "--focus": "favour the topic's title and narrative",
    "--update": "avoid what the earlier sets said",
    "--compress": "trim asides, days and side clauses",
    "--references": "introduce people once, then use surnames",
}


class Command(DatabaseCommand):
    help = "Summarize every topic that has documents, as a system of the campaign. Each method has its own defaults."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", metavar="CAMPAIGN")
        parser.add_argument("--method", required=True, choices=METHODS, metavar="NAME", help=", ".join(METHODS))
        parser.add_argument("--words", type=int, metavar="N", help=f"default: the campaign's limit, or {USUAL_WORDS}")
        parser.add_argument("--name", default="", metavar="SYSTEM", help="default: the method's name")
        parser.add_argument("--order", choices=ORDERS, help="how the sentences are ordered")
        for flag, meaning in SWITCHES.items():
            parser.add_argument(flag, action=BooleanOptionalAction, help=meaning)
        parser.add_argument("--seed", type=int, metavar="N", help="for the random method (default: 0)")

    def handle(self, campaign: str, name: str, **options: Any) -> None:
        chosen = {field.name: options[field.name] for field in fields(Settings)}
        with progress_bar() as progress:
            result = run_summarizer(campaign_named(campaign), progress, name=name, **chosen)
        self.stdout.write(result["message"])
