"""Correlation intervals against nlpstats: 55 systems × 44 topics × 1,000 resamples of both systems and topics.

Over summaries nlpstats needs minutes, so it runs 100 resamples there and its time is multiplied by ten. Its loop does
the same work for each resample. `--full` runs all 1,000.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from nlpstats.correlations import bootstrap

from scoring.stats.coefficients import COEFFICIENTS
from scoring.stats.correlation import LEVELS, correlations

SYSTEMS, TOPICS, RESAMPLES = 55, 44, 1000
TARGETS = {"system": 15, "summary": 200}


def cpu_seconds(function: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return min(times), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="run all of nlpstats' resamples over summaries")
    full = parser.parse_args().full
    rng = np.random.default_rng(0)
    manual = rng.normal(size=(SYSTEMS, 1)) + rng.normal(size=(1, TOPICS)) + rng.normal(size=(SYSTEMS, TOPICS))
    automatic = manual + rng.normal(scale=0.4, size=(SYSTEMS, 1)) + rng.normal(size=(SYSTEMS, TOPICS))
    print("level    coefficient  Tierwise  nlpstats    ratio  target  Tierwise's interval  nlpstats' interval")
    for level in LEVELS:
        their_level, their_resamples = ("system", RESAMPLES) if level == "system" else ("input", 1000 if full else 100)
        for coefficient in COEFFICIENTS:
            ours = partial(correlations, {"a": manual, "b": automatic}, [("a", "b")], level, coefficient, RESAMPLES)
            theirs = partial(
                bootstrap, manual, automatic, their_level, coefficient, "both", n_resamples=their_resamples
            )
            our_time, found = cpu_seconds(ours, repeats=5)
            their_time, expected = cpu_seconds(theirs, repeats=3 if level == "system" else 1)
            their_time *= RESAMPLES / their_resamples
            print(
                f"{level:8} {coefficient:11} {our_time * 1000:6.1f} ms {their_time:7.2f} s"
                f" {their_time / our_time:7.0f}× {TARGETS[level]:6}×"
                f"  {found['a', 'b'].low:.3f} to {found['a', 'b'].high:.3f}"
                f"       {expected.lower:.3f} to {expected.upper:.3f}"
            )


if __name__ == "__main__":
    main()
