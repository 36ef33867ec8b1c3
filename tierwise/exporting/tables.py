"""The five tables that can be imported again."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from django.db.models import Count, IntegerField
from django.db.models.functions import Coalesce

from annotator.models import SCU, Match, PeerAnnotation, State
from corpus.models import Campaign, Document, Summary
from corpus.ordering import natural_key
from corpus.readers.tables.kinds import KINDS
from corpus.tables import Cell, Table

ADJUDICATION = "adjudication"


def topics(campaign: Campaign) -> Table:
    return Table(KINDS["topics"].columns, campaign.topics.values_list("name", "title", "narrative", "group", "set"))


def documents(campaign: Campaign) -> Table:
    rows = Document.objects.filter(topic__campaign=campaign).order_by("topic__name", "name")
    return Table(KINDS["documents"].columns, rows.values_list("topic__name", "name", "text", "date", "headline"))


def summaries(campaign: Campaign) -> Table:
    rows = Summary.objects.filter(topic__campaign=campaign, is_current=True)
    values = rows.values_list("topic__name", "system", "text", "kind")
    order = cache(natural_key)
    return Table(KINDS["summaries"].columns, sorted(values, key=lambda row: (row[0], row[3], order(row[1]))))


def scus(campaign: Campaign) -> Table:
    rows = SCU.objects.filter(pyramid__topic__campaign=campaign).order_by("pyramid__topic__name", "pyramid", "number")
    weighed = rows.annotate(total=Coalesce("stored_weight", Count("contributors"), output_field=IntegerField()))
    return Table(
        KINDS["scus"].columns, weighed.values_list("pyramid__topic__name", "number", "label", "total", "pyramid__name")
    )


def matches(campaign: Campaign) -> Table:
    return Table(KINDS["matches"].columns, _match_rows(campaign))


def _match_rows(campaign: Campaign) -> Iterator[tuple[Cell, ...]]:
    finished = PeerAnnotation.objects.filter(topic__campaign=campaign, state=State.FINISHED)
    # Of an SCU's repeated matches, the first gives the origin.
    found = Match.objects.filter(annotation__in=finished).order_by("-number")
    origins = {(pk, scu): origin for pk, scu, origin in found.values_list("annotation", "scu__number", "origin")}
    numbers = defaultdict(list)
    for pyramid, number in SCU.objects.filter(pyramid__topic__campaign=campaign).values_list("pyramid", "number"):
        numbers[pyramid].append(number)
    # The table cannot tell a peer's texts apart, so a person's work on the latest one stands for it.
    rows = finished.order_by("summary__is_current", "summary", "pk").values_list(
        "pk", "topic__name", "summary__system", "pyramid", "pyramid__name", "annotator", "is_adjudication"
    )
    latest = {
        (topic, system, name, ADJUDICATION if adjudicated else annotator): (pk, pyramid)
        for pk, topic, system, pyramid, name, annotator, adjudicated in rows
    }
    for topic, system, name, annotator in sorted(latest, key=lambda key: (key[0], natural_key(key[1]), key)):
        pk, pyramid = latest[topic, system, name, annotator]
        for number in sorted(numbers[pyramid]):
            yield topic, system, number, int((pk, number) in origins), annotator, name, origins.get((pk, number), "")
