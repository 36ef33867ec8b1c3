"""Finds the people in a topic's documents, and where they are mentioned. In doubt, a name is left alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corpus.text.stop_words import STOP_WORDS
from summarizers.methods.cleaning import has_open_quote
from summarizers.methods.sentence import Mention, Person, Sentence

_COURTESIES = {"Mr.", "Mrs.", "Ms."}
_OFFICES = """Adm. Ambassador Archbishop Attorney Bishop CEO Capt. Cardinal Chairman Chairwoman Chancellor Chief Coach
Col. Commissioner Director Dr. Executive Gen. General Gov. Governor Judge Justice Leader Lt. Maj. Mayor Minister Officer
Premier President Prof. Professor Prosecutor Rep. Representative Rev. Secretary Sen. Senator Sgt. Sheriff Speaker
Spokesman Spokeswoman Secretary-General"""
_TITLES = _COURTESIES | set(_OFFICES.split())
_NO_FIRST_NAMES = {"former", "king", "queen", "prince", "princess", "pope", "lord", "lady", "sir", "st", "hurricane"}
_WORD = (
    r"(?:(?:[A-Z]\.)+|(?:Adm|Capt|Col|Dr|Gen|Gov|Lt|Maj|Mrs?|Ms|Prof|Rep|Rev|Sen|Sgt|Jr|Sr)\.|(?:O['’])?[A-Z][\w-]*)"
)
_CAPITALIZED_RUN = re.compile(
    rf"(?<![\w'’-])(?:former )?{_WORD}(?:(?:(?<=Secretary)|(?<=Minister)) of {_WORD}| {_WORD})*"
)
_AFTER_A_PERSON = re.compile(
    r""",\ (?:who\b|\d\d,|(?:an?|the)\ (?:[\w-]+\ ){0,3}
    (?:\w+(?:man|ist|ian)|professor|lawyer|attorney|director|president|leader|chief|mother|father|student|founder)\b)""",
    re.VERBOSE,
)
# "the Bush administration", "a Clinton aide", "bin Laden"
_BEFORE_A_MODIFIER = re.compile(r"\b(?:the|an?|and the|his|her|its|bin|van|von|de|al|named|called) $", re.IGNORECASE)
_MAIN_BEARER = 0.8  # The share of a surname's full mentions that one first name needs.


class _Name(NamedTuple):
    start: int
    end: int
    title: str
    names: tuple[str, ...]  # The surname is last.


def with_mentions(sentences: Sequence[Sentence]) -> list[Sentence]:
    found = [(sentence, list(_names(sentence))) for sentence in sentences]
    people = _people(found)
    # In a document that names a namesake, the surname alone could mean either.
    ambiguous = {
        (sentence.document, name.names[-1])
        for sentence, names in found
        for name in names
        if name.names[-1] in people and name.names[0] not in people[name.names[-1]].introduction.split()
    }
    marked = []
    for sentence, names in found:
        mentions = tuple(
            Mention(name.start, name.end, people[name.names[-1]])
            for name in names
            if name.names[-1] in people
            and (sentence.document, name.names[-1]) not in ambiguous
            and _can_be_rewritten(sentence, name)
        )
        marked.append(replace(sentence, mentions=mentions) if mentions else sentence)
    return marked


def _names(sentence: Sentence) -> Iterator[_Name]:
    """Runs of capitalized words, split into a title and up to three names."""
    after_dateline = len(sentence.source) - len(sentence.text)
    for run in _CAPITALIZED_RUN.finditer(sentence.source, after_dateline):
        words = run[0].split()
        while words and words[0].lower() in STOP_WORDS - {"former"} and not words[0].isupper():
            del words[0]
        start = run.end() - len(" ".join(words))
        split = max((index + 1 for index, word in enumerate(words) if word in _TITLES), default=0)
        if words[split : split + 1] == ["of"]:
            split += 2
        title, names = " ".join(words[:split]), tuple(words[split:])
        if 1 <= len(names) <= 3 and not names[-1].isupper() and names[0].lower() not in _NO_FIRST_NAMES:
            yield _Name(start, run.end(), title.replace("Former", "former"), names)


def _people(found: Sequence[tuple[Sentence, list[_Name]]]) -> dict[str, Person]:
    """The people whom the documents call both by full name and by surname, and show to be people."""
    full_names = defaultdict(list)
    alone, personal = set(), set()
    for sentence, names in found:
        for name in names:
            surname = name.names[-1]
            if len(name.names) == 1:
                alone.add(surname)
                continue
            full_names[surname].append(name)
            if name.title or _AFTER_A_PERSON.match(sentence.source, name.end):
                personal.add((name.names[0], surname))
    people = {}
    for surname, names in full_names.items():
        first_name, count = Counter(name.names[0] for name in names).most_common(1)[0]
        if surname in alone and (first_name, surname) in personal and count >= _MAIN_BEARER * len(names):
            people[surname] = Person(surname, _introduction([name for name in names if name.names[0] == first_name]))
    return people


def _introduction(names: Sequence[_Name]) -> str:
    titles = Counter(name.title for name in names if name.title and name.title not in _COURTESIES)
    full_name = Counter(name.names for name in names).most_common(1)[0][0]
    return " ".join([*(title for title, _ in titles.most_common(1)), *full_name])


def _can_be_rewritten(sentence: Sentence, name: _Name) -> bool:
    """Quotations stay word for word, and a name that describes another noun stays short."""
    before = sentence.source[: name.start]
    described = _BEFORE_A_MODIFIER.search(before[-12:]) or before.endswith(("'s ", "’s ")) or name.title == "Mrs."
    return sentence.quoted == has_open_quote(before) and not described
