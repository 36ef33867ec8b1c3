"""Prediction-powered inference: a system's mean from estimates of all its peers and manual scores of a random few.

The mean in question is the one that annotating all of these peers would give, so an interval closes as the sample
grows to all of them. With its weight on the estimates tuned, as in PPI++, this is survey sampling's regression
estimator.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.stats.resampling import TAILS, Floats, divide, means

FEWEST = 3
# A few peers can agree by luck, so each system's variance leans on that of all systems as if on this many more.
BORROWED_PEERS = 3


@dataclass(frozen=True)
class Means:
    """An item for each system. With too few annotated peers, its `value` and `spread` are NaN."""

    value: Floats
    spread: Floats
    annotated: Floats
    peers: Floats
    # Systems × systems: the covariance of their errors, over the product of their spreads.
    linkage: Floats
    correlation: float

    @property
    def margin(self) -> Floats:
        """Half the width of the 95% interval."""
        from scipy.special import stdtrit

        borrowed = BORROWED_PEERS if np.isfinite(self.value).sum() > 1 else 0
        quantile = stdtrit(np.maximum(self.annotated - 1, 1) + borrowed, TAILS[1])
        return quantile * self.spread * np.sqrt(np.diag(self.linkage).clip(min=0))

    @property
    def swap_chances(self) -> Floats:
        """Systems × systems: the probability that annotating everything would reverse their order."""
        from scipy.special import ndtr

        covariance = self.linkage * np.outer(self.spread, self.spread)
        variance = np.add.outer(np.diag(covariance), np.diag(covariance)) - 2 * covariance
        gaps = abs(np.subtract.outer(self.value, self.value))
        return np.where(variance > 0, ndtr(-divide(gaps, np.sqrt(variance.clip(min=0)))), 0 * gaps)

    @property
    def expected_swaps(self) -> float:
        return float(np.nansum(np.triu(self.swap_chances, 1)))

    @property
    def rank_ranges(self) -> tuple[Floats, Floats]:
        """The best and worst place of each system, if every pair that is not settled went for it or against it."""
        settled = self.swap_chances < TAILS[0]
        ahead = np.greater.outer(self.value, self.value) & settled
        return 1 + ahead.sum(axis=0), np.isfinite(self.value).sum() - ahead.sum(axis=1)

    def forecast(self, size: int) -> "Means":
        """What to expect once the same `size` topics are annotated for every system."""
        annotated = np.maximum(self.annotated, np.minimum(size, self.peers))
        unknown = np.sqrt(divide(np.ones(1), annotated) - divide(np.ones(1), self.peers))
        linkage = np.outer(unknown, unknown) * _correlations(self.correlation, len(unknown))
        return Means(self.value, self.spread, annotated, self.peers, linkage, self.correlation)


def powered_means(manual: Floats, estimates: Floats) -> Means:
    """Both are systems × topics. `estimates` is NaN where there is no peer, and `manual` where it is not annotated."""
    exists = ~np.isnan(estimates)
    sampled = exists & ~np.isnan(manual)
    annotated, peers = sampled.sum(axis=1).astype(float), exists.sum(axis=1).astype(float)
    truth, guess = np.where(sampled, manual, np.nan), np.where(sampled, estimates, np.nan)
    slope = _slopes(_centred(truth), _centred(guess))
    residuals = _centred(truth - slope[:, None] * guess)
    value = means(truth) + slope * (means(estimates) - means(guess))

    squares, freedom = (residuals**2).sum(axis=1), np.maximum(annotated - 1, 0)
    pooled = squares.sum() / max(freedom.sum(), 1)
    spread = np.sqrt((squares + BORROWED_PEERS * pooled) / (freedom + BORROWED_PEERS))
    enough = (annotated >= FEWEST) | ((annotated == peers) & (peers > 0))

    correlation = _topic_correlation(residuals, sampled)
    linkage = (_overlap(sampled) - _overlap(exists)) * _correlations(correlation, len(peers))
    value, spread = np.where(enough, value, np.nan), np.where(enough, spread, np.nan)
    return Means(value, spread, annotated, peers, linkage, correlation)


def sample_means(manual: Floats, estimates: Floats) -> Means:
    """The same from the annotated peers alone, for comparison."""
    return powered_means(manual, 0 * estimates)


def _centred(scores: Floats) -> Floats:
    return np.nan_to_num(scores - means(scores)[:, None])


def _slopes(truth: Floats, guess: Floats) -> Floats:
    """How far to trust the estimates. Each system's comes from the others, so its own sample cannot flatter it."""
    products, squares = (truth * guess).sum(axis=1), (guess**2).sum(axis=1)
    # Where the others say little, the slope stays near 1, which is plain prediction-powered inference.
    prior = squares.sum() / max(np.count_nonzero(guess), 1) * BORROWED_PEERS + 1e-12
    return ((products.sum() - products + prior) / (squares.sum() - squares + prior)).clip(0, 1.5)


def _topic_correlation(residuals: Floats, sampled: NDArray[np.bool]) -> float:
    """How alike two systems' residuals are on one topic, as when its annotator is lenient."""
    counts = sampled.sum(axis=0)
    pairs, squares = (counts * (counts - 1)).sum(), (residuals**2).sum()
    if not pairs or not squares:
        return 0.0
    return float(np.clip(((residuals.sum(axis=0) ** 2).sum() - squares) / pairs / (squares / counts.sum()), 0, 0.9))


def _correlations(correlation: float, systems: int) -> Floats:
    return np.where(np.eye(systems, dtype=bool), 1.0, correlation)


def _overlap(chosen: NDArray[np.bool]) -> Floats:
    """For each pair of systems, the topics that they share over the product of their numbers of topics."""
    shares = divide(chosen.astype(float), chosen.sum(axis=1, keepdims=True))
    return shares @ shares.T
