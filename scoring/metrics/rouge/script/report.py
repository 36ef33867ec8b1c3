"""ROUGE-1.5.5's output."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from scoring.metrics.rouge.arrays import Floats
from scoring.metrics.rouge.bootstrap import average_and_interval, resampled_sums
from scoring.metrics.rouge.scores import Scorer, f_measure, ratio
from scoring.metrics.rouge.script.config import Instance
from scoring.metrics.rouge.script.options import Options

_LEADING_NUMBER = re.compile("[0-9]+")


def report(instances: Sequence[Instance], scorer: Scorer, options: Options) -> Iterator[str]:
    """The lines for each system and measure. The scorer's cases are the instances, in their order."""
    columns = [
        np.column_stack(scorer.counts(measure)) if options.by_token else scorer.scores(measure)
        for measure in options.measures.values()
    ]
    values = np.stack(columns, axis=1)
    names = [instance.name for instance in instances]
    by_system = defaultdict(list)
    for row in sorted(range(len(names)), key=names.__getitem__):
        by_system[instances[row].system].append(row)

    for system, rows in sorted(by_system.items()):
        summaries = _totals(values[rows]) if options.only_counts else _averages(values[rows], options)
        rows = _in_printed_order(rows, names)
        for column, (measure, summary) in enumerate(zip(options.measures, summaries, strict=True)):
            label = f"{system} ROUGE-{measure}"
            yield "-" * 45
            yield from (f"{label} {line}" for line in summary)
            if options.details:
                yield "." * 45
                layout = "%s Eval %s R:%.15g P:%.15g F:%.15g" if options.by_token else "%s Eval %s R:%.5f P:%.5f F:%.5f"
                cells = zip(rows, *values[rows, column].T.tolist(), strict=True)
                yield from [layout % (label, names[row], r, p, f) for row, r, p, f in cells]


def _totals(counts: Floats) -> list[list[str]]:
    totals = (map(int, measure) for measure in counts.cumsum(axis=0)[-1].tolist())
    return [[f"M_count: {models} P_count: {peers} H_count: {hits}"] for models, peers, hits in totals]


def _averages(values: Floats, options: Options) -> list[list[str]]:
    """From three values for each instance and measure, three lines for each measure."""
    sums = resampled_sums(values.reshape(len(values), -1), options.resamples).reshape(-1, *values.shape[1:])
    if options.by_token:
        recall, precision = ratio(sums[..., 2], sums[..., 0]), ratio(sums[..., 2], sums[..., 1])
        estimates = np.stack([recall, precision, f_measure(recall, precision, options.alpha)], axis=-1)
    else:
        estimates = sums / len(values)
    return [
        [
            f"Average_{part}: {mean:.5f} ({options.confidence}%-conf.int. {low:.5f} - {high:.5f})"
            for part, (mean, low, high) in zip("RPF", measure, strict=True)
        ]
        for measure in average_and_interval(estimates, float(options.confidence)).transpose(1, 2, 0).tolist()
    ]


def _in_printed_order(rows: list[int], names: list[str]) -> list[int]:
    """Rows that are in the order of their names, with those that start with a number put in its order."""
    numbered = {row: int(number[0]) for row in rows if (number := _LEADING_NUMBER.match(names[row]))}
    in_order = iter(sorted(numbered, key=numbered.__getitem__))
    return [next(in_order) if row in numbered else row for row in rows]
