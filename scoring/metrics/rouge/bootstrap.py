"""The script's averages and intervals, which depend on its random numbers and on the order of its sums."""

import numpy as np

from scoring.metrics.rouge.arrays import Floats

# The generator behind drand48, from the POSIX standard.
_MULTIPLIER, _INCREMENT, _LOW_SEED_BITS, _BITS = 0x5DEECE66D, 0xB, 0x330E, 48


def resampled_sums(values: Floats, resamples: int) -> Floats:
    """A row of column sums for each resample of the rows of `values`. Resample s is drawn with seed s."""
    states = np.arange(resamples, dtype=np.uint64) << 16 | _LOW_SEED_BITS
    sums = np.zeros((resamples, values.shape[1]))
    for _ in range(len(values)):
        states = (states * _MULTIPLIER + _INCREMENT) & (1 << _BITS) - 1
        sums += values.take((states / 2**_BITS * len(values)).astype(np.intp), axis=0)
    return sums


def average_and_interval(estimates: Floats, confidence: float) -> Floats:
    """Three rows: the mean of each column of `estimates`, and the low and high ends of its interval."""
    ordered = np.sort(estimates, axis=0)
    count = len(ordered)
    tail = count * ((100 - confidence) / 2) / 100
    high = count - tail - 1
    # The script moves both ends towards the next value by the upper end's fraction.
    fraction = high - int(high)
    ends = [ordered[i] + (ordered[min(i + 1, count - 1)] - ordered[i]) * fraction for i in (int(tail), int(high))]
    return np.array([ordered.cumsum(axis=0)[-1] / count, *ends])
