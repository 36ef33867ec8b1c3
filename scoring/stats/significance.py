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
    weakest_first = np.argsort(observed)
    unit, bars = unit[weakest_first], observed[weakest_first, None] - 1e-9
    swaps = _swaps(unit.shape[1], seed)
    alone, with_weaker = np.zeros((2, len(unit)))
    for block in np.array_split(swaps, 1 + max(unit.shape) * len(swaps) // _CELLS_AT_ONCE):
        signs = 1.0 - 2 * np.unpackbits(block, axis=1, count=unit.shape[1], bitorder="little")
        statistics = np.abs(unit @ signs.T)
        alone += (statistics >= bars).sum(axis=1)
        with_weaker += (np.maximum.accumulate(statistics) >= bars).sum(axis=1)
    # A pair is never more significant than a stronger one.
    adjusted = np.maximum.accumulate(with_weaker[::-1])[::-1]
    as_given = np.argsort(weakest_first)
    return alone[as_given] / len(swaps), adjusted[as_given] / len(swaps)


def _swaps(topics: int, seed: int) -> np.ndarray:
    """Every way to swap two systems, as a bit for each topic. If there are too many, a sample and the observed one."""
    if 2**topics <= PERMUTATIONS:
        return np.arange(2**topics, dtype="<u2")[:, None].view(np.uint8)
    swaps = np.random.default_rng(seed).integers(256, size=(PERMUTATIONS + 1, 1 + topics // 8), dtype=np.uint8)
    swaps[0] = 0
    return swaps


def _wilcoxon_p(differences: Floats) -> float:
    from scipy.stats import wilcoxon

    return float(wilcoxon(differences).pvalue) if differences.any() else 1.0
