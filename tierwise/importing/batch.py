"""Reading all the files of an import, before the database is looked at."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from annotator.ducview.collection import Collection
from annotator.ducview.reader import is_ducview
from corpus.readers.decoding import UTF_8, text_and_encoding
from corpus.readers.files import read_file
from corpus.readers.records import Note, Record, SummaryRecord, UnknownKind
from corpus.readers.sources import Source
from corpus.readers.summaries import BasicElements
from corpus.readers.tables.kinds import ColumnMap
from corpus.readers.tables.rows import UnknownColumns
from tierwise.archive.format import is_archive

R = TypeVar("R")


@dataclass
class Batch:
    ducview: Collection = field(default_factory=Collection)
    archives: list[Source] = field(default_factory=list)
    unknown_tables: list[UnknownColumns] = field(default_factory=list)
    # Files that the user named, and that turned out to hold nothing.
    refused: list[UnknownKind] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
    _records: dict[type, list[Any]] = field(default_factory=lambda: defaultdict(list))
    _folders_of_elements: set[str] = field(default_factory=set)

    def __getitem__(self, kind: type[R]) -> list[R]:
        return self._records[kind]

    @property
    def has_content(self) -> bool:
        return bool(self.ducview) or any(records for kind, records in self._records.items() if kind is not Note)

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self._records[type(record)].append(record)

    def read(self, source: Source, maps: Mapping[str, ColumnMap]) -> None:
        if is_archive(source):
            self.archives.append(source)
            return
        text, encoding = ("", UTF_8) if source.is_workbook else text_and_encoding(source.data)
        if source.suffix in (".pan", ".pyr") or is_ducview(text):
            self.ducview.add(source, text)
        elif not self._read_records(source, text, maps):
            return
        if encoding != UTF_8:
            self.warnings.append(Note(source.name, f"read as {encoding}. If letters come out wrong, save it as UTF-8"))

    def _read_records(self, source: Source, text: str, maps: Mapping[str, ColumnMap]) -> bool:
        """False if the file is of no known kind."""
        found = list(read_file(source, text, maps))
        unknown = [each for each in found if isinstance(each, UnknownKind)]
        self.add(each for each in found if not isinstance(each, UnknownKind))
        self.add(Note(each.place, each.reason) for each in unknown)
        self.unknown_tables += (each for each in unknown if isinstance(each, UnknownColumns))
        if source.chosen and len(unknown) == len(found):
            self.refused += unknown
        if any(isinstance(each, BasicElements) for each in unknown):
            self._folders_of_elements.add(_folder(source.name))
        return len(unknown) < len(found)

    def summaries(self) -> list[SummaryRecord]:
        """An empty file among files of basic elements is one of those, and no empty summary."""
        return [
            each for each in self[SummaryRecord] if each.text or _folder(each.place) not in self._folders_of_elements
        ]


def _folder(place: str) -> str:
    return place.rpartition("/")[0]
