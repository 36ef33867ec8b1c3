"""ROUGE-L and W: the union of each model sentence's longest common subsequences with the peer's sentences."""

from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.rouge.alignment import Alignment, Side
from scoring.metrics.rouge.arrays import Flags, Floats, Ints, bounds_of, look_up, owners, ranges
from scoring.metrics.rouge.texts import Comparison, Counts, Pairs, Texts, TooLong

# In tokens of paired sentences. It bounds memory; a larger batch fills the tables better.
_BATCH = 4_000_000
_MOST_SENTENCE_PAIRS = 1_000_000
_kept: "WeakKeyDictionary[Comparison, _Batch]" = WeakKeyDictionary()


def count_lcs(comparison: Comparison, weight: float | None) -> Counts:
    """ROUGE-L, or with a `weight`, ROUGE-W."""
    texts = comparison.aligned_texts
    comparison.refuse_long_texts(texts, "ROUGE-W" if weight else "ROUGE-L")
    peers, models = comparison.pairs
    run_values: NDArray[Any] = np.arange(texts.sentence_lengths.max(initial=0) + 1, dtype=np.int16)
    if weight:
        run_values = power(run_values, weight)

    hits = []
    for batch in _batches(comparison):
        pairs, union = batch.pairs, batch.union(run_values)
        positions = _unused(comparison, pairs, np.flatnonzero(union))
        worth = None
        if weight:
            positions, runs = _runs(texts.sentence_lengths[texts.sentences_of(pairs.models)], union, positions)
            worth = run_values[runs]
        hits.append(np.bincount(owners(texts.lengths[pairs.models])[positions], worth, len(pairs.models)))

    sentence_sizes = run_values[texts.sentence_lengths]
    model_sizes = np.bincount(owners(texts.sentence_counts), sentence_sizes, len(texts.lengths))[models]
    peer_sizes = comparison.texts.lengths[peers]
    return Counts(model_sizes.astype(float), power(peer_sizes, weight or 1), np.concatenate(hits).astype(float))


def power(values: NDArray[Any], exponent: float) -> Floats:
    """By the C library, as in Perl: numpy's own power can differ in the last bit."""
    if exponent == 1:
        return values.astype(float)
    return np.array([value**exponent for value in values.tolist()], float)


class _Batch:
    """Every sentence of some models, paired with every sentence of their peers."""

    def __init__(self, texts: Texts, pairs: Pairs) -> None:
        self.pairs = pairs
        model_sentences = texts.sentences_of(pairs.models)
        peers = np.repeat(pairs.peers, texts.sentence_counts[pairs.models])
        rows = owners(texts.sentence_counts[peers])
        bounds = bounds_of(texts.sentence_lengths[model_sentences])
        self._size, self._places = bounds[-1], bounds[rows]
        self._alignment = Alignment(_side(texts, model_sentences[rows]), _side(texts, texts.sentences_of(peers)))

    def union(self, run_values: NDArray[Any]) -> Flags:
        """For the tokens of each pair's model, end to end: whether it is in a subsequence shared with the peer."""
        union = np.zeros(self._size, bool)
        for sentence_pairs, positions in self._alignment.subsequences(run_values):
            union[self._places[sentence_pairs] + positions] = True
        return union


def _side(texts: Texts, sentences: Ints) -> Side:
    return Side(texts.tokens, texts.sentence_bounds[sentences], texts.sentence_lengths[sentences])


def _batches(comparison: Comparison) -> Iterable[_Batch]:
    """A job that fits in one batch keeps it, so that L and W share the work. A larger one holds a batch at a time."""
    texts, (peers, models) = comparison.aligned_texts, comparison.pairs
    costs = texts.sentence_counts[peers] * texts.lengths[models] + texts.sentence_counts[models] * texts.lengths[peers]
    sentence_pairs = texts.sentence_counts[peers] * texts.sentence_counts[models]
    if sentence_pairs.max() > _MOST_SENTENCE_PAIRS:
        raise TooLong(
            f"{comparison.name_of(peers[sentence_pairs.argmax()])} and a model make {sentence_pairs.max():,} pairs of "
            f"sentences, and ROUGE-L and W take at most {_MOST_SENTENCE_PAIRS:,}. Put one sentence on each line."
        )
    if costs.sum() > _BATCH:
        return (_Batch(texts, pairs) for pairs in comparison.pairs.in_batches(costs, _BATCH))
    if comparison not in _kept:
        _kept[comparison] = _Batch(texts, comparison.pairs)
    return [_kept[comparison]]


def _unused(comparison: Comparison, pairs: Pairs, positions: Ints) -> Ints:
    """The positions whose token has not been used up, in the peer or the model, by earlier positions."""
    texts, base = comparison.aligned_texts, comparison.vocabulary_size
    keys = (owners(texts.lengths[pairs.models]) * base + texts.tokens_of(pairs.models))[positions]
    order = np.argsort(keys, kind="stable")
    keys, uses = np.unique(keys, return_counts=True)
    pair, token = np.divmod(keys, base)

    involved = np.unique(np.concatenate(pairs))
    whole = comparison.texts
    bags = np.unique(
        np.repeat(involved * base, whole.lengths[involved]) + whole.tokens_of(involved), return_counts=True
    )
    supply = np.minimum(*(look_up(*bags, side[pair] * base + token) for side in pairs))
    return np.sort(positions[order[ranges(bounds_of(uses)[:-1], np.minimum(uses, supply))]])


def _runs(sentence_lengths: Ints, union: Flags, hits: Ints) -> tuple[Ints, Ints]:
    """The last position and the length of each run of hits. A refused position neither extends nor closes a run."""
    bounds = bounds_of(sentence_lengths)
    goes_on = np.append(union, False)
    goes_on[bounds] = False
    closing = np.flatnonzero(~goes_on[hits + 1])
    ends = hits[closing]
    first_in_sentence = np.searchsorted(hits, bounds)[owners(sentence_lengths)[ends]]
    after_last_run = np.append(0, closing + 1)[:-1]
    return ends, closing + 1 - np.maximum(first_in_sentence, after_last_run)
