"""Work out whose work a set of DUCView files is: which topic, pyramid, system and annotator."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from annotator.ducview.reader import Reader
from annotator.ducview.records import Annotation, Pyramid
from corpus.readers.decoding import clean
from corpus.readers.nist_names import SummaryName, summary_name, system_name
from corpus.readers.sources import Source

_TOPIC_IN_NAME = re.compile(r"(?<![A-Za-z0-9])(D[0-9]{3,5})[A-Z]?(-[A-Z](?![A-Za-z]))?(?![0-9])")
_SUFFIX = re.compile(r"(\.(pyr|pan|xml))+$", re.IGNORECASE)


@dataclass(frozen=True)
class AnnotationFile:
    file: str
    system: str
    annotator: str
    nist_name: SummaryName | None
    annotation: Annotation


@dataclass
class PyramidFiles:
    """One pyramid and the annotations that contain it. `file` is its .pyr, or else the first of those."""

    pyramid: Pyramid
    file: str
    folder: str
    name: str = ""
    topic: str = ""
    annotations: list[AnnotationFile] = field(default_factory=list)

    @property
    def model_texts(self) -> frozenset[str]:
        return frozenset(model.text for model in self.pyramid.models)

    @property
    def authors(self) -> list[str]:
        """The system of each model. A letter stands in for a missing name, and a repeated one gets a number."""
        names: list[str] = []
        for index, model in enumerate(self.pyramid.models):
            letter = chr(ord("A") + index) if index < 26 else f"model-{index + 1}"
            names.append(unused_name(_author(model.header) or letter, set(names)))
        return names


class Collection:
    def __init__(self) -> None:
        self._reader = Reader()
        self._found: dict[Pyramid, PyramidFiles] = {}

    def __len__(self) -> int:
        return len(self._found)

    def add(self, source: Source, text: str) -> None:
        content = self._reader.read(source.name, text)
        stem = _SUFFIX.sub("", source.file_name) or "unnamed"
        pyramid = content if isinstance(content, Pyramid) else content.pyramid
        files = self._found.setdefault(pyramid, PyramidFiles(pyramid, source.name, source.folder))
        if isinstance(content, Annotation):
            named = summary_name(stem)
            system, annotator = (named.system, named.annotator) if named else (stem, "")
            files.annotations.append(AnnotationFile(source.name, system, annotator, named, content))
        elif not files.name:
            files.file, files.name = source.name, clean(unquote(stem))

    def pyramids(self, known_topics: Mapping[frozenset[str], str] | None = None) -> list[PyramidFiles]:
        """`known_topics` has the topics of earlier pyramids by their models' texts, for files that name none."""
        found = sorted(self._found.values(), key=lambda files: (not files.name, files.file))
        topics = dict(known_topics or {})
        for files in found:
            if topic := _named_topic(files):
                files.topic = topic
                topics.setdefault(files.model_texts, topic)
        for files in found:
            if not files.topic:
                unused = unused_name(files.name or files.folder or "topic", set(topics.values()))
                files.topic = topics.setdefault(files.model_texts, unused)
        names: dict[str, set[str]] = {}
        for files in found:
            taken = names.setdefault(files.topic, set())
            files.name = unused_name(files.name or pyramid_name(files.topic, files.authors), taken)
            taken.add(files.name)
        return sorted(found, key=lambda files: (files.topic, files.name))


def pyramid_name(topic: str, authors: list[str]) -> str:
    """NIST's name for a pyramid, such as `D0703-A-ACDJ`."""
    return f"{topic}-{''.join(authors)}" if all(len(author) == 1 for author in authors) else topic


def unused_name(name: str, taken: set[str]) -> str:
    candidates = (name if number == 1 else f"{name}-{number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def _named_topic(files: PyramidFiles) -> str:
    headers = [model.header for model in files.pyramid.models]
    by_headers = _commonest([name.topic if (name := summary_name(each)) else _topic_in(each) for each in headers])
    by_files = _commonest([each.nist_name.topic for each in files.annotations if each.nist_name])
    by_files = by_files or _topic_in(files.file.rpartition("/")[2])
    # Headers are the more reliable, but they may leave out the set.
    return by_files if not by_headers or by_files.startswith(f"{by_headers}-") else by_headers


def _topic_in(name: str) -> str:
    found = _TOPIC_IN_NAME.search(name)
    return found[1] + (found[2] or "") if found else ""


def _commonest(names: list[str]) -> str:
    counts = Counter(filter(None, names))
    return max(counts, key=counts.__getitem__, default="")


def _author(header: str) -> str:
    if name := summary_name(header):
        return name.system
    return system_name(header.rpartition(".")[2]) if _topic_in(header) else header
