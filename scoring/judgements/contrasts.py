"""Comparing conditions, from arrays of conditions × participants with NaN where someone did not meet one."""

import numpy as np

from scoring.stats.intervals import small_sample_stretch
from scoring.stats.resampling import (
    RESAMPLES,
    SEED,
    Estimate,
    Floats,
    draw_counts,
    means,
    number,
    percentile_bounds,
    weighted_means,
)

FEWEST_PARTICIPANTS = 3


def difference(values: Floats, baseline: Floats) -> Estimate:
    """Whole participants are resampled, which is right whether they met one of the two conditions or both."""
    both = np.stack([values, baseline])
    both = both[:, ~np.isnan(both).all(axis=0)]
    fewest = int((~np.isnan(both)).sum(axis=1).min())
    if not fewest:
        return Estimate(None, None, None, 0)
    centre = np.subtract(*means(both))
    if fewest < FEWEST_PARTICIPANTS:
        return Estimate(number(centre), None, None, fewest)
    drawn = weighted_means(both, draw_counts(np.random.default_rng(SEED), both.shape[1], RESAMPLES))
    below, above = percentile_bounds(drawn[:, 0] - drawn[:, 1] - centre)
    stretch = small_sample_stretch(fewest)
    low, high = centre + stretch * np.minimum(below, 0), centre + stretch * np.maximum(above, 0)
    return Estimate(number(centre), number(low), number(high), fewest)
