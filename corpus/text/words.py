"""Words in any script, for matching, and white-space words, for length limits."""

import re
import unicodedata
from itertools import islice

import regex

from corpus.text.stems import stem
from corpus.text.stop_words import STOP_WORDS

# These scripts put no spaces between words, so each character, with its marks, counts as one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = r"[\p{L}\p{N}]"
_WORD = regex.compile(rf"(?V1)[{_LETTER}&&{_UNSPACED}]\p{{M}}*|(?:[{_LETTER}--{_UNSPACED}]\p{{M}}*)+")
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_SPACED_WORD = re.compile(r"\S+")


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each run of letters and digits starts and ends."""
    return [word.span() for word in (_ASCII_WORD if text.isascii() else _WORD).finditer(text)]


def words(text: str) -> list[str]:
    """The words at `word_spans`, lower-cased, with accents composed so that both spellings of é are equal."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [unicodedata.normalize("NFC", word.lower()) for word in _WORD.findall(text)]


def content_stems(text: str) -> list[str]:
    """The stems of the words that are not stop words, in order."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def count_words(text: str) -> int:
    """Length as DUC and TAC measure it: in white-space-separated words."""
    return len(text.split())


def cut_to_words(text: str, limit: int) -> str:
    """The start of `text` that holds at most `limit` white-space-separated words."""
    first_over = next(islice(_SPACED_WORD.finditer(text), limit, None), None)
    return text[: first_over.start()].rstrip() if first_over else text
