"""The orders in which selected sentences can be put."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from summarizers.methods.material import overlap
from summarizers.methods.sentence import Sentence

_NAME = re.compile(r"(?<= )[A-Z][\w-]+")
SHARED_NAME = 0.1  # What a shared name adds to the cosine of two sentences.


def chronological(sentences: Sequence[Sentence]) -> list[Sentence]:
    return sorted(sentences, key=lambda sentence: sentence.place)


def cohesive(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Open with what best introduces the rest, and follow each sentence with its closest. Ties go to the earliest."""
    waiting = chronological(sentences)
    ordered: list[Sentence] = []
    while waiting:
        # Sentences of one document stay in their writer's order.
        ready = [one for one in waiting if one is next(other for other in waiting if other.document == one.document)]
        if ordered:
            following = max(ready, key=lambda one: round(_cohesion(ordered[-1], one), 1))
        else:
            following = max(ready, key=lambda one: (one.position == 0, _cohesion_with_rest(one, waiting)))
        ordered.append(following)
        waiting.remove(following)
    return ordered


def _cohesion(one: Sentence, other: Sentence) -> float:
    names = {name for name in _NAME.findall(f"{one.text} {other.text}") if name in one.text and name in other.text}
    return overlap(one, other) + SHARED_NAME * len(names)


def _cohesion_with_rest(sentence: Sentence, sentences: Sequence[Sentence]) -> float:
    return round(sum(_cohesion(sentence, other) for other in sentences if other is not sentence) / len(sentences), 1)


class Order(NamedTuple):
    title: str
    arrange: Callable[[Sequence[Sentence]], list[Sentence]]


ORDERS = {
    "selected": Order("As selected", list),
    "chronological": Order("Chronological", chronological),
    "cohesion": Order("For cohesion", cohesive),
}
