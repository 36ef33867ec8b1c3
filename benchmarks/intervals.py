"""How often the dashboards' intervals hold the truth, and their tests find a difference that is not there.

It takes about three minutes.
"""

import numpy as np

from scoring.stats.correlation import Level, correlations
from scoring.stats.intervals import mean_intervals
from scoring.stats.resampling import Estimate, Floats
from scoring.stats.significance import ALPHA, all_pairs

EVALUATIONS = 1000
TRUE_MEAN = 2 / 7
TRUE_R: dict[Level, float] = {"system": 0.8, "summary": 0.7}


def skewed_scores(rng: np.random.Generator, systems: int, topics: int) -> Floats:
    """Like pyramid scores. Every system's true mean is TRUE_MEAN."""
    return rng.beta(2, 5, size=(systems, topics))


def two_metrics(rng: np.random.Generator, systems: int, topics: int) -> dict[str, Floats]:
    """Their Pearson correlations are TRUE_R."""
    quality, luck = rng.normal(size=(systems, 1)), rng.normal(size=(systems, topics))
    bias, noise = rng.normal(size=(systems, 1)), rng.normal(size=(systems, topics))
    return {"a": quality + luck, "b": 0.8 * quality + 0.6 * bias + 0.6 * luck + 0.8 * noise}


def coverage(estimates: list[Estimate], truth: float) -> float:
    return float(np.mean([e.low is not None and e.high is not None and e.low <= truth <= e.high for e in estimates]))


def main() -> None:
    rng = np.random.default_rng(0)
    print("systems  topics  mean   system r  summary r  any false difference")
    for systems, topics in ((6, 4), (8, 10), (24, 10), (24, 30), (55, 44)):
        shares = [coverage(mean_intervals(skewed_scores(rng, 10 * EVALUATIONS, topics)), TRUE_MEAN)]
        for level, truth in TRUE_R.items():
            worlds = (two_metrics(rng, systems, topics) for _ in range(EVALUATIONS))
            found = [correlations(world, [("a", "b")], level, "pearson")["a", "b"] for world in worlds]
            shares.append(coverage(found, truth))
        tests = (all_pairs(skewed_scores(rng, systems, topics)) for _ in range(EVALUATIONS // 2))
        shares.append(float(np.mean([(pairs.adjusted_p < ALPHA).any() for pairs in tests])))
        print(f"{systems:7} {topics:7}", *(f"{share:8.1%}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
