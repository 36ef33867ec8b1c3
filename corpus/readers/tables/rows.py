"""From the rows of a recognized table to records."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from corpus.errors import InputError
from corpus.readers import records
from corpus.readers.decoding import clean
from corpus.readers.records import Note, Record, UnknownKind
from corpus.readers.tables import cells
from corpus.readers.tables.grids import Grid, Value
from corpus.readers.tables.guessing import guess_names
from corpus.readers.tables.kinds import KINDS, REFERENCE, SOURCE, ColumnMap, Kind, fold

T = TypeVar("T")

_SUMMARY_KINDS = {"": "", "peer": "peer", "model": "model", "reference": "model"}


class UnknownColumns(UnknownKind):
    """A table that could be imported if the user mapped its columns. `example` is its first row."""

    def __init__(self, grid: Grid, columns: ColumnMap) -> None:
        self.header = [clean(name) for name in grid.header]
        self.example = [_text(cell)[:80] for _, row in islice(grid.rows, 1) for cell in row]
        found = set(columns.positions(grid.header))
        nearest = max(
            [KINDS["summaries"], *KINDS.values()], key=lambda k: len(found & set(k.required)) / len(k.required)
        )
        missing = [column for column in nearest.required if column not in found]
        shown = ", ".join(name[:30] for name in self.header[:12])
        super().__init__(
            grid.name,
            f"its columns ({shown}) are those of no known table. A table of {nearest.name} also needs "
            f"{', '.join(missing)}.",
        )
        names = dict.fromkeys(missing, "NAME") | guess_names(self.header)
        flags = (f"--column {shlex.quote(f'{ours}={theirs}')}" for ours, theirs in names.items())
        example = " ".join(flags).replace("--column system=NAME", "--system NAME")
        self.args = (f"{self} Rename the columns, or map them, as in {example}",)


@dataclass(frozen=True, slots=True)
class _Row:
    place: str
    values: dict[str, Value]

    def text(self, column: str) -> str:
        return _text(self.values.get(column))

    def name(self, column: str) -> str:
        if name := self.text(column):
            return name
        raise InputError(f"{self.place}: {column} is empty. Fill it in, or remove the row.")

    def parsed(self, column: str, parse: Callable[..., T], *arguments: object) -> T:
        try:
            return parse(self.text(column), *arguments)
        except cells.BadCell as error:
            raise InputError(f"{self.place}: {column} is {self.text(column)[:40]!r}. {error}") from None


def read_table(grid: Grid, columns: ColumnMap) -> Iterator[Record]:
    kind = columns.kind(grid.header)
    if kind is None:
        raise UnknownColumns(grid, columns)
    wanted = (*kind.columns, REFERENCE, SOURCE) if kind.name == "summaries" else kind.columns
    positions = {name: at for name, at in columns.positions(grid.header).items() if name in wanted}
    folded = [fold(name) for name in grid.header]
    for at in positions.values():
        if folded.count(folded[at]) > 1:
            raise InputError(f"{grid.name}: two columns are named {folded[at]}. Remove or rename one of them.")
    if unread := [
        clean(name)[:30] for at, name in enumerate(grid.header) if name.strip() and at not in positions.values()
    ]:
        yield Note(grid.name, f"it was read as {kind.name}, without the columns {', '.join(unread[:12])}")
    yield from _READERS[kind.name](_rows(grid, kind, positions, columns.system), grid)


def _rows(grid: Grid, kind: Kind, positions: dict[str, int], system: str) -> Iterator[_Row]:
    width = len(grid.header)
    for number, row in grid.rows:
        place = f"{grid.name}, {grid.unit} {number}"
        if row == grid.header:  # Files that were joined end to end repeat their header.
            continue
        if grid.delimiter and any(map(_text, row[width:])):
            raise InputError(
                f"{place}: it has {len(row)} cells and the header has {width}. "
                f"Put quote marks around a cell that holds {grid.delimiter!r}."
            )
        values = {"system": system} | {name: row[at] if at < len(row) else "" for name, at in positions.items()}
        for column in kind.required:
            if values[column] is None or (grid.delimiter and positions.get(column, 0) >= len(row)):
                raise InputError(f"{place}: {column} is missing, or is no plain value. Add it, or remove the row.")
        yield _Row(place, values)


def _text(value: Value) -> str:
    return clean("\n".join(value) if isinstance(value, list) else value).strip() if value else ""


def _topics(rows: Iterator[_Row], grid: Grid) -> Iterator[Record]:
    for row in rows:
        title, narrative, group, topic_set = map(row.text, ("title", "narrative", "group", "set"))
        yield records.TopicRecord(row.place, row.name("topic"), title, narrative, group, topic_set)


def _documents(rows: Iterator[_Row], grid: Grid) -> Iterator[Record]:
    table = list(rows)
    day_first = cells.day_comes_first(row.text("date") for row in table)
    for row in table:
        topic, name, day = row.name("topic"), row.name("document"), row.parsed("date", cells.day, day_first)
        yield records.DocumentRecord(row.place, topic, name, row.text("text"), day, row.text("headline"))


def _summaries(rows: Iterator[_Row], grid: Grid) -> Iterator[Record]:
    for row in rows:
        topic, kind = row.name("topic"), row.parsed("kind", _summary_kind)
        yield records.SummaryRecord(row.place, topic, row.name("system"), row.text("text"), kind)
        if row.text(SOURCE):
            yield records.DocumentRecord(row.place, topic, SOURCE, row.text(SOURCE))
        given = row.values.get(REFERENCE)
        references: Sequence[Value] = given if isinstance(given, list) else [given]
        for index, text in enumerate(filter(None, map(_text, references)), 1):
            name = REFERENCE if index == 1 else f"{REFERENCE}-{index}"
            yield records.SummaryRecord(row.place, topic, name, text, "model")


def _summary_kind(text: str) -> str:
    if text.lower() not in _SUMMARY_KINDS:
        raise cells.BadCell("Write peer for a summary to score, or model for a human reference.")
    return _SUMMARY_KINDS[text.lower()]


def _scus(rows: Iterator[_Row], grid: Grid) -> Iterator[Record]:
    for row in rows:
        weight = row.parsed("weight", cells.whole_number) if row.text("weight") else 1
        number = row.parsed("scu", cells.whole_number)
        yield records.SCURecord(row.place, row.name("topic"), number, row.text("label"), weight, row.text("pyramid"))


def _matches(rows: Iterator[_Row], grid: Grid) -> Iterator[Record]:
    for row in rows:
        scu, present = row.parsed("scu", cells.whole_number), row.parsed("present", cells.truth)
        topic, system = row.name("topic"), row.name("system")
        annotator, pyramid, origin = map(row.text, ("annotator", "pyramid", "origin"))
        yield records.MatchRecord(row.place, topic, system, scu, present, annotator, pyramid, origin.lower())


def _scores(rows: Iterator[_Row], grid: Grid) -> Iterator[Record]:
    table = list(rows)
    mark = cells.decimal_mark([row.text("value") for row in table], grid.delimiter)
    for row in table:
        topic, system, metric = map(row.name, ("topic", "system", "metric"))
        if cells.is_missing(row.text("value")):
            yield Note(row.place, "the row has no value, and was left out")
        else:
            yield records.ScoreRecord(row.place, topic, system, metric, row.parsed("value", cells.number, mark))


_READERS = {
    "topics": _topics,
    "documents": _documents,
    "summaries": _summaries,
    "scus": _scus,
    "matches": _matches,
    "scores": _scores,
}
