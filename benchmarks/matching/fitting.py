"""Fit a Formula to a loss: first its weighted sum, and then rules by gradient boosting."""

from collections.abc import Callable, Collection

import numpy as np
from scipy.optimize import minimize

from annotator.matching.features import Features
from annotator.matching.vocabulary import Matrix
from annotator.matching.weights import Formula, Rule, probability

# From scores to the loss, and its slope and curvature at each score.
Loss = Callable[[Matrix], tuple[float, Matrix, Matrix]]

TESTS_IN_A_RULE = 5
THRESHOLDS = 15
STEP = 0.12
RULE_PENALTY = 5.0


def logistic(truth: Matrix, weight: Matrix) -> Loss:
    def loss(scores: Matrix) -> tuple[float, Matrix, Matrix]:
        chance = probability(scores)
        value = weight @ (np.logaddexp(0, scores) - truth * scores)
        return float(value), weight * (chance - truth), weight * chance * (1 - chance)

    return loss


def outranking(truth: Matrix, weight: Matrix, sentence: np.ndarray, slack: float = 3.0) -> Loss:
    """Each match against all the SCUs that its sentence lacks. `slack` forgives being behind a few of them."""

    def loss(scores: Matrix) -> tuple[float, Matrix, Matrix]:
        odds = np.exp(scores.clip(-30, 30))
        rivals = np.bincount(sentence, odds * (1 - truth))[sentence] + 1e-9
        losing = rivals / (slack * odds + rivals)
        blame = (1 - truth) * odds * np.bincount(sentence, weight * truth * losing / rivals)[sentence]
        value = (weight * truth) @ np.log1p(rivals / (slack * odds))
        return float(value), blame - weight * truth * losing, blame + weight * truth * losing * (1 - losing)

    return loss


def fit_sum(
    features: Features, loss: Loss, penalty: float, falling: Collection[str] = (), free: Collection[str] = ()
) -> Formula:
    """Weights are kept positive, or negative for `falling`: opposed weights on similar features carry over badly."""
    columns = np.column_stack(list(features.values())).astype(float)
    means, spreads = columns.mean(axis=0), np.where(columns.std(axis=0) > 1e-6, columns.std(axis=0), np.inf)
    columns = (columns - means) / spreads

    def objective(point: Matrix) -> tuple[float, Matrix]:
        value, slope, _ = loss(point[0] + columns @ point[1:])
        gradient = np.r_[slope.sum(), slope @ columns + penalty * point[1:]]
        return value + penalty / 2 * float(point[1:] @ point[1:]), gradient

    bounds = [(None, None) if name in free else (None, 0) if name in falling else (0, None) for name in features]
    start = np.zeros(len(features) + 1)
    point = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=[(None, None), *bounds]).x
    weights = point[1:] / spreads
    named = {name: round(weight, 3) for name, weight in zip(features, weights.tolist(), strict=True)}
    return Formula(round(float(point[0] - means @ weights), 3), {name: each for name, each in named.items() if each})


def add_rules(formula: Formula, features: Features, loss: Loss, count: int) -> Formula:
    levels = np.linspace(0, 1, THRESHOLDS + 2)[1:-1]
    scores = formula(features)
    # Thresholds lie where the loss is undecided, not among the many pairs that have nothing in common.
    doubt = loss(scores)[2]
    cuts = {
        name: np.quantile(values, levels, weights=doubt, method="inverted_cdf").astype(float).round(2) + 0.001
        for name, values in features.items()
    }
    bins = {name: np.searchsorted(cuts[name], values) for name, values in features.items()}
    random = np.random.default_rng(0)
    rules: list[Rule] = []
    for _ in range(count):
        _, slope, curve = loss(scores)
        answers, tests = np.zeros(len(scores), int), dict[str, float]()
        for _ in range(TESTS_IN_A_RULE):
            offered = random.choice([name for name in features if name not in tests], len(features) // 4, replace=False)
            (_, at), name = max((_best_cut(answers, bins[name], slope, curve), str(name)) for name in offered)
            tests[name] = round(float(cuts[name][at]), 3)
            answers = 2 * answers + (bins[name] > at)
        slopes, curves = (np.bincount(answers, each, 2**TESTS_IN_A_RULE) for each in (slope, curve))
        amounts = (-STEP * slopes / (curves + RULE_PENALTY)).round(2) + 0.0
        scores = scores + amounts[answers]
        rules.append((tests, amounts.tolist()))
    return Formula(formula.bias, formula.weights, rules)


def _best_cut(answers: np.ndarray, bins: np.ndarray, slope: Matrix, curve: Matrix) -> tuple[float, int]:
    """The gain of the best threshold to split every group of answers by, and its index."""
    cells, size = answers * (THRESHOLDS + 1) + bins, 2**TESTS_IN_A_RULE * (THRESHOLDS + 1)
    slopes, curves = (np.bincount(cells, each, size).reshape(-1, THRESHOLDS + 1).cumsum(1) for each in (slope, curve))
    below = slopes**2 / (curves + RULE_PENALTY)
    above = (slopes[:, -1:] - slopes) ** 2 / (curves[:, -1:] - curves + RULE_PENALTY)
    gains = (below + above).sum(axis=0)[:-1]
    return float(gains.max()), int(gains.argmax())
