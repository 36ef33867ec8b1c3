"""The product's own tables, and how a table is recognized by its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from corpus.tables import Table


@dataclass(frozen=True)
class Kind:
    name: str
    description: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    example: tuple[tuple[str | float, ...], ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional

    @property
    def sample(self) -> Table:
        return Table(self.columns, self.example)


# A table with the columns of two kinds is of the first.
KINDS = {
    kind.name: kind
    for kind in [
        Kind(
            "matches",
            "Whether each peer has each SCU",
            ("topic", "system", "scu", "present"),
            ("annotator", "pyramid", "origin"),
            (("ferry", "my-system", 1, 1, "kim", "first", "hand"), ("ferry", "my-system", 2, 0, "kim", "first", "")),
        ),
        Kind(
            "scores",
            "Scores from elsewhere, to show and correlate",
            ("topic", "system", "metric", "value"),
            (),
            (("ferry", "my-system", "bertscore", 0.87),),
        ),
        Kind(
            "summaries",
            "Systems’ outputs (peers) and human references (models)",
            ("topic", "system", "text"),
            ("kind",),
            (
                ("ferry", "A", "The ferry sank in a storm. Everyone was rescued.", "model"),
                ("ferry", "B", "A ferry went down off the harbour.", "model"),
                ("ferry", "my-system", "A ferry sank on Monday night.", "peer"),
            ),
        ),
        Kind(
            "documents",
            "The texts that were summarized",
            ("topic", "document", "text"),
            ("date", "headline"),
            (("ferry", "wire-1", "A ferry sank in Monday's storm. All were saved.", "2024-03-19", "Ferry sinks"),),
        ),
        Kind(
            "scus",
            "Content units without spans",
            ("topic", "scu", "label"),
            ("weight", "pyramid"),
            (("ferry", 1, "The ferry sank", 2, "first"), ("ferry", 2, "Everyone was rescued", 1, "first")),
        ),
        Kind(
            "topics",
            "What is summarized",
            ("topic", "title"),
            ("narrative", "group", "set"),
            (("ferry", "The harbour ferry", "What happened to the ferry and its passengers?", "", ""),),
        ),
    ]
}
# In a table of summaries, a column that holds the topic's model.
REFERENCE = "reference"
# And one that holds its document. That name often means something else, so it is read only where the user maps it.
SOURCE = "source"
COLUMNS = {REFERENCE, SOURCE, *(column for kind in KINDS.values() for column in kind.columns)}


@dataclass(frozen=True)
class ColumnMap:
    """`names` goes from our name for a column to the file's. `system` stands in for a missing column of systems.

    Columns that already have our names are read too, unless `names` is `complete`.
    """

    names: Mapping[str, str] = field(default_factory=dict)
    system: str = ""
    complete: bool = False

    def positions(self, header: Sequence[str]) -> dict[str, int]:
        found = {fold(name): at for at, name in reversed(list(enumerate(header)))}
        mapped = {ours: found[fold(theirs)] for ours, theirs in self.names.items() if fold(theirs) in found}
        if self.complete:
            return mapped
        found.pop(SOURCE, None)
        return {name: at for name, at in found.items() if name in COLUMNS and at not in mapped.values()} | mapped

    def kind(self, header: Sequence[str]) -> Kind | None:
        columns = set(self.positions(header))
        fitting = [kind for kind in KINDS.values() if columns >= set(kind.required)]
        if not fitting and self.system:
            fitting = [kind for kind in KINDS.values() if columns | {"system"} >= set(kind.required)]
        return fitting[0] if fitting else None


def fold(name: str) -> str:
    return " ".join(name.strip("\ufeff\u200b").split()).casefold()
