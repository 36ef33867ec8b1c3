"""ROUGE-N, S and SU: the overlap of two bags of n-grams or word pairs."""

from collections.abc import Callable

import numpy as np

from scoring.metrics.rouge.arrays import Ints, look_up, owners, ranges
from scoring.metrics.rouge.texts import Comparison, Counts, Pairs

# Batches of this many grams stay in the processor's cache.
_BATCH = 150_000

GramFinder = Callable[[Ints, Ints], tuple[Ints, Ints]]
"""From tokens, and how many follow each in its text, to the position and number of each gram."""


def count_ngrams(comparison: Comparison, n: int) -> Counts:
    base = comparison.vocabulary_size

    def find(tokens: Ints, following: Ints) -> tuple[Ints, Ints]:
        positions = np.flatnonzero(following >= n - 1)
        grams = tokens[positions]
        for step in range(1, min(n, len(tokens))):
            grams = _with_room(grams, base) * base + tokens[positions + step]
        return positions, grams

    return _count(comparison, np.maximum(comparison.texts.lengths - n + 1, 0), find)


def count_skip_pairs(comparison: Comparison, gap: int | None, unigrams: bool) -> Counts:
    """Ordered pairs with at most `gap` tokens between them. As in the script, SU has no unigram for the last token."""
    lengths = comparison.texts.lengths
    longest = int(lengths.max())
    reach = longest if gap is None else min(gap + 1, longest)
    if reach > 100:
        comparison.refuse_long_texts(comparison.texts, "ROUGE-S with so wide a gap")
    base = comparison.vocabulary_size + 1

    def find(tokens: Ints, following: Ints) -> tuple[Ints, Ints]:
        partners = np.minimum(following, reach)
        positions = owners(partners)
        grams = tokens[positions] * base + tokens[ranges(np.arange(1, len(tokens) + 1), partners)]
        if not unigrams:
            return positions, grams
        singles = np.flatnonzero(following)
        return np.concatenate([positions, singles]), np.concatenate([grams, tokens[singles] * base + base - 1])

    steps = np.clip(lengths - 1, 0, reach)
    sizes = steps * lengths - steps * (steps + 1) // 2 + unigrams * np.maximum(lengths - 1, 0)
    return _count(comparison, sizes, find)


def _with_room(numbers: Ints, factor: int) -> Ints:
    """Numbers that are equal where these are, and small enough to be multiplied by `factor`."""
    if (int(numbers.max(initial=0)) + 1) * factor < 1 << 63:
        return numbers
    return np.unique(numbers, return_inverse=True)[1]


def _count(comparison: Comparison, sizes: Ints, find: GramFinder) -> Counts:
    peers, models = pairs = comparison.pairs
    hits = [_hits(comparison, batch, find) for batch in pairs.in_batches(sizes[peers] + sizes[models], _BATCH)]
    return Counts(sizes[models].astype(float), sizes[peers].astype(float), np.concatenate(hits).astype(float))


def _hits(comparison: Comparison, pairs: Pairs, find: GramFinder) -> Ints:
    texts, places = np.unique(np.concatenate(pairs), return_inverse=True)
    peers, models = places.reshape(2, -1)
    lengths = comparison.texts.lengths[texts]
    following = -ranges(1 - lengths, lengths)
    positions, grams = find(comparison.texts.tokens_of(texts), following)

    # One sorted list holds the bag of every text: each key is a text and a gram.
    grams = _with_room(grams, len(texts) + 1)
    base = int(grams.max(initial=0)) + 1
    keys, counts = np.unique(owners(lengths)[positions] * base + grams, return_counts=True)
    bags = np.searchsorted(keys, np.arange(len(texts) + 1) * base)

    bag_sizes = np.diff(bags)[models]
    entries = ranges(bags[models], bag_sizes)
    in_peer = look_up(keys, counts, keys[entries] + np.repeat((peers - models) * base, bag_sizes))
    return np.bincount(owners(bag_sizes), np.minimum(in_peer, counts[entries]), len(peers))
