"""The weighted longest common subsequence of many sentence pairs at once.

Pairs of like size share a table whose last axis is the pair, so one numpy call fills a diagonal of all of them.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.rouge.arrays import Ints

_TABLE_CELLS = 1 << 20


class Spans(NamedTuple):
    """Sentences, as places in an array of tokens."""

    starts: Ints
    lengths: Ints

    def take(self, chosen: Ints) -> "Spans":
        return Spans(self.starts[chosen], self.lengths[chosen])

    def grid(self, tokens: NDArray[Any], filler: int) -> NDArray[Any]:
        """One sentence a column, below a row of `filler` and padded with it."""
        rows = np.arange(-1, self.lengths.max())[:, None]
        inside = (rows >= 0) & (rows < self.lengths)
        return np.where(inside, tokens.take(self.starts + rows, mode="clip"), filler)


def align(tokens: Ints, models: Spans, peers: Spans, run_values: NDArray[Any]) -> Iterator[tuple[Ints, Ints]]:
    """The number of the pair and the position in the model's sentence, for each token of each subsequence.

    A run of k tokens is worth `run_values[k]`.
    """
    narrow = tokens.astype(np.int16 if tokens.max(initial=0) < 1 << 15 else np.int32)
    for chosen in _groups(models.lengths, peers.lengths):
        model, peer = models.take(chosen), peers.take(chosen)
        matches = model.grid(narrow, -1)[:, None] == peer.grid(narrow, -2)
        table = _filled(matches, run_values)
        pairs, positions = _traced(table, matches, model.lengths, peer.lengths)
        yield chosen[pairs], positions


def _groups(heights: Ints, widths: Ints) -> Iterator[Ints]:
    """Pairs whose tables are nearly the same size. The fewer the pairs, the more padding is worth a saved call."""
    steps = 2 if len(heights) > 20_000 else 1 if len(heights) > 500 else 0.25
    height_class, width_class = (np.ceil(steps * np.log2(np.maximum(side, 8))) for side in (heights, widths))
    classes = ((height_class * 100 + width_class) * (heights * widths > 0)).astype(np.int16)
    order = np.argsort(classes, kind="stable")
    order = order[classes[order] > 0]
    for group in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1) if len(order) else []:
        cells = len(group) * (heights[group].max() + 1) * (widths[group].max() + 1)
        yield from np.array_split(group, min(len(group), cells // _TABLE_CELLS + 1))


def _filled(matches: NDArray[np.bool_], run_values: NDArray[Any]) -> NDArray[Any]:
    height, width, pairs = matches.shape
    table = np.zeros((height * width, pairs), run_values.dtype)
    values, runs = table.ravel(), np.zeros(table.size, np.int16)

    # Few cells are matches, so each diagonal is filled as if it had none, and those cells are then corrected.
    cells = np.flatnonzero(matches)
    rows, columns = np.divmod(cells // pairs, width)
    diagonals = (rows + columns).astype(np.int16)
    cells = cells[np.argsort(diagonals, kind="stable")]
    ends = np.bincount(diagonals, minlength=height + width).cumsum().tolist()

    step = width - 1
    for diagonal in range(2, height + width - 1):
        start = max(1, diagonal - step) * step + diagonal
        stop = min(height - 1, diagonal - 1) * step + diagonal + 1
        above, left = table[start - width : stop - width : step], table[start - 1 : stop - 1 : step]
        np.maximum(above, left, out=table[start:stop:step])
        matched = cells[ends[diagonal - 1] : ends[diagonal]]
        before = matched - (width + 1) * pairs
        run = runs[before].astype(np.intp)
        runs[matched] = longer = run + 1
        # Ties are decided by rounding errors, so the order of these two operations is part of the result.
        values[matched] = values[before] + run_values[longer] - run_values[run]
    return table.reshape(matches.shape)


def _traced(table: NDArray[Any], matches: NDArray[np.bool_], heights: Ints, widths: Ints) -> tuple[Ints, Ints]:
    """Walk back from each table's last cell. On a tie, the model's token is dropped."""
    _, width, pairs = table.shape
    values, is_match = table.ravel(), matches.ravel()
    up, left = width * pairs, pairs
    cells = heights * up + widths * left + np.arange(pairs)
    found = [cells[:0]]
    # Once a cell's value is 0, no match is left before it.
    while len(cells := cells[values[cells] > 0]):
        matched = is_match[cells]
        found.append(cells[matched])
        above, beside = cells - up, cells - left
        cells = np.where(values[above] >= values[beside], above, beside)
        cells[matched] = found[-1] - up - left
    cells = np.concatenate(found)
    return cells % pairs, cells // up - 1
