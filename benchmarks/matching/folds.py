"""Cross-validation by topic: each topic gets weights that never saw its group."""

from collections.abc import Sequence

from annotator.matching.weights import Weights
from benchmarks.matching.datasets import Topic
from benchmarks.matching.train import Examples, train

FOLDS = 5


def held_out(topics: Sequence[Topic]) -> list[tuple[Topic, Weights]]:
    examples = [Examples(topic) for topic in topics]
    groups = sorted({topic.group for topic in topics})
    weights = {}
    for fold in range(FOLDS):
        left_out = groups[fold::FOLDS]
        trained = train([each for each in examples if each.topic.group not in left_out])
        weights.update(dict.fromkeys(left_out, trained))
    return [(topic, weights[topic.group]) for topic in topics]
