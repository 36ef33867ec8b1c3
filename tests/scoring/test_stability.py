import numpy as np
import pytest
from scipy import stats

from scoring.stats.stability import ModelScorer, by_models, by_topics


def test_two_topics_agree_as_scipy_says():
    scores = np.random.default_rng(0).random((9, 2))
    one, both = by_topics(scores)
    assert one.separate.value == pytest.approx(stats.kendalltau(*scores.T).statistic)
    assert (both.separate, both.against_all.value) == (None, pytest.approx(1))


def test_separate_draws_agree_as_theory_says():
    rng = np.random.default_rng(0)
    scores = stats.norm.ppf(np.linspace(0.01, 0.99, 80))[:, None] + rng.normal(scale=2, size=(80, 40))
    for point in by_topics(scores, draws=100):
        if point.separate:
            reliability = 1 / (1 + 4 / point.size)
            assert point.separate.value == pytest.approx(2 / np.pi * np.arcsin(reliability), abs=0.06)


def test_noise_looks_stable_only_against_all():
    half = next(p for p in by_topics(np.random.default_rng(0).random((60, 20)), draws=200) if p.size == 10)
    assert abs(half.separate.value) < 0.15 < 0.4 < half.against_all.value


def test_more_models_give_a_steadier_ranking():
    rng = np.random.default_rng(0)
    quality = rng.normal(size=(20, 1))

    def topic(models):
        scores = quality + rng.normal(scale=3, size=(20, models))
        return ModelScorer(models, lambda chosen: scores[:, chosen].mean(axis=1))

    curve = by_models([topic(4), topic(4), topic(5)], draws=50)
    assert [point.size for point in curve] == [1, 2, 3, 4]
    assert curve[0].separate.value < curve[1].separate.value
    assert curve[2].separate is None


def test_there_is_no_curve_for_two_systems_one_topic_or_one_model():
    assert by_topics(np.ones((2, 9))) == by_topics(np.ones((9, 1))) == []
    assert by_models([ModelScorer(1, lambda chosen: np.arange(5.0))]) == by_models([]) == []
