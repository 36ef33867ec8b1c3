import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.intervals import TRUE_R, two_metrics
from scoring.stats.coefficients import COEFFICIENTS, correlate_rows, correlate_weighted
from scoring.stats.correlation import LEVELS, correlations

SCIPY = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}
PAIR = ("a", "b")
PLACES = np.array([[0], [1]])


def scipy_value(x, y, coefficient):
    return SCIPY[coefficient](x, y).statistic if len(set(x)) > 1 < len(set(y)) else np.nan


@pytest.fixture
def ratings():
    """Whole numbers, so with ties, and with different gaps in each metric."""
    rng = np.random.default_rng(0)
    scores = {metric: values.round() for metric, values in two_metrics(rng, 15, 9).items()}
    for values in scores.values():
        values[rng.random(values.shape) < 0.15] = np.nan
    scores["a"][:, 0] = 3
    scores["b"][0] = np.nan
    return scores


@pytest.mark.parametrize("coefficient", COEFFICIENTS)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(0, 3)), min_size=2, max_size=9))
def test_counts_give_what_scipy_gives_on_the_resample_itself(coefficient, rows):
    x, y, counts = np.array([(0, 1, 1), *rows]).T
    values = np.array([x, y]) / 10
    drawn = np.repeat(values, counts, axis=1)
    expected = pytest.approx(scipy_value(*drawn, coefficient), nan_ok=True, abs=1e-9)
    assert correlate_weighted(values[None], counts[None].astype(float), coefficient, PLACES).item() == expected
    assert correlate_rows(drawn[None], coefficient, PLACES).item() == expected


@pytest.mark.parametrize("coefficient", COEFFICIENTS)
def test_the_system_level_correlates_means_over_the_common_summaries(ratings, coefficient):
    common = ~np.isnan(ratings["a"] + ratings["b"])
    x, y = (np.mean(ratings[metric][1:], axis=1, where=common[1:]) for metric in PAIR)
    found = correlations(ratings, [PAIR], "system", coefficient)[PAIR]
    assert found.value == pytest.approx(scipy_value(x, y, coefficient))
    assert found.low < found.value < found.high
    assert found.n == 14


@pytest.mark.parametrize("coefficient", COEFFICIENTS)
def test_the_summary_level_averages_over_the_topics_where_both_vary(ratings, coefficient):
    common = ~np.isnan(ratings["a"] + ratings["b"])
    topics = zip(ratings["a"].T, ratings["b"].T, common.T, strict=True)
    found = correlations(ratings, [PAIR], "summary", coefficient)[PAIR]
    assert found.value == pytest.approx(np.nanmean([scipy_value(x[c], y[c], coefficient) for x, y, c in topics]))
    assert found.low < found.value < found.high
    assert found.n == common.sum()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("coefficient", COEFFICIENTS)
def test_a_pair_keeps_its_result_whatever_else_is_correlated(ratings, level, coefficient):
    scores = {**ratings, "c": -ratings["b"], "d": np.nan_to_num(ratings["a"])}
    together = correlations(scores, [("a", "c"), PAIR, ("b", "c"), ("d", "b")], level, coefficient)
    alone = correlations(ratings, [PAIR], level, coefficient)[PAIR]
    assert vars(together[PAIR]) == pytest.approx(vars(alone))
    assert together["b", "c"].value == pytest.approx(-1)


@pytest.mark.parametrize(("level", "truth"), TRUE_R.items())
@pytest.mark.parametrize(("systems", "topics"), [(24, 10), (55, 44)])
def test_intervals_cover_the_true_correlation(level, truth, systems, topics):
    rng = np.random.default_rng(0)
    found = [
        correlations(two_metrics(rng, systems, topics), [PAIR], level, "pearson", resamples=300, seed=seed)[PAIR]
        for seed in range(200)
    ]
    assert 0.92 <= np.mean([each.low <= truth <= each.high for each in found]) <= 0.995


@pytest.mark.parametrize("level", LEVELS)
def test_too_little_data_gives_no_number(level):
    def found(scores):
        return correlations(scores, [PAIR], level, "pearson")[PAIR]

    rng = np.random.default_rng(0)
    assert found(two_metrics(rng, 3, 10)).value is None
    assert found({"a": np.full((9, 9), 0.1), "b": rng.random((9, 9))}).value is None
    assert found({"a": np.full((9, 9), np.nan), "b": rng.random((9, 9))}).n == 0
    for few in (found(two_metrics(rng, 5, 10)), found(two_metrics(rng, 10, 2))):
        assert few.value is not None
        assert few.low is few.high is None
