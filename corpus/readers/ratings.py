"""NIST's tables of responsiveness and linguistic quality, whose header is drawn in ASCII."""

import re
from collections.abc import Iterator

from corpus.errors import InputError
from corpus.readers.nist_names import system_name, topic_name
from corpus.readers.records import Note, RatingRecord, UnknownKind
from corpus.readers.sources import Source

_DRAWING = re.compile(r"^[ \t]*(?:topic|docset|document set)[^\n|]*\n\s*\|[ \t]+\w", re.IGNORECASE | re.MULTILINE)
_NOT_RATED = "-1"
# The first role whose pattern is in a column's label is that column's.
_ROLES = {
    "topic": "^(topic|docset|document set)",
    "selector": "^selector",
    "assessor": "^(assessor|judge)",
    "system": "^(summarizer|peer|system|run)",
    "value": "score|responsiveness|grade",
    "question": "question",
}


def is_rating_table(source: Source, text: str) -> bool:
    return _DRAWING.search(text[:2000]) is not None


def read_ratings(source: Source, text: str) -> Iterator[RatingRecord | Note]:
    file, lines = source.name, text.split("\n")
    drawing = _DRAWING.search(text)
    first = text.count("\n", 0, drawing.start()) if drawing else 0
    body = next((at for at in range(first + 1, len(lines)) if lines[at].strip()[:1] not in ("|", "")), len(lines))
    labels = [label for line in lines[first:body] if (label := line.strip("| \t").lower())]
    roles = [next((role for role, pattern in _ROLES.items() if re.search(pattern, label)), "") for label in labels]
    if roles.count("value") != 1 or "system" not in roles:
        raise UnknownKind(file, "its header does not name one summarizer and one score")
    scale = "overall-responsiveness" if "overall" in labels[roles.index("value")] else "responsiveness"
    for number, line in enumerate(lines[body:], body + 1):
        if cells := line.split():
            place = f"{file}, line {number}"
            if len(cells) != len(roles):
                raise InputError(f"{place}: it has {len(cells)} values and the header has {len(roles)}. Mend the line.")
            yield _rating(place, dict(zip(roles, cells, strict=True)), scale)


def _rating(place: str, row: dict[str, str], scale: str) -> RatingRecord | Note:
    if row["value"] == _NOT_RATED:
        return Note(place, f"NIST's {_NOT_RATED} is no point on the scale, so the rating was left out")
    if not re.fullmatch(r"[0-9]{1,3}(\.0*)?", row["value"]):
        raise InputError(f"{place}: the score is {row['value'][:20]!r}. It must be a whole number.")
    return RatingRecord(
        place,
        topic=str(topic_name(row["topic"]) or row["topic"]),
        system=system_name(row["system"]),
        scale=f"quality-{row['question'].lstrip('Qq')}" if "question" in row else scale,
        value=int(float(row["value"])),
        assessor=row.get("assessor", ""),
    )
