"""Fit a Formula to a loss."""

from collections.abc import Callable, Collection

import numpy as np
from scipy.optimize import minimize

from annotator.matching.features import Features
from annotator.matching.vocabulary import Matrix
from annotator.matching.weights import Formula, probability

# From scores to the loss, and its slope at each score.
Loss = Callable[[Matrix], tuple[float, Matrix]]


def logistic(truth: Matrix, weight: Matrix) -> Loss:
    def loss(scores: Matrix) -> tuple[float, Matrix]:
        chance = probability(scores)
        value = weight @ (np.logaddexp(0, scores) - truth * scores)
        return float(value), weight * (chance - truth)

    return loss


def outranking(truth: Matrix, weight: Matrix, sentence: np.ndarray, slack: float = 8.0) -> Loss:
    """Each match against all the SCUs that its sentence lacks. `slack` forgives being behind a few of them."""

    def loss(scores: Matrix) -> tuple[float, Matrix]:
        odds = np.exp(scores.clip(-30, 30))
        rivals = np.bincount(sentence, odds * (1 - truth))[sentence] + 1e-9
        losing = rivals / (slack * odds + rivals)
        blame = (1 - truth) * odds * np.bincount(sentence, weight * truth * losing / rivals)[sentence]
        value = (weight * truth) @ np.log1p(rivals / (slack * odds))
        return float(value), blame - weight * truth * losing

    return loss


def fit_sum(
    features: Features, loss: Loss, penalty: float, falling: Collection[str] = (), free: Collection[str] = ()
) -> Formula:
    """Weights are kept positive, or negative for `falling`: opposed weights on similar features carry over badly."""
    columns = np.column_stack(list(features.values())).astype(float)
    means, spreads = columns.mean(axis=0), np.where(columns.std(axis=0) > 1e-6, columns.std(axis=0), np.inf)
    columns = (columns - means) / spreads

    def objective(point: Matrix) -> tuple[float, Matrix]:
        value, slope = loss(point[0] + columns @ point[1:])
        gradient = np.r_[slope.sum(), slope @ columns + penalty * point[1:]]
        return value + penalty / 2 * float(point[1:] @ point[1:]), gradient

    bounds = [(None, None) if name in free else (None, 0) if name in falling else (0, None) for name in features]
    start = np.zeros(len(features) + 1)
    point = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=[(None, None), *bounds]).x
    weights = point[1:] / spreads
    named = {name: round(weight, 3) for name, weight in zip(features, weights.tolist(), strict=True)}
    return Formula(round(float(point[0] - means @ weights), 3), {name: each for name, each in named.items() if each})
