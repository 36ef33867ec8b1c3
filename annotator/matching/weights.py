"""What was learned from NIST's assessors. `python -m benchmarks.matching.train` writes the file."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from annotator.matching.features import Features
from annotator.matching.vocabulary import Matrix

WEIGHTS_FILE = Path(__file__).parent / "data" / "weights.json"

# Thresholds by feature, and an amount to add for each way of answering "is it above?", counted in binary.
Rule = tuple[Mapping[str, float], Sequence[float]]


@dataclass(frozen=True)
class Formula:
    """A weighted sum of features, corrected by rules that each look at the same number of them."""

    bias: float
    weights: Mapping[str, float]
    rules: Sequence[Rule] = field(default_factory=list)

    def __call__(self, features: Features) -> Matrix:
        total = self.bias + sum(weight * features[name] for name, weight in self.weights.items())
        if not self.rules:
            return np.asarray(total)
        names, tested, thresholds, amounts = self._rule_arrays
        above = np.stack([features[name] for name in names], axis=-1)[..., tested] > thresholds
        answers = above @ (1 << np.arange(tested.shape[1])[::-1])
        return total + amounts[np.arange(len(amounts)), answers].sum(axis=-1)

    @cached_property
    def _rule_arrays(self) -> tuple[list[str], np.ndarray, Matrix, Matrix]:
        names = sorted({name for tests, _ in self.rules for name in tests})
        tested = np.array([[names.index(name) for name in tests] for tests, _ in self.rules])
        thresholds = np.array([list(tests.values()) for tests, _ in self.rules])
        return names, tested, thresholds, np.array([amounts for _, amounts in self.rules])


@dataclass(frozen=True)
class Weights:
    """`ranking` orders the SCUs for a sentence, and `suggestion` adds earlier decisions to give a probability.

    The two `presence` formulas give the probability that a whole peer has an SCU, with and without contributors.
    """

    ranking: Formula
    suggestion: Formula
    presence: Formula
    presence_by_label: Formula

    @cached_property
    def version(self) -> str:
        """Names the formulas behind `pyramid-auto`, for its signature."""
        return hashlib.sha256(repr((self.presence, self.presence_by_label)).encode()).hexdigest()[:8]


@cache
def shipped_weights() -> Weights:
    formulas = json.loads(WEIGHTS_FILE.read_text("ascii"))
    return Weights(**{name: Formula(**formula) for name, formula in formulas.items()})


def probability(log_odds: Matrix) -> Matrix:
    return np.exp(-np.logaddexp(0, -log_odds))
