"""α overall, for each pair of annotators, and for each pair on each topic."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import combinations

from corpus.models import Campaign
from corpus.ordering import natural_key
from corpus.tables import Cell, Table
from scoring.agreement.decisions import Decisions, all_decisions
from scoring.stats.agreement import Agreement, agreement


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    topic: str
    agreement: Agreement


def overall(decisions: Decisions) -> Agreement:
    columns = ([values for _, values in block.judged] for block in decisions.blocks)
    return agreement((item for block in columns for item in zip(*block, strict=True)), decisions.level)


def pairs(decisions: Decisions, by_topic: bool) -> list[Pair]:
    items: dict[tuple[str, str, str], list[tuple[Hashable, Hashable]]] = defaultdict(list)
    for block in decisions.blocks:
        people = sorted(block.judged, key=lambda person: (natural_key(person[0]), person[0]))
        for (first, its_values), (second, other_values) in combinations(people, 2):
            items[block.topic if by_topic else "", first, second] += zip(its_values, other_values, strict=True)
    in_order = sorted(items, key=lambda names: list(map(natural_key, names)))
    return [Pair(a, b, topic, agreement(items[topic, a, b], decisions.level)) for topic, a, b in in_order]


def agreement_table(campaign: Campaign) -> Table:
    """The `agreement` export. An undefined α is an empty cell, with the reason beside it."""

    def rows() -> Iterator[tuple[Cell, ...]]:
        for decisions in all_decisions(campaign):
            for pair in pairs(decisions, by_topic=True):
                found = pair.agreement
                note = "undefined: the decisions do not vary" if found.alpha is None else ""
                yield decisions.kind, pair.topic, pair.first, pair.second, found.alpha, found.n, found.identical, note

    return Table(("kind", "topic", "annotator_a", "annotator_b", "alpha", "n", "identical", "note"), rows())
