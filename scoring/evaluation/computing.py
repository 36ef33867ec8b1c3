"""From the scores that are due to their values, a few topics at a time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from scoring.evaluation.choices import COMPUTED
from scoring.evaluation.plan import Entry, Plan, Text
from scoring.metrics.metric import Batch, Task

# Enough for numpy to pay, and few enough that progress is seen and a cancellation heeded within seconds.
_SUMMARIES_IN_A_STEP = 400

Due = list[tuple[Entry, list[Text]]]


class Result(NamedTuple):
    entry: Entry
    summary: Text
    value: float | None


def results(plan: Plan, due: Due) -> Iterator[list[Result]]:
    for step in _steps(due):
        # Metrics with the same tasks get the same batch, and so share their reading of the texts.
        batches: dict[tuple[str, tuple[Task, ...]], Batch] = {}
        for name, entries in step.items():
            metric = COMPUTED[name]
            wanted = [(entry, summary, entry.tasks(summary)) for entry, summaries in entries for summary in summaries]
            tasks = tuple(task for _, _, own in wanted for task in own)
            collection = plan.collection if metric.references == "documents" else ()
            batch = batches.setdefault((metric.references, tasks), Batch(tasks, plan.settings, collection))
            values = iter(metric.compute(batch))
            yield [Result(entry, summary, _mean(islice(values, len(own)))) for entry, summary, own in wanted]


def _steps(due: Due) -> Iterator[dict[str, Due]]:
    by_topic: dict[int, Due] = defaultdict(list)
    for entry, summaries in due:
        by_topic[entry.topic_id].append((entry, summaries))
    step: dict[str, Due] = defaultdict(list)
    size = 0
    for entries in by_topic.values():
        for entry, summaries in entries:
            step[entry.metric].append((entry, summaries))
        size += max(len(summaries) for _, summaries in entries)
        if size >= _SUMMARIES_IN_A_STEP:
            yield step
            step, size = defaultdict(list), 0
    yield step


def _mean(values: Iterable[float]) -> float | None:
    defined = [value for value in values if not math.isnan(value)]
    return math.fsum(defined) / len(defined) if defined else None
