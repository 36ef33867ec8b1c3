"""Tell files apart by their content, and hand each to its reader."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from corpus.errors import InputError
from corpus.readers import documents, ratings, summaries, topics
from corpus.readers.decoding import clean
from corpus.readers.records import Record, UnknownKind
from corpus.readers.sources import Source
from corpus.readers.tables.grids import Grid, delimited_grid, has_header, json_grids, workbook_grids
from corpus.readers.tables.kinds import ColumnMap
from corpus.readers.tables.rows import read_table

EVERY_TABLE = "*"
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", *_JSON_SUFFIXES}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


class BasicElements(UnknownKind):
    def __init__(self, place: str) -> None:
        super().__init__(place, "it holds ROUGE's basic elements, not a summary")


def read_file(source: Source, text: str | None, maps: Mapping[str, ColumnMap]) -> Iterator[Record | UnknownKind]:
    """`maps` has the user's column names, by table or for EVERY_TABLE. Part of a workbook can be of unknown kind."""

    def is_header(cells: Sequence[str]) -> bool:
        return any(columns.kind(cells) for columns in (ColumnMap(), *maps.values()))

    try:
        if source.is_workbook:
            yield from _tables(workbook_grids(source, is_header), maps)
        elif text is None:
            raise _not_text(source)
        elif (nist := _read_nist(source, clean(text))) is not None:
            yield from nist
        elif _JSON.match(text) or source.suffix in _JSON_SUFFIXES:
            keys = re.findall(r'"([^"\\]{1,100})"\s*:', text[:100_000])
            with _broken_only_if(source, meant=is_header(keys)):
                yield from _tables(json_grids(source.name, text), maps)
        elif (known := has_header(text, is_header)) or source.suffix in _TABLE_SUFFIXES:
            with _broken_only_if(source, meant=known):
                yield from _tables([delimited_grid(source.name, text, is_header)], maps)
        elif document := documents.plain_document(source, clean(text)):
            yield document
        else:
            raise UnknownKind(source.name, "it is of no kind that Tierwise reads")
    except UnknownKind as unknown:
        yield unknown


def _read_nist(source: Source, text: str) -> Iterator[Record] | None:
    if summary := summaries.read_summary(source, text):
        if summaries.is_basic_elements(text):
            raise BasicElements(source.name)
        return iter([summary])
    if documents.is_document_file(text):
        return documents.read_documents(source, text)
    if topics.is_topic_file(text):
        return topics.read_topics(source.name, text)
    if ratings.is_rating_table(text):
        return ratings.read_ratings(source.name, text)
    return None


@contextmanager
def _broken_only_if(source: Source, meant: bool) -> Iterator[None]:
    """A fault in a file that was merely found stops the import only if its columns are those of a known table."""
    try:
        yield
    except InputError:
        if meant or source.chosen:
            raise
        raise UnknownKind(source.name, "it is of no kind that Tierwise reads") from None


def _tables(grids: list[Grid], maps: Mapping[str, ColumnMap]) -> Iterator[Record | UnknownKind]:
    for grid in grids:
        try:
            yield from read_table(grid, maps.get(grid.name) or maps.get(EVERY_TABLE) or ColumnMap())
        except UnknownKind as unknown:
            yield unknown


def _not_text(source: Source) -> InputError:
    if source.suffix in (".xls", ".ods", ".numbers"):
        return UnknownKind(source.name, "Tierwise does not read this kind of workbook. Save it as XLSX or CSV.")
    if source.suffix in _TABLE_SUFFIXES or summaries.read_summary(source, ""):
        return InputError(f"{source.name}: it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return UnknownKind(source.name, "it is of no kind that Tierwise reads")
