"""Read the demo's marked texts, in which `[these words]{3}` express SCU 3. fixtures/demo/README.md has the rules."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

_MARK = re.compile(r"\[([^\]]+)\]\{([^}]+)\}")
_TAG = re.compile(r"(\d+)([ab]?)")

UNMATCHED = 0


@dataclass(frozen=True)
class Mark:
    scu: int
    start: int
    end: int
    only_by: str = ""


@dataclass(frozen=True)
class MarkedText:
    text: str
    marks: tuple[Mark, ...]

    def units(self, annotator: str = "a") -> list[tuple[int, list[tuple[int, int]]]]:
        """Each contributor or match that this annotator made, as its SCU and its parts."""
        parts = defaultdict(list)
        for mark in self.marks:
            if mark.only_by in ("", annotator):
                line = self.text.count("\n", 0, mark.start)
                parts[mark.scu, mark.start if mark.scu == UNMATCHED else line].append((mark.start, mark.end))
        return [(scu, spans) for (scu, _), spans in parts.items()]


def parse(source: str) -> MarkedText:
    source = source.strip()
    marks = []
    removed = 0
    for found in _MARK.finditer(source):
        start, words = found.start() - removed, found[1]
        marks += [Mark(int(scu), start, start + len(words), only_by) for scu, only_by in _TAG.findall(found[2])]
        removed += len(found[0]) - len(words)
    return MarkedText(_MARK.sub(r"\1", source), tuple(marks))


def mark_extract(extract: str, documents: Iterable[MarkedText]) -> MarkedText:
    """Mark an extractive summary wherever it kept words that are marked in its documents."""
    phrases = {(mark.scu, source.text[mark.start : mark.end]) for source in documents for mark in source.marks}
    marks: list[Mark] = []
    for scu, phrase in sorted(phrases, key=lambda item: (-len(item[1]), item)):
        for found in re.finditer(re.escape(phrase), extract, re.IGNORECASE):
            if not any(mark.scu == scu and mark.start < found.end() and found.start() < mark.end for mark in marks):
                marks.append(Mark(scu, *found.span()))
    for line in re.finditer(r".+", extract):
        if not any(line.start() <= mark.start < line.end() for mark in marks):
            marks.append(Mark(UNMATCHED, *line.span()))
    return MarkedText(extract, tuple(sorted(marks, key=lambda mark: mark.start)))
