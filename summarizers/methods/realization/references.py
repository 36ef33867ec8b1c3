"""Introduces each person once, by title and full name, and then uses the surname."""

from collections.abc import Sequence
from os.path import commonprefix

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
    kept = len(" ".join(commonprefix([written.split()[::-1], name.split()[::-1]])))
    return [Edit(mention.start, mention.end - kept, name[: len(name) - kept])]
