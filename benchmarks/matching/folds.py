"""Cross-validation by topic: each topic gets weights that never saw its group."""

from functools import cache

from annotator.matching.weights import Weights
from benchmarks.matching.datasets import Topic, with_spans
from benchmarks.matching.train import Examples, train

FOLDS = 5

Trial = list[tuple[Topic, Weights]]


def held_out(dataset: str) -> Trial:
    return [(topic, weights) for topic, weights in _all_held_out() if topic.dataset == dataset]


@cache
def _all_held_out() -> Trial:
    topics = with_spans()
    examples = [Examples(topic) for topic in topics]
    groups = sorted({topic.group for topic in topics})
    weights = {}
    for fold in range(FOLDS):
        left_out = groups[fold::FOLDS]
        trained = train([each for each in examples if each.topic.group not in left_out])
        weights.update(dict.fromkeys(left_out, trained))
    return [(topic, weights[topic.group]) for topic in topics]
