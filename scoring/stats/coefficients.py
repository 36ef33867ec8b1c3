"""Pearson's r, Spearman's ρ and Kendall's τ-b between all pairs of metrics, in many resamples at once.

Each is a cosine between two vectors: of centred scores, of centred ranks, or of the signs of all pairwise differences.
A system's centred rank is half the sum of its signs, which gives tied systems their mean rank.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from scoring.stats.resampling import Floats, divide

Coefficient = Literal["pearson", "spearman", "kendall"]
COEFFICIENTS: tuple[Coefficient, ...] = ("pearson", "spearman", "kendall")

_CELLS_AT_ONCE = 1 << 19
# Scores are scaled to at most 1 first, so a smaller sum of squares is rounding noise on a constant.
_NO_VARIATION = 1e-13


def correlate_rows(values: Floats, coefficient: Coefficient) -> Floats:
    """From resamples × metrics × systems to resamples × metrics × metrics.

    A system may be NaN in a resample, if it is so for every metric.
    """
    blocks = np.array_split(values, min(len(values), 1 + values.size * values.shape[-1] // _CELLS_AT_ONCE))
    vectors = (_VECTORS[coefficient](block) for block in blocks)
    return _cosines(np.concatenate([np.vecdot(block[:, :, None], block[:, None]) for block in vectors]))


def correlate_weighted(values: Floats, counts: Floats, coefficient: Coefficient) -> Floats:
    """From topics × metrics × systems to resamples × topics × metrics × metrics.

    `counts` says how often each resample drew each system. A system may be NaN in a topic, for all metrics at once.
    """
    return _cosines(_PRODUCTS[coefficient](values, counts))


def _pearson_products(values: Floats, counts: Floats) -> Floats:
    centred = _centred(values)
    sums = _weighted_sums(centred, counts)
    mean = divide(sums, _weighted_sums(~np.isnan(values[:, :1]), counts))
    return _weighted_products(centred, counts) - sums[..., :, None] * mean[..., None, :]


def _spearman_products(values: Floats, counts: Floats) -> Floats:
    counts = counts.astype(np.float32)
    ranks = _weighted_sums(_signs(values), counts)
    return (ranks * counts[:, None, None]) @ ranks.swapaxes(-1, -2)


def _kendall_products(values: Floats, counts: Floats) -> Floats:
    first, second = np.triu_indices(counts.shape[1], 1)
    by_system = np.ascontiguousarray(counts.T, dtype=np.float32)
    return _weighted_products(_signs(values)[..., first, second], (by_system[first] * by_system[second]).T)


def _weighted_products(vectors: Floats, counts: Floats) -> Floats:
    topics, metrics, _ = vectors.shape
    first, second = np.triu_indices(metrics)
    products = np.empty((len(counts), topics, metrics, metrics))
    sums = _weighted_sums(vectors[:, first] * vectors[:, second], counts)
    products[..., first, second] = products[..., second, first] = sums
    return products


def _weighted_sums(values: np.ndarray, counts: Floats) -> Floats:
    """Resamples × …: the last axis summed with each resample's counts, as one matrix product."""
    return (counts @ values.reshape(-1, values.shape[-1]).T).reshape(len(counts), *values.shape[:-1])


def _centred(values: Floats) -> Floats:
    present = ~np.isnan(values)
    shifted = np.where(present, values - np.fmin.reduce(values, axis=-1, keepdims=True), 0)
    scaled = shifted / np.maximum(shifted.max(axis=-1, keepdims=True), np.finfo(float).tiny)
    return (scaled - scaled.sum(axis=-1, keepdims=True) / np.maximum(present.sum(axis=-1, keepdims=True), 1)) * present


def _signs(values: Floats) -> Floats:
    """… × systems × systems: 1 where the first is greater, -1 where it is less, and 0 for a tie or a NaN."""
    greater = (values[..., :, None] > values[..., None, :]).view(np.int8)
    return (greater - greater.swapaxes(-1, -2)).astype(np.float32)


def _cosines(products: Floats) -> Floats:
    squares = np.diagonal(products, axis1=-2, axis2=-1).astype(float)
    lengths = np.sqrt(np.where(squares > _NO_VARIATION, squares, np.nan))
    return np.clip(products / (lengths[..., :, None] * lengths[..., None, :]), -1, 1)


_VECTORS: dict[Coefficient, Callable[[Floats], Floats]] = {
    "pearson": _centred,
    "spearman": lambda values: _signs(values) @ np.ones(values.shape[-1], dtype=np.float32),
    "kendall": lambda values: _signs(values).reshape(*values.shape[:-1], -1),
}
_PRODUCTS: dict[Coefficient, Callable[[Floats, Floats], Floats]] = {
    "pearson": _pearson_products,
    "spearman": _spearman_products,
    "kendall": _kendall_products,
}
