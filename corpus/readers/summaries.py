"""Summaries in files that NIST has named."""

import re

from corpus.readers.nist_names import summary_name, topic_name
from corpus.readers.records import SummaryRecord
from corpus.readers.sources import Source

_BASIC_ELEMENT = re.compile(r"[^|]*\|.*\|\S*")


def read_summary(source: Source, text: str) -> SummaryRecord | None:
    name = summary_name(source.file_name.removesuffix(".txt"))
    if name is None or name.annotator:
        return None
    kind = "model" if len(name.system) == 1 and name.system.isalpha() else "peer"
    topic = str(topic_name(name.topic) or name.topic)
    return SummaryRecord(source.name, topic, name.system, text.strip(), kind, name.word_limit, name.selector)


def is_basic_elements(text: str) -> bool:
    """ROUGE's BE input has the summaries' file names, and a `head|modifier|relation` on each line."""
    lines = [line.strip() for line in text.split("\n", 50)[:50] if line.strip()]
    return 2 * sum(bool(_BASIC_ELEMENT.fullmatch(line[:500])) for line in lines) > len(lines)
