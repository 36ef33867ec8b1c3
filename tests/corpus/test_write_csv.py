import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.tables import Table, csv_download, guard, unguard


def read_back(table):
    return list(csv.reader(io.StringIO(csv_download(table).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"])
def test_a_formula_stays_text(text):
    assert read_back(Table(["label"], [[text]]))[1] == [f"'{text}"]


def test_numbers_keep_their_sign_and_precision():
    assert read_back(Table(["a", "b", "c"], [[-2 / 3, 7, None]]))[1] == ["-0.6666666666666666", "7", ""]


def test_a_download_tells_excel_its_encoding():
    assert csv_download(Table(["label"], [["Zürich"]])) == "\ufefflabel\r\nZürich\r\n".encode()


def test_an_ordinary_quote_mark_is_left_alone():
    assert guard("'Tis") == unguard("'Tis") == "'Tis"


@settings(derandomize=True)
@given(st.text(alphabet="'=+-@\t\r\n\",a ü"))
def test_any_text_comes_back_unchanged(text):
    assert unguard(read_back(Table(["label"], [[text]]))[1][0]) == text
