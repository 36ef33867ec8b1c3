"""What an import did, or would do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from corpus.readers.records import Note
from corpus.readers.tables.rows import UnknownColumns

_FEW = 5
_MOST_LINES = 200


@dataclass
class Report:
    """The counters are by the plural name of what they count."""

    added: Counter[str] = field(default_factory=Counter)
    updated: Counter[str] = field(default_factory=Counter)
    unchanged: Counter[str] = field(default_factory=Counter)
    skipped: list[Note] = field(default_factory=list)
    repaired: list[Note] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
    unknown_tables: list[UnknownColumns] = field(default_factory=list)
    word_limit: int | None = None
    over_limit: list[tuple[str, str, int]] = field(default_factory=list)
    cut: bool = False
    dry_run: bool = False

    @property
    def message(self) -> str:
        add, update = ("Would add", "Would update") if self.dry_run else ("Added", "Updated")
        done = [
            f"{verb} {_listed(counts)}." for verb, counts in [(add, +self.added), (update, +self.updated)] if counts
        ]
        known = [f"Already there: {_listed(+self.unchanged)}."] if +self.unchanged else []
        return " ".join((done or ["Nothing new."]) + known)

    def as_json(self) -> dict[str, Any]:
        return {
            "message": self.message,
            "dry_run": self.dry_run,
            **{name: dict(+getattr(self, name)) for name in ("added", "updated", "unchanged")},
            **{name: _lines(getattr(self, name)) for name in ("skipped", "repaired", "warnings")},
            "word_limit": self.word_limit,
            "over_limit": self.over_limit[:_MOST_LINES],
            "over_limit_count": len(self.over_limit),
            "cut": self.cut,
            "unknown_tables": [
                {"name": table.place, "header": table.header, "example": table.example}
                for table in self.unknown_tables[:_MOST_LINES]
            ],
        }

    def details(self) -> Iterator[str]:
        for title, notes in [("skipped", self.skipped), ("repaired", self.repaired), ("warning", self.warnings)]:
            yield from (f"{title}: {line}" for line in _folded(notes))
        if self.over_limit:
            peers = some(f"{system} on {topic} has {words}" for topic, system, words in self.over_limit)
            advice = "They are cut, unless annotated" if self.cut else "Longer summaries score higher; --cut cuts them"
            yield f"warning: peers over the limit of {self.word_limit} words: {peers}. {advice}."


def some(names: Iterable[str]) -> str:
    listed = list(names)
    rest = f" and {len(listed) - _FEW:,} more" if len(listed) > _FEW else ""
    return ", ".join(listed[:_FEW]) + rest


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {_singular(name) if count == 1 else name}" for name, count in counts.items())


def _singular(plural: str) -> str:
    return plural.replace("ries", "ry").replace("ches", "ch").removesuffix("s")


def _lines(notes: list[Note]) -> list[str]:
    lines = list(_folded(notes))
    return lines[:_MOST_LINES] + ([f"and {len(lines) - _MOST_LINES:,} more"] if len(lines) > _MOST_LINES else [])


def _folded(notes: list[Note]) -> Iterator[str]:
    """One line for many places in a folder that share a message."""
    groups = defaultdict(list)
    for note in notes:
        groups[note.place.rpartition("/")[0], note.message].append(note.place)
    for (_, message), places in groups.items():
        if len(places) > _FEW:
            yield f"{places[0]} and {len(places) - 1:,} more: {message}"
        else:
            yield from (f"{place}: {message}" for place in places)
