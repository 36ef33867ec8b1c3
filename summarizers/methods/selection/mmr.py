"""Maximal marginal relevance (Carbonell and Goldstein, 1998)."""

import numpy as np

from summarizers.methods.material import Material, Selection, repeats
from summarizers.methods.sentence import Sentence
from summarizers.methods.vectors import Floats

RELEVANCE_SHARE = 0.7  # The paper's λ.


def select(material: Material) -> Selection:
    relevance = _relevance(material)
    # What the earlier sets said counts as already chosen.
    similarity = 1 - material.novelty
    chosen: list[Sentence] = []
    while True:
        ranked = material.best_first(RELEVANCE_SHARE * relevance - (1 - RELEVANCE_SHARE) * similarity)
        fitting = (one for one in map(material.written, ranked) if material.fits([*chosen, one]))
        best = next((one for one in fitting if not repeats(one, chosen)), None)
        if best is None:
            return Selection(chosen)
        chosen.append(best)
        similarity = np.maximum(similarity, material.vectors.cosines(best.stems))


def _relevance(material: Material) -> Floats:
    """The cosine with the query or, where no sentence has a word of it, with the documents as a whole."""
    relevance = material.vectors.cosines(material.query)
    if relevance.any():
        return relevance
    return material.vectors.cosines([stem for sentence in material.sentences for stem in sentence.stems])
