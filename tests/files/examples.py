"""Small files for the tests of import and export."""

import io
import zipfile
from pathlib import Path

from hypothesis import HealthCheck, settings

from corpus.readers.decoding import decode
from corpus.readers.files import EVERY_TABLE, read_file
from corpus.readers.sources import from_uploads
from corpus.readers.tables.kinds import ColumnMap

PAN_PATH = Path(__file__).parent / "inputs" / "X0001-A.M.100.A.1.pan"
PAN = PAN_PATH.read_text(encoding="utf-8")
PYR = PAN[PAN.index("<pyramid>") : PAN.index("<annotation>")]

DUC_TOPICS = """
<topic>
<num> D9901A </num>
<title> the ferry &AMP; the storm </title>
<narr>
Say what
happened.
</narr>
<docs-A>
WIRE19990301.0001
WIRE19990302.0002
</docs-A>
<docs-B>
WIRE19990302.0002
</docs-B>
</topic>
"""
TAC_TOPICS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE TACtaskdata [ <!ELEMENT topic (title)> ]>
<TACtaskdata year="2099">
<topic id = "D9902B" category = "2">
  <title> Harbour fire </title>
  <docsetA id = "D9902B-A"> <doc id = "WIRE_ENG_20050811.0720" /> </docsetA>
  <docsetB id = "D9902B-B"> <doc id = "WIRE_ENG_20050901.0001" /> </docsetB>
</topic>
</TACtaskdata>
"""
DOCUMENT = """<DOC>
<DOCNO> WIRE19990302.0002 </DOCNO>
<DATE_TIME> 03/04/1999 07:16:44 </DATE_TIME>
<HEADLINE> Ferry
sinks &QL; </HEADLINE>
<TEXT>
\tThe ferry of Smith &AMP; Sons
sank.
\tAll were saved.
<ANNOTATION> (STORY CAN END HERE) </ANNOTATION>
</TEXT>
</DOC>
"""
RATINGS = """Topic
|       Selector
|       |       Assessor
|       |       |       Summarizer
|       |       |       |       Content Responsiveness Score (1 to 5)
|       |       |       |       |
D9901-A\tA\tB\t03\t4
D9901-A\tA\tB\t4\t-1
"""


def quick(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def read(name, content, system="", **columns):
    maps = {EVERY_TABLE: ColumnMap(columns, system)}
    sources = from_uploads([(name, as_bytes(content))])
    return [record for source in sources for record in read_file(source, decode(source.data), maps)]
