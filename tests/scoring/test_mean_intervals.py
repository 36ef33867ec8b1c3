import numpy as np
import pytest
from scipy import stats

from scoring.stats.intervals import mean_intervals, small_sample_stretch
from scoring.stats.resampling import draw_counts, percentile_bounds


def test_each_resample_draws_as_many_items_as_there_are():
    counts = draw_counts(np.random.default_rng(0), 7, 2000)
    assert (counts.sum(axis=1) == 7).all()
    assert counts.mean(axis=0) == pytest.approx(np.ones(7), abs=0.08)


def test_percentiles_equal_numpys_and_leave_out_nan():
    samples = np.random.default_rng(0).normal(size=(200, 5))
    samples[samples > 1] = np.nan
    assert np.array(percentile_bounds(samples)) == pytest.approx(np.nanquantile(samples, [0.025, 0.975], axis=0))


def test_the_interval_is_scipys_percentile_interval_stretched():
    scores = np.random.default_rng(0).beta(2, 5, size=44)
    [found] = mean_intervals(scores[None], resamples=20_000)
    expected = stats.bootstrap([scores], np.mean, method="percentile", n_resamples=20_000, rng=0).confidence_interval
    stretched = scores.mean() + small_sample_stretch(44) * (np.array(expected) - scores.mean())
    assert found.value == pytest.approx(scores.mean())
    assert (found.low, found.high) == pytest.approx(stretched, abs=0.002)


@pytest.mark.parametrize(("topics", "at_least"), [(3, 0.90), (4, 0.90), (10, 0.93), (44, 0.93)])
def test_intervals_cover_the_true_mean_of_skewed_scores(topics, at_least):
    scores = np.random.default_rng(topics).beta(2, 5, size=(2000, topics))
    coverage = np.mean([found.low <= 2 / 7 <= found.high for found in mean_intervals(scores)])
    assert at_least <= coverage <= 0.965


def test_a_system_keeps_its_interval_whatever_else_is_in_the_table():
    scores = np.random.default_rng(0).random((3, 12))
    scores[0, ::3] = np.nan
    among_others, [alone] = mean_intervals(scores)[0], mean_intervals(scores[:1, ~np.isnan(scores[0])])
    assert among_others.n == 8
    assert (among_others.low, among_others.high) == pytest.approx((alone.low, alone.high))


def test_two_topics_give_a_mean_but_no_interval():
    two, none = mean_intervals(np.array([[0.25, 0.75, np.nan], [np.nan] * 3]))
    assert (two.value, two.low, two.high, two.n) == (0.5, None, None, 2)
    assert (none.value, none.n) == (None, 0)


def test_resampling_is_seeded():
    scores = np.random.default_rng(0).random((2, 12))
    assert mean_intervals(scores) == mean_intervals(scores) != mean_intervals(scores, seed=1)
