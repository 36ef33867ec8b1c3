"""DUC's topic files, in SGML, and TAC's, in XML."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corpus.errors import InputError
from corpus.readers import sgml
from corpus.readers.nist_names import topic_name
from corpus.readers.records import TopicRecord
from corpus.readers.sources import Source

_TOPIC = re.compile(r"<topic>\s*<(?:num|title)>|<topic\s[^<>]{0,200}\bid\s*=", re.IGNORECASE)
_SET = re.compile(r"<(?:docs-|docset)([A-Z])\b", re.IGNORECASE)


def is_topic_file(source: Source, text: str) -> bool:
    return text.lstrip().startswith("<") and _TOPIC.search(text[:20_000]) is not None


def read_topics(source: Source, text: str) -> Iterator[TopicRecord]:
    file = source.name
    for index, (opening, body) in enumerate(sgml.elements(sgml.without_comments(text), "topic", file), 1):
        identifier = sgml.attribute(opening, "id") or sgml.field(body, "num")
        if not identifier:
            raise InputError(f"{file}: topic {index} has no <num> and no id. Give it one, such as D0701A.")
        place = f"{file}, topic {identifier}"
        nist = topic_name(identifier)
        topic = TopicRecord(
            place,
            str(nist or identifier),
            title=sgml.field(body, "title"),
            narrative=sgml.field(body, "narr|narrative"),
            selector=nist.selector if nist else "",
        )
        listed = list(sgml.elements(body, "docs|docs-[A-Z]|docset[A-Z]?", place))
        if not listed:
            yield topic
        for tag, content in listed:
            documents = tuple(sgml.attribute(doc, "id") for doc in re.findall(r"(?i)<doc\s[^<>]*>", content))
            one = replace(topic, documents=documents or tuple(sgml.plain(content).split()))
            if found := _SET.match(tag):
                one = replace(one, topic=f"{topic.topic}-{found[1].upper()}", group=topic.topic, set=found[1].upper())
            yield one
