"""Whether a stored score was computed from the models and settings that the campaign has now."""

from collections.abc import Callable
from functools import cache

from corpus.models import Summary
from scoring.evaluation.choices import COMPUTED
from scoring.evaluation.plan import Plan
from scoring.models import DIGEST_START
from scoring.table.source import Wanted


def staleness(wanted: Wanted) -> Callable[[int, str, str], bool]:
    """A test of a score's topic id, metric and inputs. It reads no documents, which would slow every page."""
    models = wanted.narrow(Summary.objects.filter(kind=Summary.Kind.MODEL), system_field=None)
    plan = Plan(wanted.campaign, models)

    @cache
    def bases(metric: str) -> dict[int, str]:
        return {entry.topic_id: entry.basis for entry in plan.entries(metric)}

    def is_stale(topic_id: int, metric: str, inputs: str) -> bool:
        if metric not in COMPUTED or COMPUTED[metric].references != "models":
            return False
        return not bases(metric).get(topic_id, "").startswith(inputs[DIGEST_START:])

    return is_stale
