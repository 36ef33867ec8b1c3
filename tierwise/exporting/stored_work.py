"""Pyramids and matches from the database as DUCView's records, in a fixed number of queries."""

from collections import defaultdict

from django.db.models import QuerySet

from annotator.ducview import records
from annotator.models import SCU, Contributor, Match, MatchPart, Part, PeerAnnotation, Pyramid
from corpus.models import Summary
from corpus.readers.nist_names import SummaryName

_USUAL_WORD_LIMIT = 100


def nist_name(summary: Summary, annotator: str = "") -> SummaryName:
    """The summary must come with its topic and campaign."""
    limit = summary.named_limit or summary.topic.campaign.word_limit or _USUAL_WORD_LIMIT
    return SummaryName(summary.topic.name, limit, summary.selector or "X", summary.system, annotator)


def stored_pyramids(pyramids: QuerySet[Pyramid]) -> dict[int, records.Pyramid]:
    """By id. An SCU with a stored weight has that many contributors, without parts."""
    models: dict[int, dict[int, records.Model]] = {pk: {} for pk in pyramids.values_list("pk", flat=True)}
    links = Pyramid.model_summaries.through.objects.filter(pyramid__in=pyramids)
    for link in links.select_related("summary__topic__campaign").order_by("summary__system"):
        models[link.pyramid_id][link.summary_id] = records.Model(str(nist_name(link.summary)), link.summary.text)

    parts = _spans(Part.objects.filter(contributor__scu__pyramid__in=pyramids), "contributor")
    contributors = defaultdict(list)
    rows = Contributor.objects.filter(scu__pyramid__in=pyramids).order_by("pk")
    for pk, scu, pyramid, summary, *notes in rows.values_list(
        "pk", "scu", "scu__pyramid", "summary", "comment", "lost_text"
    ):
        contributors[scu].append(records.Contributor(list(models[pyramid]).index(summary), tuple(parts[pk]), *notes))

    scus = defaultdict(list)
    for row in SCU.objects.filter(pyramid__in=pyramids).order_by("number"):
        own = contributors[row.pk]
        if row.stored_weight is not None:
            count = len(models[row.pyramid_id]) or 1
            own = [*own, *(records.Contributor(at % count, ()) for at in range(row.stored_weight))][: row.stored_weight]
        scus[row.pyramid_id].append(records.SCU(row.number, row.label, tuple(own), row.comment))
    return {pk: records.Pyramid(tuple(texts.values()), tuple(scus[pk])) for pk, texts in models.items()}


def stored_matches(annotations: QuerySet[PeerAnnotation]) -> dict[int, list[records.Match]]:
    """By the annotation's id, with an empty list for one that has none."""
    parts = _spans(MatchPart.objects.filter(match__annotation__in=annotations), "match")
    matches = defaultdict(list)
    rows = Match.objects.filter(annotation__in=annotations).order_by("number")
    columns = "pk", "annotation", "scu__number", "comment", "lost_text", "origin"
    for pk, annotation, scu, *notes in rows.values_list(*columns):
        matches[annotation].append(records.Match(scu, tuple(parts[pk]), *notes))
    return matches


def _spans(parts: QuerySet[Part] | QuerySet[MatchPart], owner: str) -> dict[int, list[records.Span]]:
    spans = defaultdict(list)
    for pk, start, end in parts.order_by("start", "end").values_list(owner, "start", "end"):
        spans[pk].append((start, end))
    return spans
