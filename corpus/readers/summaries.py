"""Summaries in files that NIST has named."""

import re
from collections.abc import Iterator

from corpus.readers.nist_names import SummaryName, summary_name
from corpus.readers.records import SummaryRecord, UnknownKind
from corpus.readers.sources import Source

_BASIC_ELEMENT = re.compile(r"[^|]*\|.*\|\S*")


class BasicElements(UnknownKind):
    def __init__(self, place: str) -> None:
        super().__init__(place, "it holds ROUGE's basic elements, not a summary")


def is_summary_file(source: Source, text: str) -> bool:
    return _name(source) is not None


def read_summary(source: Source, text: str) -> Iterator[SummaryRecord]:
    if _is_basic_elements(text):
        raise BasicElements(source.name)
    if name := _name(source):
        kind = "model" if len(name.system) == 1 and name.system.isalpha() else "peer"
        yield SummaryRecord(source.name, name.topic, name.system, text.strip(), kind, name.word_limit, name.selector)


def _name(source: Source) -> SummaryName | None:
    name = summary_name(source.file_name.removesuffix(".txt"))
    return name if name and not name.annotator else None


def _is_basic_elements(text: str) -> bool:
    """ROUGE's BE input has the summaries' file names, and a `head|modifier|relation` on each line."""
    lines = [line.strip() for line in text.split("\n", 50)[:50] if line.strip()]
    return 2 * sum(bool(_BASIC_ELEMENT.fullmatch(line[:500])) for line in lines) > len(lines)
