"""From bytes to text that the database can hold."""

import re

from charset_normalizer import from_bytes

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def decode(data: bytes) -> str | None:
    """The text of a file, or None if it is not text."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return None if best is None else str(best)


def clean(text: str) -> str:
    """Line ends become \\n. NUL, which PostgreSQL refuses, and half a surrogate pair become U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))
