"""Bootstrap intervals for means over topics."""

import numpy as np

from scoring.stats.resampling import (
    RESAMPLES,
    SEED,
    TAILS,
    Estimate,
    Floats,
    draw_counts,
    means,
    number,
    percentile_bounds,
    weighted_means,
)

MIN_TOPICS = 3


def mean_intervals(scores: Floats, resamples: int = RESAMPLES, seed: int = SEED) -> list[Estimate]:
    """Each row's mean with its 95% interval. A row's result does not depend on the other rows."""
    sizes = (~np.isnan(scores)).sum(axis=1)
    centre = means(scores)
    low, high = np.full((2, len(scores)), np.nan)
    for size in np.unique(sizes[sizes >= MIN_TOPICS]):
        rows = sizes == size
        packed = scores[rows][~np.isnan(scores[rows])].reshape(-1, size)
        counts = draw_counts(np.random.default_rng(seed), size, resamples)
        below, above = percentile_bounds(weighted_means(packed, counts) - centre[rows])
        stretch = small_sample_stretch(size)
        low[rows] = centre[rows] + stretch * np.minimum(below, 0)
        high[rows] = centre[rows] + stretch * np.maximum(above, 0)
    return [
        Estimate(number(m), number(a), number(b), int(n)) for m, a, b, n in zip(centre, low, high, sizes, strict=True)
    ]


def small_sample_stretch(size: int) -> float:
    """How much wider Student's interval is than the percentile one, which covers only 90% with ten topics."""
    from scipy.special import ndtri, stdtrit

    return float(np.sqrt(size / (size - 1)) * stdtrit(size - 1, TAILS[1]) / ndtri(TAILS[1]))
