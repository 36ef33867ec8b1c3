"""Word vectors, which bring together what shares no stem. `python -m benchmarks.matching.vectors` writes the table."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from annotator.matching.vocabulary import Matrix, directions

WORD_VECTORS = Path(__file__).parent / "data" / "word_vectors.npz"


def vectors_of(stems: Iterable[str]) -> Matrix:
    """A row of length 1 for each stem, or of zeros if the table lacks it."""
    rows, table = _table()
    return table[[rows.get(stem, -1) for stem in stems]]


def gists(texts: Sequence[Collection[str]]) -> Matrix:
    """The mean direction of each text's stems."""
    return directions(np.array([vectors_of(sorted(stems)).sum(axis=0) for stems in texts]))


@cache
def _table() -> tuple[dict[str, int], Matrix]:
    with np.load(WORD_VECTORS) as file:
        stems, vectors = file["stems"].tolist(), directions(file["vectors"].astype(np.float32))
    return {stem: row for row, stem in enumerate(stems)}, np.pad(vectors, [(0, 1), (0, 0)])
