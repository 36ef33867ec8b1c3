"""Summary files in ROUGE-1.5.5's four formats."""

import re

from corpus.errors import InputError
from scoring.metrics.rouge.scores import Text

# What a sentence looks like in each format. SIMPLE has a basic element in its place.
FORMATS = {
    "SPL": re.compile(r"^(.+)", re.M),
    "SEE": re.compile(r'^<a (?:size="\d+" )?name="\d+">\[\d+\]</a>[ \t]+<a href="#\d+" id=\d+>([^<\n]+)', re.M),
    "ISI": re.compile(r'^<S SNTNO="[0-9a-z,]+">([^<\n]+)</S>', re.M),
    "SIMPLE": re.compile(r"^(.*\S)", re.M),
}


def read_text(path: str) -> str:
    """The file as UTF-8. Other bytes are kept as they are, because -b counts them."""
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape", newline="") as file:  # noqa: PTH123
            text = file.read()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Paths start from the current folder.") from None
    if text.count("\0") * 4 > len(text):
        raise InputError(f"{path} looks like UTF-16. Save it as UTF-8.")
    return text


def read_summary(path: str, file_format: str) -> Text:
    sentences = tuple(FORMATS[file_format].findall(read_text(path)))
    if file_format == "SIMPLE" and (wrong := [line for line in sentences if line.count("|") < 2]):
        raise InputError(f"{path} has the line {wrong[0][:40]!r}. Each line must be head|modifier|relation.")
    return sentences
