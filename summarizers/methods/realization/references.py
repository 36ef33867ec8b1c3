"""Introduces each person once, by title and full name, and then uses the surname."""

from collections.abc import Sequence
from itertools import takewhile

from summarizers.methods.sentence import Edit, Mention, Person, Sentence


def with_references(sentences: Sequence[Sentence]) -> list[Sentence]:
    introduced: set[Person] = set()
    rewritten = []
    for sentence in sentences:
        edits = []
        for mention in sentence.mentions:
            person = mention.person
            edits += _renaming(sentence, mention, person.surname if person in introduced else person.introduction)
            introduced.add(person)
        rewritten.append(sentence.edited(edits))
    return rewritten


def _renaming(sentence: Sentence, mention: Mention, name: str) -> list[Edit]:
    """The smallest edit that gives `name`: the words that both forms end in stay as they are."""
    if mention.start == 0:
        name = name[0].upper() + name[1:]
    written = sentence.source[mention.start : mention.end]
    if written == name:
        return []
    from_the_end = zip(reversed(written.split()), reversed(name.split()), strict=False)
    kept = len(" ".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], from_the_end)))
    return [Edit(mention.start, mention.end - kept, name[: len(name) - kept])]
