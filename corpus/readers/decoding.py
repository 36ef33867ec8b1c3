"""From bytes to text that the database can hold."""

import math

from charset_normalizer import from_bytes

from corpus.entry import UNSTORABLE

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str | None:
    """The text of a file, or None if it is not text."""
    # The library's own ranking takes a short UTF-8 text with € or emoji for Windows-1252, so ours decides.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, steps=1, chunk_size=128)
    return next((str(each) for name in _ENCODINGS for each in readings if name in each.could_be_from_charset), None)


def clean(text: str) -> str:
    """As `corpus.entry.clean_text`, but outer white space stays: offsets and line numbers count it."""
    return UNSTORABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))
