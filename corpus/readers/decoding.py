"""From bytes to text that the database can hold."""

from bs4.dammit import UnicodeDammit

from corpus.entry import UNSTORABLE


def decode(data: bytes) -> str:
    """By the byte order mark, or else in the first of these encodings that fits. Latin-1 always does."""
    if not data:  # The library would log an empty peer as a failure.
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


def clean(text: str) -> str:
    """As `corpus.entry.clean_text`, but outer white space stays: offsets and line numbers count it."""
    return UNSTORABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))
