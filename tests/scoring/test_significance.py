import numpy as np
import pytest
from scipy import stats

from scoring.stats.significance import ALPHA, all_pairs, compare


def scipy_permutation_p(first, second, resamples):
    def statistic(x, y, axis):
        return (x - y).mean(axis=axis)

    return stats.permutation_test(
        (first, second), statistic, permutation_type="samples", n_resamples=resamples, rng=0
    ).pvalue


@pytest.mark.parametrize("topics", [6, 10, 13])
def test_the_permutation_test_is_exact_with_few_topics(topics):
    first, second = np.random.default_rng(topics).random((2, topics))
    assert compare(first, second).permutation_p == pytest.approx(scipy_permutation_p(first, second, np.inf))


def test_the_sampled_permutation_test_agrees_with_scipy():
    first, second = np.random.default_rng(0).random((2, 44)) + np.array([[0.05], [0]])
    assert compare(first, second).permutation_p == pytest.approx(scipy_permutation_p(first, second, 20_000), abs=0.015)


def test_only_common_topics_are_compared():
    first, second = np.random.default_rng(0).random((2, 20))
    first[0], second[1], second[2] = np.nan, np.nan, first[2]
    found = compare(first, second)
    assert found.difference.value == pytest.approx((first - second)[2:].mean())
    assert (found.wins, found.ties, found.losses) == ((first > second).sum(), 1, (first < second).sum())
    assert found.wilcoxon_p == pytest.approx(stats.wilcoxon(first[2:], second[2:]).pvalue)


def test_rounding_noise_is_a_tie():
    assert compare(np.array([0.1 + 0.2, 0.5]), np.array([0.3, 0.1])).ties == 1


def test_identical_systems_do_not_differ():
    found = compare(np.arange(8.0), np.arange(8.0))
    assert (found.permutation_p, found.wilcoxon_p, found.ties) == (1, 1, 8)


def test_five_topics_are_too_few_to_test():
    scores = np.array([np.ones(5), np.zeros(5)])
    assert compare(*scores).permutation_p is compare(*scores).wilcoxon_p is None
    assert np.isnan(all_pairs(scores).adjusted_p).all()


def test_all_pairs_agrees_with_each_pair_and_only_raises_p():
    scores = np.random.default_rng(0).normal(size=(5, 20)) + np.arange(5)[:, None] / 2
    scores[1, :3] = np.nan
    pairs = all_pairs(scores)
    for a, b in zip(*np.triu_indices(5, 1), strict=True):
        alone = compare(scores[a], scores[b])
        assert pairs.p[a, b] == pairs.p[b, a] == alone.permutation_p <= pairs.adjusted_p[a, b]
        assert pairs.difference[a, b] == -pairs.difference[b, a] == pytest.approx(alone.difference.value)


def test_equal_systems_are_told_apart_in_one_evaluation_of_twenty():
    rng = np.random.default_rng(0)
    evaluations = [all_pairs(rng.beta(2, 5, size=(8, 10))) for _ in range(600)]
    assert 0.025 < np.mean([np.nanmin(pairs.adjusted_p) < ALPHA for pairs in evaluations]) < 0.075
    assert np.mean([np.nanmin(pairs.p) < ALPHA for pairs in evaluations]) > 0.4


def test_a_clear_winner_among_55_systems_survives_the_correction():
    scores = np.random.default_rng(0).normal(size=(55, 44))
    scores[0] += 2
    assert (all_pairs(scores).adjusted_p[0, 1:] < ALPHA).all()
