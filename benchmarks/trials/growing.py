"""Fills a campaign for the trial at ten times the size. `Site.call` runs these.

TAC's pyramids are not to be had, so these are random, at their usual size: 30 SCUs a topic and 5 matches a peer.
"""

import random
import re
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, Model

from annotator.models import SCU, Contributor, Match, MatchPart, Part, PeerAnnotation, Pyramid, State
from corpus.models import Campaign, Summary, Topic
from scoring.models import Score

WEIGHTS = [4] * 3 + [3] * 4 + [2] * 7 + [1] * 16
MODELS: list[type[Model]] = [Topic, Summary, Pyramid, Pyramid.model_summaries.through, SCU, Contributor, Part]
MODELS += [PeerAnnotation, Match, MatchPart, Score]


@transaction.atomic
def annotate(campaign_pk: int) -> None:
    chance = random.Random(0)
    rows: dict[type[Model], list[Any]] = {model: [] for model in MODELS}

    def add(model: type[Model], **fields: Any) -> Any:
        rows[model].append(model(**fields))
        return rows[model][-1]

    def span(text: str) -> dict[str, Any]:
        found = chance.choice(list(re.finditer(r"\S+( \S+){0,7}", text)))
        return {"start": found.start(), "end": found.end(), "text": found[0]}

    for topic in Campaign.objects.get(pk=campaign_pk).topics.all():
        models = list(topic.summaries.filter(kind=Summary.Kind.MODEL))
        pyramid = Pyramid.objects.create(topic=topic, name=topic.name, state=State.FINISHED)
        pyramid.model_summaries.set(models)
        scus = [add(SCU, pyramid=pyramid, number=number + 1) for number in range(len(WEIGHTS))]
        for scu, weight in zip(scus, WEIGHTS, strict=True):
            for model in chance.sample(models, weight):
                scu.label = add(Part, contributor=add(Contributor, scu=scu, summary=model), **span(model.text)).text
        for peer in topic.summaries.filter(kind=Summary.Kind.PEER):
            annotation = add(PeerAnnotation, topic=topic, pyramid=pyramid, summary=peer, state=State.FINISHED)
            for number, scu in enumerate(chance.choices(scus, WEIGHTS, k=5) if peer.text else [], 1):
                add(MatchPart, match=add(Match, annotation=annotation, number=number, scu=scu), **span(peer.text))
    for table, new in rows.items():
        table._base_manager.bulk_create(new)


@transaction.atomic
def multiply(times: int) -> None:
    """Copy every topic with all that hangs on it, under new names and ids."""
    last = {model: model._base_manager.aggregate(last=Max("pk"))["last"] for model in MODELS}
    with connection.cursor() as cursor:
        for copy in range(1, times):
            for model in MODELS:
                values = []
                for field in model._meta.concrete_fields:
                    column = connection.ops.quote_name(str(field.column))
                    target: Any = model if field.primary_key else field.related_model
                    if target in last:
                        column += f" + {copy * last[target]}"
                    elif model is Topic and field.name in ("name", "group"):
                        column = f"'{copy}' || {column}"
                    values.append(column)
                columns = ", ".join(connection.ops.quote_name(str(f.column)) for f in model._meta.concrete_fields)
                table = model._meta.db_table
                cursor.execute(
                    f"INSERT INTO {table} ({columns}) SELECT {', '.join(values)} FROM {table} WHERE id <= {last[model]}"
                )


def peers(campaign_pk: int) -> int:
    return Summary.objects.filter(topic__campaign=campaign_pk, kind=Summary.Kind.PEER).count()


def first_ids(campaign_pk: int) -> dict[str, int]:
    annotation = PeerAnnotation.objects.filter(topic__campaign=campaign_pk).earliest("pk")
    return {"topic": annotation.topic_id, "pyramid": annotation.pyramid_id, "summary": annotation.summary_id}
