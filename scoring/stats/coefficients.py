"""Pearson's r, Spearman's ρ and Kendall's τ-b between pairs of metrics, in many resamples at once.

Each is a cosine between two vectors: of centred scores, of centred ranks, or of the signs of all pairwise differences.
A system's centred rank is half the sum of its signs, which gives tied systems their mean rank.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from scoring.stats.resampling import Floats, divide

Coefficient = Literal["pearson", "spearman", "kendall"]
COEFFICIENTS: tuple[Coefficient, ...] = ("pearson", "spearman", "kendall")

# Two rows: the places of each pair's first metric, and of its second.
Pairs = NDArray[np.int_]
_CELLS_AT_ONCE = 1 << 19
# Scores are scaled to at most 1 first, so a smaller sum of squares is rounding noise on a constant.
_NO_VARIATION = 1e-13


def correlate_rows(values: Floats, coefficient: Coefficient, pairs: Pairs) -> Floats:
    """From resamples × metrics × systems to resamples × pairs.

    A system may be NaN in a resample, if it is so for every metric.
    """
    blocks = np.array_split(values, min(len(values), 1 + values.size * values.shape[-1] // _CELLS_AT_ONCE))
    vectors = (_VECTORS[coefficient](block) for block in blocks)
    products = np.concatenate([np.vecdot(block[:, :, None], block[:, None]) for block in vectors])
    return _cosines(np.diagonal(products, axis1=1, axis2=2), products[:, *pairs], pairs)


def correlate_weighted(values: Floats, counts: Floats, coefficient: Coefficient, pairs: Pairs) -> Floats:
    """From topics × metrics × systems to topics × pairs × resamples.

    `counts` says how often each resample drew each system. A system may be NaN in a topic, for all metrics at once.
    """
    metrics = values.shape[1]
    with_squares = np.hstack([np.diag_indices(metrics), pairs])
    squares, products = np.split(_PRODUCTS[coefficient](values, counts, with_squares), [metrics], axis=1)
    return _cosines(squares, products, pairs)


def _pearson_products(values: Floats, counts: Floats, pairs: Pairs) -> Floats:
    centred = _centred(values)
    sums = _weighted_sums(centred, counts)
    mean = divide(sums, _weighted_sums(~np.isnan(values[:, :1]), counts))
    return _weighted_products(centred, counts, pairs) - sums[:, pairs[0]] * mean[:, pairs[1]]


def _spearman_products(values: Floats, counts: Floats, pairs: Pairs) -> Floats:
    counts = counts.astype(np.float32)
    ranks = _weighted_sums(_signs(values), counts)
    weighted = ranks * counts.T
    return np.stack([np.einsum("tsr,tsr->tr", weighted[:, a], ranks[:, b]) for a, b in pairs.T], axis=1)


def _kendall_products(values: Floats, counts: Floats, pairs: Pairs) -> Floats:
    first, second = np.triu_indices(counts.shape[1], 1)
    by_system = np.ascontiguousarray(counts.T, dtype=np.float32)
    return _weighted_products(_signs(values)[..., first, second], (by_system[first] * by_system[second]).T, pairs)


def _weighted_products(vectors: Floats, counts: Floats, pairs: Pairs) -> Floats:
    return _weighted_sums(vectors[:, pairs[0]] * vectors[:, pairs[1]], counts)


def _weighted_sums(values: np.ndarray, counts: Floats) -> Floats:
    """… × resamples: the last axis summed with each resample's counts, as one matrix product."""
    return (values.reshape(-1, values.shape[-1]) @ counts.T).reshape(*values.shape[:-1], len(counts))


def _centred(values: Floats) -> Floats:
    present = ~np.isnan(values)
    shifted = np.where(present, values - np.fmin.reduce(values, axis=-1, keepdims=True), 0)
    scaled = shifted / np.maximum(shifted.max(axis=-1, keepdims=True), np.finfo(float).tiny)
    return (scaled - scaled.sum(axis=-1, keepdims=True) / np.maximum(present.sum(axis=-1, keepdims=True), 1)) * present


def _signs(values: Floats) -> Floats:
    """… × systems × systems: 1 where the first is greater, -1 where it is less, and 0 for a tie or a NaN."""
    greater = (values[..., :, None] > values[..., None, :]).view(np.int8)
    return (greater - greater.swapaxes(-1, -2)).astype(np.float32)


def _cosines(squares: Floats, products: Floats, pairs: Pairs) -> Floats:
    """The second axis runs over the metrics in `squares`, and over the pairs in `products`."""
    lengths = np.sqrt(np.where(squares > _NO_VARIATION, squares.astype(float), np.nan))
    return np.clip(products / (lengths[:, pairs[0]] * lengths[:, pairs[1]]), -1, 1)


_VECTORS: dict[Coefficient, Callable[[Floats], Floats]] = {
    "pearson": _centred,
    "spearman": lambda values: _signs(values) @ np.ones(values.shape[-1], dtype=np.float32),
    "kendall": lambda values: _signs(values).reshape(*values.shape[:-1], -1),
}
_PRODUCTS: dict[Coefficient, Callable[[Floats, Floats, Pairs], Floats]] = {
    "pearson": _pearson_products,
    "spearman": _spearman_products,
    "kendall": _kendall_products,
}
