"""The plain values that matching takes and gives. Spans count code points, end exclusive."""

from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True)
class Unit:
    """An SCU. `contributors` holds the text of each one, and is empty for an SCU without spans."""

    number: int
    label: str
    weight: int
    contributors: tuple[str, ...] = ()

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.label, *self.contributors)


@dataclass(frozen=True)
class Decision:
    """A match, or with `scu` None a unit that matches no SCU. A tick on a checklist has no parts."""

    scu: int | None
    parts: tuple[Span, ...] = ()


@dataclass(frozen=True)
class JudgedPeer:
    """A finished annotation."""

    text: str
    decisions: tuple[Decision, ...]

    def __hash__(self) -> int:
        """Every page looks each finished peer up in caches, and a text's hash is kept with it."""
        return hash(self.text)


@dataclass(frozen=True)
class Suggestion:
    """`words` are those of the text that the SCU's wordings share, and `span` is the part worth marking."""

    scu: int
    probability: float
    span: Span
    words: tuple[Span, ...]


@dataclass(frozen=True)
class Passage:
    """`model` is an index into the pyramid's models."""

    model: int
    span: Span
