"""Each person's own judgements, which the score table has only as means."""

from annotator.models import Rating, State, Trial
from corpus.models import Campaign
from corpus.ordering import natural_key
from corpus.tables import Table
from scoring.judgements.outcomes import outcomes


def ratings_table(campaign: Campaign) -> Table:
    """The `ratings` export."""
    finished = Rating.objects.filter(topic__campaign=campaign, state=State.FINISHED)
    found = finished.values_list("topic__name", "system", "annotator", "values")
    in_order = sorted(found, key=lambda row: list(map(natural_key, row[:3])))
    rows = ((*row[:3], metric, value) for row in in_order for metric, value in sorted(row[3].items()))
    # Not `metric` and `value`, which an import would take for a table of scores.
    return Table(("topic", "system", "annotator", "scale", "rating"), rows)


def trials_table(campaign: Campaign) -> Table:
    """The `trials` export."""
    rows = (
        (one.task, one.topic, one.participant, one.reading, one.system, one.accuracy, one.seconds, int(one.timed_out))
        for one in outcomes(Trial.over().filter(topic__campaign=campaign))
    )
    return Table(("task", "topic", "participant", "reading", "system", "accuracy", "seconds", "timed_out"), rows)
