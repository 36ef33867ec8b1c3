"""Paired tests of whether one system is better than another."""

from dataclasses import dataclass

import numpy as np

from scoring.stats.intervals import mean_intervals
from scoring.stats.resampling import SEED, Estimate, Floats, divide, means, without_rounding_noise

ALPHA = 0.05
# With five topics the smallest possible p is 2/32, so no difference could ever be significant.
MIN_TEST_TOPICS = 6
PERMUTATIONS = 9999
_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Comparison:
    """One system against another, on the topics that both have. The p-values are two-sided."""

    difference: Estimate
    wins: int
    ties: int
    losses: int
    permutation_p: float | None
    wilcoxon_p: float | None


@dataclass(frozen=True)
class AllPairs:
    """Systems × systems: the row minus the column, on their common topics. NaN where those are too few."""

    difference: Floats
    topics: Floats
    p: Floats
    adjusted_p: Floats


def compare(first: Floats, second: Floats) -> Comparison:
    differences = without_rounding_noise(first - second)
    paired = differences[~np.isnan(differences)]
    enough = len(paired) >= MIN_TEST_TOPICS
    return Comparison(
        difference=mean_intervals(paired[None])[0],
        wins=int((paired > 0).sum()),
        ties=int((paired == 0).sum()),
        losses=int((paired < 0).sum()),
        # The topics without a score stay in, so that the random signs are those of `all_pairs`.
        permutation_p=float(_permutation_p(differences[None], SEED)[0][0]) if enough else None,
        wilcoxon_p=_wilcoxon_p(paired) if enough else None,
    )


def all_pairs(scores: Floats, seed: int = SEED) -> AllPairs:
    """Permutation tests of every pair, adjusted by Westfall and Young's step-down maximum.

    Holm's correction would not do: with 55 systems it needs p below 0.00004, out of reach of 9,999 permutations.
    """
    first, second = np.triu_indices(len(scores), 1)
    differences = without_rounding_noise(scores[first] - scores[second])
    topics = (~np.isnan(differences)).sum(axis=1)
    tested = topics >= MIN_TEST_TOPICS
    p, adjusted = np.full((2, len(first)), np.nan)
    if tested.any():
        p[tested], adjusted[tested] = _permutation_p(differences[tested], seed)

    def square(values: np.ndarray, mirror: int = 1) -> Floats:
        matrix = np.full((len(scores), len(scores)), np.nan)
        matrix[first, second], matrix[second, first] = values, mirror * values
        return matrix

    return AllPairs(square(means(differences), mirror=-1), square(topics), square(p), square(adjusted))


def _permutation_p(differences: Floats, seed: int) -> tuple[Floats, Floats]:
    """Each row's p, alone and adjusted for all the rows."""
    filled = np.nan_to_num(differences)
    # The sum of a row of length 1 orders its sign patterns as Student's t does, and is comparable between rows.
    unit = np.nan_to_num(divide(filled, np.linalg.norm(filled, axis=1, keepdims=True)))
    observed = np.abs(unit.sum(axis=1))
    signs = _sign_patterns(differences.shape[1], seed)
    p, adjusted = np.empty((2, len(unit)))
    weakest_first = np.argsort(observed)
    largest = np.zeros(len(signs))
    for rows in np.array_split(weakest_first, 1 + len(unit) * len(signs) // _CELLS_AT_ONCE):
        for row, statistics in zip(rows, np.abs(unit[rows] @ signs.T), strict=True):
            np.maximum(largest, statistics, out=largest)
            bar = observed[row] - 1e-9
            p[row], adjusted[row] = np.count_nonzero(statistics >= bar), np.count_nonzero(largest >= bar)
    strongest_first = weakest_first[::-1]
    adjusted[strongest_first] = np.maximum.accumulate(adjusted[strongest_first])
    return p / len(signs), adjusted / len(signs)


def _sign_patterns(topics: int, seed: int) -> Floats:
    """Every way to swap the two systems topic by topic or, if there are too many, a sample and the observed one."""
    if 2**topics <= PERMUTATIONS:
        swapped = np.arange(2**topics)[:, None] >> np.arange(topics) & 1
    else:
        swapped = np.random.default_rng(seed).integers(2, size=(PERMUTATIONS + 1, topics))
        swapped[0] = 0
    return 1.0 - 2 * swapped


def _wilcoxon_p(differences: Floats) -> float:
    from scipy.stats import wilcoxon

    return float(wilcoxon(differences).pvalue) if differences.any() else 1.0
