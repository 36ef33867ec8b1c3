"""From bytes to text that the database can hold."""

from charset_normalizer import from_bytes

from corpus.entry import UNSTORABLE


def decode(data: bytes) -> str | None:
    """The text of a file, or None if it is not text."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return None if best is None else str(best)


def clean(text: str) -> str:
    """As `corpus.entry.clean_text`, but outer white space stays: offsets and line numbers count it."""
    return UNSTORABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))
