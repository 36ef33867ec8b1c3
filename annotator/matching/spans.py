"""Which words of a sentence match an SCU, and which run of clauses is worth marking for it."""

import numpy as np

from annotator.matching.clauses import clause_spans
from annotator.matching.records import Span
from annotator.matching.terms import content_words
from annotator.matching.vocabulary import RELATED_CREDIT, Matrix, Vocabulary

# A clause is worth adding if each of its words brings, on average, this share of the sentence's evidence.
WORD_COST = 0.02


class Sentence:
    """A sentence, ready to be marked for any SCU. `importance` is a matrix of SCUs × the vocabulary's words."""

    def __init__(self, text: str, span: Span, vocabulary: Vocabulary, importance: Matrix) -> None:
        self._clauses = clause_spans(text, span)
        found = [(at, *word) for at, clause in enumerate(self._clauses) for word in content_words(text, clause)]
        self._places = [place for _, _, place in found]
        self._clause_of = [at for at, _, _ in found]
        self._stems = [stem for _, stem, _ in found]
        self._sizes = [len(text[start:end].split()) for start, end in self._clauses]
        self._exact = importance @ vocabulary.matrix([[stem] for stem in self._stems]).T
        self._evidence = self._exact.copy()
        for at, stem in enumerate(self._stems):
            if near := vocabulary.near(stem):
                related = RELATED_CREDIT * importance[:, near].max(axis=1)
                self._evidence[:, at] = np.maximum(self._exact[:, at], related)

    def mark(self, scu: int) -> tuple[Span, tuple[Span, ...]]:
        """The span for the SCU in this row of `importance`, and the words in the span that match."""
        evidence = self._evidence[scu].tolist()
        by_clause = [0.0] * len(self._clauses)
        for clause, stem, amount in zip(self._clause_of, self._stems, evidence, strict=True):
            if amount:
                by_clause[clause] += amount / self._stems.count(stem)
        first, last = 0, len(self._clauses) - 1
        if total := sum(by_clause):
            gains = [amount / total - WORD_COST * size for amount, size in zip(by_clause, self._sizes, strict=True)]
            first, last = best_run(gains)
        matched = zip(self._places, self._clause_of, evidence, strict=True)
        words = tuple(place for place, clause, amount in matched if amount and first <= clause <= last)
        return (self._clauses[first][0], self._clauses[last][1]), words


def best_run(gains: list[float]) -> tuple[int, int]:
    """The first and last index of the run with the largest sum."""
    best, best_sum, first, running = (0, 0), gains[0], 0, 0.0
    for index, gain in enumerate(gains):
        if running <= 0:
            first, running = index, 0.0
        running += gain
        if running > best_sum:
            best, best_sum = (first, index), running
    return best
