"""The names that NIST gives to topics and summaries."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from corpus.readers.decoding import clean

_TOPIC = re.compile(r"(?P<group>D[0-9]{3,5})(?P<selector>[A-Z])?(?:-(?P<set>[A-Z]))?", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(?:(?P<annotator>[^.]+)\.)?(?P<topic>[^.]+)\.M\.(?P<limit>[0-9]{1,6})\.(?P<selector>[A-Za-z])\.(?P<system>[^.]+)"
)
# Dots part a name's fields, and the rest cannot stand in a file's name everywhere.
_UNSAFE = re.compile(r"[^\w\-+=,@()]|^0(?=[0-9]+$)")


@dataclass(frozen=True)
class TopicName:
    """`D0703A-B` is set B of group D0703, whose documents assessor A selected."""

    group: str
    selector: str
    set: str

    def __str__(self) -> str:
        return f"{self.group}-{self.set}" if self.set else self.group


@dataclass(frozen=True)
class SummaryName:
    """`114.D0631.M.250.D.1`: an annotator if there is one, the topic, M, the word limit, the selector, the author."""

    topic: str
    word_limit: int
    selector: str
    system: str
    annotator: str = ""

    def __str__(self) -> str:
        topic = escape(self.topic)
        if _usual_topic(topic) != topic:  # Or a topic that someone named D0701A would come back as D0701.
            topic = f"%{ord(topic[0]):02X}{topic[1:]}"
        fields = [topic, "M", f"{self.word_limit:03}", self.selector, escape(self.system)]
        return ".".join([escape(self.annotator), *fields] if self.annotator else fields)


def topic_name(text: str) -> TopicName | None:
    found = _TOPIC.fullmatch(text.strip().upper())
    return TopicName(found["group"], found["selector"] or "", found["set"] or "") if found else None


def summary_name(text: str) -> SummaryName | None:
    found = _SUMMARY.fullmatch(text)
    if not found:
        return None
    fields = _usual_topic(found["topic"]), system_name(found["system"]), found["annotator"] or ""
    topic, system, annotator = (clean(unquote(field)) for field in fields)
    return SummaryName(topic, int(found["limit"]), found["selector"].upper(), system, annotator)


def _usual_topic(text: str) -> str:
    return str(topic_name(text) or text)


def system_name(author: str) -> str:
    """NIST writes system 3 as `03` in some files."""
    return (author.lstrip("0") or "0") if author.isascii() and author.isdigit() else author


def escape(field: str) -> str:
    """Percent-encode what `summary_name` would misread, such as the dot of `gpt-4.1` or the zeros of `007`."""
    return _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), field)
