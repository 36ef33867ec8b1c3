"""What the finished annotations of a pyramid say about a new sentence."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.matching.features import Features
from annotator.matching.terms import terms
from annotator.matching.vocabulary import Matrix

FEATURES = ("like_matched", "same_as_matched", "same_as_unmatched", "vote", "quoted", "quoted_fully", "popularity")


@dataclass(frozen=True)
class Lesson:
    """One finished peer. The matrices are sentences × SCUs, and each quotation is an SCU's column with its words."""

    sentences: list[frozenset[str]]
    matched: Matrix
    expected: Matrix
    quotations: list[tuple[int, frozenset[str]]]


class Memory:
    def __init__(self, lessons: Sequence[Lesson], scus: int) -> None:
        self._scus = scus
        # Extracts repeat sentences. Each counts once, with the share of its annotations that matched each SCU.
        copies = defaultdict(list)
        for lesson in lessons:
            for words, matched, expected in zip(lesson.sentences, lesson.matched, lesson.expected, strict=True):
                copies[words].append((matched, expected))
        means = np.array([np.mean(rows, axis=0) if len(rows) > 1 else rows[0] for rows in copies.values()])
        self._matched, self._expected = means.reshape(len(copies), 2, scus).transpose(1, 0, 2)
        self._sentences = _postings(list(copies))
        self._rarity = {word: math.log((len(copies) + 2) / len(rows)) for word, rows in self._sentences.items()}
        self._unseen = math.log(len(copies) + 2)
        self._sizes = np.array([self._size(words) for words in copies])

        quotations = list({quotation: None for lesson in lessons for quotation in lesson.quotations})
        self._quotations = _postings([words for _, words in quotations])
        self._quoted_scus = np.array([scu for scu, _ in quotations], int)
        self._quoted_sizes = np.array([self._size(words) for _, words in quotations])

    def recall(self, sentences: Sequence[str]) -> Features:
        """Each feature as a matrix of sentences × SCUs. All are 0 while nothing is finished."""
        rows = np.zeros((len(sentences), len(FEATURES), self._scus))
        if len(self._sizes):
            popularity = np.log((self._matched.sum(axis=0) + 1) / (self._expected.sum(axis=0) + 1))
            for row, sentence in zip(rows, sentences, strict=True):
                row[:] = (
                    *self._neighbours(terms(sentence).content),
                    *self._quoted(terms(sentence).content),
                    popularity,
                )
        return {name: rows[:, index] for index, name in enumerate(FEATURES)}

    def _neighbours(self, words: frozenset[str]) -> tuple[Matrix, ...]:
        likeness = self._shared(words, self._sentences, len(self._sizes)) / np.sqrt(self._sizes * self._size(words))
        like_matched = (likeness[:, None] * self._matched).max(axis=0)
        like_unmatched = (likeness[:, None] * (1 - self._matched)).max(axis=0)
        voice = likeness**3
        vote = voice @ (self._matched - self._expected) / (voice.sum() + 0.05)
        return like_matched, like_matched**3, like_unmatched**3, vote

    def _quoted(self, words: frozenset[str]) -> tuple[Matrix, Matrix]:
        """The largest share that the sentence has of any text marked for each SCU."""
        covered = self._shared(words, self._quotations, len(self._quoted_sizes)) / self._quoted_sizes
        best = np.zeros(self._scus)
        np.maximum.at(best, self._quoted_scus, covered)
        return best, best**3

    def _shared(self, words: frozenset[str], postings: dict[str, np.ndarray], count: int) -> Matrix:
        shared = np.zeros(count)
        for word in sorted(words & postings.keys()):
            shared[postings[word]] += self._rarity.get(word, self._unseen)
        return shared

    def _size(self, words: frozenset[str]) -> float:
        return math.fsum(self._rarity.get(word, self._unseen) for word in words) or 1.0


def _postings(texts: list[frozenset[str]]) -> dict[str, np.ndarray]:
    """For each word, the indexes of the texts that have it."""
    postings = defaultdict(list)
    for index, words in enumerate(texts):
        for word in words:
            postings[word].append(index)
    return {word: np.array(indexes) for word, indexes in postings.items()}
