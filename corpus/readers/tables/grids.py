"""CSV, TSV, XLSX, JSON and JSON Lines, each as a header and rows of text."""

import csv
import io
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from corpus.errors import InputError
from corpus.readers import limits
from corpus.readers.decoding import clean
from corpus.readers.records import UnknownKind
from corpus.readers.sources import Source
from corpus.tables import unguard

# JSON can give a list of texts, and can leave a key out, which is None here.
Value = str | list[str] | None
Row = tuple[int, Sequence[Value]]
IsHeader = Callable[[Sequence[str]], object]

_DELIMITERS = ",\t;|"
_ROWS_ABOVE_HEADER = 30
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"\s*")

csv.field_size_limit(max(csv.field_size_limit(), limits.UNPACKED_BYTES))


@dataclass(frozen=True)
class Grid:
    name: str
    header: Sequence[str]
    rows: Iterable[Row]
    unit: str = "row"
    delimiter: str = ""


def has_header(text: str, is_header: IsHeader) -> bool:
    return any(is_header(row) for delimiter in _DELIMITERS for row in _top(text, delimiter))


def delimited_grid(name: str, text: str, is_header: IsHeader) -> Grid:
    """The delimiter is the one that yields a known header, or else the most columns."""
    tops = {delimiter: _top(text, delimiter) for delimiter in _DELIMITERS}
    delimiter = max(tops, key=lambda each: (any(map(is_header, tops[each])), max(map(len, tops[each][:2]), default=0)))
    if text.count("\n") > limits.TABLE_ROWS:  # Counting is quick, where reading that many rows is not.
        _check_size(name, sum(1 for _ in csv.reader(_lines(text), delimiter=delimiter)), 0)
    return _below_header(name, _delimited_rows(name, text, delimiter), is_header, delimiter)


def _lines(text: str) -> Iterable[str]:
    """A StringIO would take four bytes for each character."""
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")


def _top(text: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(_lines(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
    return list(islice((row for row in rows if any(row)), _ROWS_ABOVE_HEADER))


def _delimited_rows(name: str, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # Tab-separated files are often written with no quoting at all, so a text may begin with a quote mark.
    bare = delimiter == "\t" and re.search(r'(?m)(?:^|\t)"(?:[^"\t\n]|"")*+"[^"\t\r\n]', text)
    quoting: Any = csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL
    number = 0
    try:
        rows = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=True, quoting=quoting)
        for number, row in enumerate(rows, 1):
            yield number, [unguard(cell) for cell in row]
    except csv.Error as error:
        raise InputError(
            f"{name}, row {number + 1}: a quote mark is out of place ({error}). "
            "Put quote marks around the whole cell, and double those within it."
        ) from None


def workbook_grids(source: Source, is_header: IsHeader) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which do not matter here.
            workbook = load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
            sheets = {sheet.title: _sheet_rows(source.name, sheet) for sheet in workbook.worksheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl documents no error type, and a damaged file raises many.
        raise InputError(f"{source.name}: the workbook is damaged ({error}). Save it again, as XLSX or CSV.") from None
    filled = {title: rows for title, rows in sheets.items() if rows}
    return [
        _below_header(f"{source.name}, sheet {title}" if len(filled) > 1 else source.name, iter(rows), is_header)
        for title, rows in filled.items()
    ]


def _sheet_rows(name: str, sheet: Any) -> list[tuple[int, list[str]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # A file may declare any size.
    rows = []
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        _check_size(name, number, len(row) if any(row[limits.TABLE_COLUMNS :]) else 0)
        cells = ["" if cell is None else unguard(unescape(_cell_text(cell))) for cell in row[: limits.TABLE_COLUMNS]]
        if any(cells):
            rows.append((number, cells))
    return rows


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _below_header(name: str, rows: Iterator[tuple[int, list[str]]], is_header: IsHeader, delimiter: str = "") -> Grid:
    filled = (row for row in _limited(name, rows) if any(map(str.strip, row[1])))
    top: list[tuple[int, list[str]]] = []
    for row in islice(filled, _ROWS_ABOVE_HEADER):
        if is_header(row[1]):
            return Grid(name, row[1], filled, delimiter=delimiter)
        top.append(row)
    if not top:
        raise UnknownKind(name, "it is empty")
    at = max(range(len(top)), key=lambda at: sum(map(bool, top[at][1])))
    return Grid(name, top[at][1], chain(top[at + 1 :], filled), delimiter=delimiter)


def _limited(name: str, rows: Iterable[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    for row in rows:
        _check_size(name, row[0], len(row[1]))
        yield row


def _check_size(name: str, rows: int, columns: int) -> None:
    if rows > limits.TABLE_ROWS or columns > limits.TABLE_COLUMNS:
        most = f"{limits.TABLE_ROWS:,} rows and {limits.TABLE_COLUMNS:,} columns"
        raise InputError(f"{name}: a table can have {most}. Split it, or leave out the columns that are not needed.")


def json_grids(name: str, text: str) -> list[Grid]:
    """Objects in a list or one after another, columns as pandas writes them, or several lists in one object."""
    _check_size(name, text.count("\n{") + 1, 0)
    values = list(_json_values(name, text))
    if len(values) > 1:
        return [_object_grid(name, values, "line")]
    if not values:
        raise UnknownKind(name, "it is empty")
    whole = values[0][1]
    if not isinstance(whole, dict):
        return [_object_grid(name, list(enumerate(whole if isinstance(whole, list) else [whole], 1)), "item")]
    lists = {key: each for key, each in whole.items() if isinstance(each, list) and each and isinstance(each[0], dict)}
    if lists and "topic" not in whole:
        return [_object_grid(f"{name}, {clean(key)}", list(enumerate(each, 1)), "item") for key, each in lists.items()]
    if whole and all(isinstance(each, list | dict) for each in whole.values()):
        rows: dict[object, dict[str, object]] = {}
        for column, cells in whole.items():
            for key, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):
                rows.setdefault(key, {})[column] = cell
        return [_object_grid(name, list(enumerate(rows.values(), 1)), "item")]
    return [_object_grid(name, values, "line")]


def _json_values(name: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value with the line that it starts on. Numbers stay as written: `1e3` may be a name."""
    line, previous, at = 1, 0, 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", previous, at)
        previous = at
        _check_size(name, line, 0)
        try:
            value, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            cause = f"the JSON is broken at character {error.colno} ({error.msg})"
            raise InputError(f"{name}, line {error.lineno}: {cause}. Mend it.") from None
        except (RecursionError, ValueError):
            raise InputError(f"{name}, line {line}: the JSON is nested too deeply, or a number is too long.") from None
        yield line, value


def _object_grid(name: str, objects: list[tuple[int, Any]], unit: str) -> Grid:
    keys: dict[str, None] = {}
    for number, each in objects:
        if not isinstance(each, dict):
            raise InputError(f'{name}, {unit} {number}: it is not an object. Write each row as {{"topic": …}}.')
        keys |= dict.fromkeys(each)
    _check_size(name, len(objects), len(keys))
    rows = ((number, [_json_cell(each[key]) if key in each else None for key in keys]) for number, each in objects)
    return Grid(name, list(keys), rows, unit)


def _json_cell(value: object) -> Value:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return value
    if isinstance(value, list | dict):
        return None
    return "" if value is None else str(value)
