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
_OTHER_WORKBOOKS = {".xls", ".ods", ".numbers"}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')

# The first format whose test a file passes reads it. Both functions get the file and its text.
FORMATS = [
    (summaries.is_summary_file, summaries.read_summary),
    (documents.is_document_file, documents.read_documents),
    (topics.is_topic_file, topics.read_topics),
    (ratings.is_rating_table, ratings.read_ratings),
]


def read_file(source: Source, text: str, maps: Mapping[str, ColumnMap]) -> Iterator[Record | UnknownKind]:
    """`maps` has the user's column names, by table or for EVERY_TABLE. Part of a workbook can be of unknown kind."""

    def is_header(cells: Sequence[str]) -> bool:
        return any(columns.kind(cells) for columns in (ColumnMap(), *maps.values()))

    cleaned = clean(text)
    try:
        if source.is_workbook:
            yield from _tables(workbook_grids(source, is_header), maps)
        elif source.suffix in _OTHER_WORKBOOKS:
            raise UnknownKind(source.name, "Tierwise does not read this kind of workbook. Save it as XLSX or CSV.")
        elif read := next((read for fits, read in FORMATS if fits(source, cleaned)), None):
            yield from read(source, cleaned)
        elif _JSON.match(text) or source.suffix in _JSON_SUFFIXES:
            keys = re.findall(r'"([^"\\]{1,100})"\s*:', text[:100_000])
            with _broken_only_if(source, meant=is_header(keys)):
                yield from _tables(json_grids(source.name, text), maps)
        elif (known := has_header(text, is_header)) or source.suffix in _TABLE_SUFFIXES:
            with _broken_only_if(source, meant=known):
                yield from _tables([delimited_grid(source.name, text, is_header)], maps)
        elif document := documents.plain_document(source, cleaned):
            yield document
        else:
            raise UnknownKind(source.name, "it is of no kind that Tierwise reads")
    except UnknownKind as unknown:
        yield unknown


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
