"""Writing computed scores, in one transaction."""

from django.db import connection
from more_itertools import sliced

from corpus.models import Campaign
from scoring.evaluation.computing import Result
from scoring.models import Score, writing_scores

_IDS_IN_A_QUERY = 900
# bulk_create takes several times as long, and other people's saves wait meanwhile.
_PUT = f"""
    INSERT INTO {Score._meta.db_table} (topic_id, system, metric, value, signature, inputs, is_imported)
    VALUES (%s, %s, %s, %s, %s, %s, FALSE)
    ON CONFLICT (topic_id, system, metric) DO UPDATE
    SET value = excluded.value, signature = excluded.signature, inputs = excluded.inputs, is_imported = FALSE
"""


@writing_scores()
def store(campaign: Campaign, found: list[Result], obsolete: list[int]) -> None:
    for ids in sliced(obsolete, _IDS_IN_A_QUERY):
        Score.objects.filter(pk__in=ids).delete()
    # A topic may have been deleted while its scores were being computed.
    topics = set(campaign.topics.values_list("pk", flat=True))
    rows = [
        (entry.topic_id, summary.system, entry.metric, value, entry.signature, entry.inputs(summary))
        for entry, summary, value in found
        if entry.topic_id in topics
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_PUT, rows)
