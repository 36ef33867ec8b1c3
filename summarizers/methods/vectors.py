"""Sentences as sparse tf-idf vectors. Memory grows with the words, never with the pairs of sentences."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Vectors:
    """One row of unit length for each list of stems, so that a product of rows is their cosine."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self._size = len(rows)
        self._column_of: dict[str, int] = {}
        cells = [
            (row, self._column_of.setdefault(stem, len(self._column_of)), count)
            for row, stems in enumerate(rows)
            for stem, count in Counter(stems).items()
        ]
        self._rows, self._columns, counts = np.array(cells, dtype=np.intp).reshape(-1, 3).T
        self._idf = np.log1p(self._size / np.bincount(self._columns))
        values: Floats = self._idf[self._columns] * counts
        self._values = values / np.sqrt(self._sum_by_row(values**2))[self._rows]

    def cosines(self, stems: Sequence[str]) -> Floats:
        """Each row's cosine with another text. Words that no row has count as the rarest."""
        vector, squares = np.zeros(len(self._column_of)), 0.0
        for stem, count in Counter(stems).items():
            column = self._column_of.get(stem)
            value = count * (np.log1p(self._size) if column is None else self._idf[column])
            squares += value**2
            if column is not None:
                vector[column] = value
        return self._sum_by_row(self._values * vector[self._columns]) / (np.sqrt(squares) or 1)

    def spread(self, weights: Floats) -> Floats:
        """The matrix of cosines between different rows, times `weights`, without making the matrix."""
        by_column = np.bincount(self._columns, self._values * weights[self._rows], len(self._column_of))
        return self._sum_by_row(self._values * (by_column[self._columns] - self._values * weights[self._rows]))

    def _sum_by_row(self, values: Floats) -> Floats:
        return np.bincount(self._rows, values, self._size).astype(float)
