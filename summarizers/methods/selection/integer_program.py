"""Budgeted maximum coverage as an integer program (Gillick and Favre, 2009)."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import combinations

import numpy as np

from summarizers.methods.material import overlap
from summarizers.methods.sentence import Sentence, introduction_cost

MOST_NODES = 200  # A limit on nodes, unlike one on time, gives the same answer on every run.
GAP = 0.01
TOO_SIMILAR = 0.33  # Two reports of one event can share few bigrams, but many words.


def best_cover(
    covers: Mapping[Sentence, Collection[Hashable]], weights: Mapping, words: int, cost: Callable[[Sentence], float]
) -> list[Sentence]:
    """The sentences, within `words`, whose distinct concepts weigh most, less a cost for each sentence."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array

    sentences = list(covers)
    gains = [-cost(sentence) for sentence in sentences]
    rows: list[tuple[dict[int, float], float]] = []  # Each is Σ coefficient × variable ≤ bound.

    def variable(gain: float) -> int:
        gains.append(gain)
        return len(gains) - 1

    for holders, weight in _weight_by_holders(covers, weights).items():
        if len({sentences[index].place for index in holders}) == 1:
            # At most one version of a sentence is taken, so what only they have needs no variable.
            for index in holders:
                gains[index] += weight
        else:
            rows.append(({variable(weight): 1} | dict.fromkeys(holders, -1), 0))
    versions = defaultdict(list)
    for index, sentence in enumerate(sentences):
        versions[sentence.place].append(index)
    rows += [(dict.fromkeys(group, 1), 1) for group in _exclusive(sentences, list(versions.values()))]
    length: dict[int, float] = {index: sentence.length for index, sentence in enumerate(sentences)}
    for person in sorted({person for sentence in sentences for person in sentence.people}):
        introduced = variable(0)
        length[introduced] = introduction_cost(person)
        for group in versions.values():
            if naming := [index for index in group if person in sentences[index].people]:
                rows.append((dict.fromkeys(naming, 1) | {introduced: -1}, 0))
    rows.append((length, words))

    cells = [(value, row, column) for row, (terms, _) in enumerate(rows) for column, value in terms.items()]
    values, *where = zip(*cells, strict=True)
    result = milp(
        -np.array(gains),
        constraints=LinearConstraint(coo_array((values, where), (len(rows), len(gains))), ub=[row[1] for row in rows]),
        integrality=np.arange(len(gains)) < len(sentences),
        bounds=Bounds(0, 1),
        options={"node_limit": MOST_NODES, "mip_rel_gap": GAP},
    )
    return [] if result.x is None else [one for one, taken in zip(sentences, result.x, strict=False) if taken > 0.5]


def _weight_by_holders(
    covers: Mapping[Sentence, Collection[Hashable]], weights: Mapping
) -> dict[tuple[int, ...], float]:
    """Concepts that are in exactly the same sentences act as one."""
    holders = defaultdict(list)
    for index, concepts in enumerate(covers.values()):
        for concept in concepts:
            holders[concept].append(index)
    merged: dict[tuple[int, ...], float] = defaultdict(float)
    for concept, indices in holders.items():
        merged[tuple(indices)] += weights.get(concept, 0)
    return merged


def _exclusive(sentences: Sequence[Sentence], versions: list[list[int]]) -> list[list[int]]:
    """Groups of which at most one is taken: the versions of a sentence, and of two that say nearly the same."""
    return versions + [
        one + other
        for one, other in combinations(versions, 2)
        if overlap(sentences[one[0]], sentences[other[0]]) >= TOO_SIMILAR
    ]
