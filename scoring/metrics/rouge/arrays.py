"""Ragged data as flat arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def bounds_of(lengths: Ints) -> Ints:
    """Where pieces of these lengths start when laid end to end, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def owners(lengths: Ints) -> Ints:
    """For each item of the pieces, the number of its piece."""
    return np.repeat(np.arange(len(lengths)), lengths)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each piece, end to end."""
    bounds = bounds_of(lengths)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths)


def batches(costs: Ints, budget: int) -> Iterator[slice]:
    """Runs of items that together cost no more than `budget`, or of one item that does."""
    spent = bounds_of(costs)
    start = 0
    while start < len(costs):
        stop = max(start + 1, int(np.searchsorted(spent, spent[start] + budget, "right")) - 1)
        yield slice(start, stop)
        start = stop


def look_up(keys: Ints, values: Ints, wanted: Ints) -> Ints:
    """The value of each wanted key, or 0. `keys` are sorted."""
    if not len(keys):
        return np.zeros_like(wanted)
    places = np.searchsorted(keys[:-1], wanted)
    return values[places] * (keys[places] == wanted)
