"""The likeliest SCUs for each sentence of a peer, or for a selection."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from annotator.matching import memory
from annotator.matching.features import Features, Wordings
from annotator.matching.memory import Lesson, Memory
from annotator.matching.records import JudgedPeer, Span, Suggestion, Unit
from annotator.matching.reuse import home_of
from annotator.matching.spans import Sentence
from annotator.matching.terms import terms
from annotator.matching.vocabulary import Matrix
from annotator.matching.weights import Weights, probability, shipped_weights
from corpus.text.sentences import sentence_spans

SHOWN = 5


class Matcher:
    """For one pyramid with at least one SCU. The texts of its topic's `peers` show which words are commonplace."""

    def __init__(
        self, units: Sequence[Unit], models: Sequence[str], peers: Sequence[str] = (), weights: Weights | None = None
    ) -> None:
        self.units = units
        self.weights = weights or shipped_weights()
        self._wordings = Wordings(units, models)
        self._usual = self._wordings.usual_words(peers)
        self._columns = {unit.number: column for column, unit in enumerate(units)}
        # Each newly finished peer then costs only its own lesson.
        self._lesson = lru_cache(maxsize=512)(self._learn)

    def remember(self, judged: Sequence[JudgedPeer]) -> Memory:
        return Memory([self._lesson(peer) for peer in judged if peer.text], len(self.units))

    def suggest(self, text: str, spans: Sequence[Span], known: Memory, count: int) -> list[list[Suggestion]]:
        """For each span of the text, its `count` likeliest SCUs, best first."""
        suggestions = []
        for span, ranked in zip(spans, self.rank([text[start:end] for start, end in spans], known, count), strict=True):
            sentence = Sentence(text, span, self._wordings.words, self._wordings.importance)
            suggestions.append([Suggestion(scu, chance, *sentence.mark(self._columns[scu])) for scu, chance in ranked])
        return suggestions

    def rank(self, sentences: Sequence[str], known: Memory, count: int) -> list[list[tuple[int, float]]]:
        """For each sentence, the numbers and probabilities of its `count` likeliest SCUs."""
        if not sentences:
            return []
        chances = probability(self.weights.suggestion(self.evidence(sentences) | known.recall(sentences)))
        orders = np.argsort(-chances, axis=1, kind="stable")[:, :count].tolist()
        pairs = zip(chances.tolist(), orders, strict=True)
        return [[(self.units[column].number, row[column]) for column in order] for row, order in pairs]

    def features(self, sentences: Sequence[str]) -> Features:
        """What the `ranking` formula reads."""
        features = self._wordings.compare(sentences) | self._wordings.compare_with_usual(sentences, self._usual)
        blend = features["cosine"] + features["related_best"] + features["letters"] + features["contrast"]
        lead = (blend - blend.mean(axis=1, keepdims=True)) / (blend.std(axis=1, keepdims=True) + 0.05)
        return features | {"lead": lead, "behind_best": blend.max(axis=1, keepdims=True) - blend}

    def evidence(self, sentences: Sequence[str]) -> Features:
        """The ranking, and what tells whether a sentence has any SCU at all."""
        features = self.features(sentences)
        ranking = self.weights.ranking(features)
        tops = {"top_ranking": ranking, "top_overlap": features["related_best"], "length": features["length"]}
        highest = {name: np.broadcast_to(each.max(axis=1)[:, None], ranking.shape) for name, each in tops.items()}
        return {"ranking": ranking, **highest}

    def _learn(self, peer: JudgedPeer) -> Lesson:
        spans = sentence_spans(peer.text)
        sentences = [peer.text[start:end] for start, end in spans]
        evidence = self.evidence(sentences)
        expected = first_guess(self.weights, evidence)
        matched = np.zeros_like(expected)
        quotations = []
        for decision in peer.decisions:
            if decision.scu not in self._columns:
                continue
            column = self._columns[decision.scu]
            if decision.parts:
                matched[home_of(decision, spans), column] = 1
                quoted = " ".join(peer.text[start:end] for start, end in decision.parts)
                quotations.append((column, terms(quoted).content))
            else:
                matched[evidence["ranking"][:, column].argmax(), column] = 1
        return Lesson([terms(sentence).content for sentence in sentences], matched, expected, quotations)


def first_guess(weights: Weights, evidence: Features) -> Matrix:
    """The probabilities with no peer finished."""
    return probability(weights.suggestion(evidence | dict.fromkeys(memory.FEATURES, np.zeros(1))))
