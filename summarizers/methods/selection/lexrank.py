"""Continuous LexRank (Erkan and Radev, 2004): a random walk over sentences, along edges weighted by cosine."""

import numpy as np

from summarizers.methods.material import Material, Selection
from summarizers.methods.vectors import Floats, Vectors

JUMP = 0.15
STEPS = 60  # The error shrinks by at least 1 - JUMP a step.


def select(material: Material) -> Selection:
    relevance = material.vectors.cosines(material.query)
    targets = relevance if relevance.any() else np.ones(len(relevance))
    ranks = centrality(material.vectors, targets / targets.sum())
    return Selection(material.fill(material.best_first(ranks * material.novelty)))


def centrality(vectors: Vectors, jump_to: Floats) -> Floats:
    """The share of its time that the walk spends at each sentence."""
    degrees = vectors.spread(np.ones(len(jump_to)))
    per_edge = np.divide(1, degrees, out=np.zeros(len(degrees)), where=degrees > 0)
    ranks = jump_to
    for _ in range(STEPS):
        walked = (1 - JUMP) * vectors.spread(ranks * per_edge)
        ranks = walked + (1 - walked.sum()) * jump_to
    return ranks
