"""Which scores a campaign should have, and which of them are missing or out of date."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from corpus.entry import digest
from corpus.models import Campaign, Document, Summary
from scoring.evaluation.choices import COMPUTED, settings_of
from scoring.metrics.jackknife import leaving_one_out
from scoring.metrics.metric import Documents, Task
from scoring.metrics.names import JACKKNIFE
from scoring.metrics.settings import signature
from scoring.models import DIGEST_START, Score

_INPUTS_LENGTH = 64


class Text(NamedTuple):
    system: str
    text: str
    digest: str


@dataclass
class TopicTexts:
    peers: list[Text] = field(default_factory=list)
    models: list[Text] = field(default_factory=list)


@dataclass(frozen=True)
class Entry:
    """One metric on one topic."""

    topic_id: int
    metric: str
    signature: str
    references: tuple[str, ...]
    models: list[Text]
    summaries: list[Text]
    basis: str
    """A digest of all that the scores depend on, apart from their own summaries."""

    def inputs(self, summary: Text) -> str:
        return (summary.digest[:DIGEST_START] + self.basis)[:_INPUTS_LENGTH]

    def tasks(self, summary: Text) -> list[Task]:
        """The summary's score is its mean over these."""
        if not self.metric.endswith(JACKKNIFE):
            return [Task(summary.text, self.references)]
        sets = leaving_one_out(self.references)
        if summary in self.models:
            sets = [sets[self.models.index(summary)]]
        return [Task(summary.text, models) for models in sets]


class Difference(NamedTuple):
    due: list[tuple[Entry, list[Text]]]
    current: int
    obsolete: list[int]
    """The ids of scores whose summary or references are gone."""

    @property
    def size(self) -> int:
        return sum(len(summaries) for _, summaries in self.due)


class Plan:
    def __init__(self, campaign: Campaign, summaries: QuerySet[Summary] | None = None) -> None:
        """For these summaries, or for all of the campaign's."""
        self.campaign = campaign
        self.settings = settings_of(campaign)
        self.topics: dict[int, TopicTexts] = defaultdict(TopicTexts)
        if summaries is None:
            summaries = Summary.objects.filter(topic__campaign=campaign)
        rows = summaries.filter(is_current=True).values_list("topic_id", "kind", "system", "text", "digest")
        # Sorted here, since databases order names differently, and the order of the models breaks ties.
        for topic_id, kind, system, text, text_digest in sorted(rows):
            topic = self.topics[topic_id]
            (topic.models if kind == Summary.Kind.MODEL else topic.peers).append(Text(system, text, text_digest))

    @cached_property
    def documents(self) -> dict[int, Documents]:
        found: dict[int, Documents] = defaultdict(tuple)
        documents = Document.objects.filter(topic__campaign=self.campaign).exclude(text="")
        for topic_id, text in sorted(documents.values_list("topic_id", "text")):
            found[topic_id] += (text,)
        return dict(found)

    @cached_property
    def collection(self) -> Documents:
        return tuple(sorted({text for documents in self.documents.values() for text in documents}))

    def entries(self, name: str) -> Iterator[Entry]:
        """One for each topic that has what the metric needs."""
        metric, jackknife = COMPUTED[name], name.endswith(JACKKNIFE)
        details = metric.details(self.settings)
        if metric.uses_collection:
            details |= {"collection": self._collection_digest}
        for topic_id, topic in self.topics.items():
            if metric.references == "documents":
                references, summaries = self.documents.get(topic_id, ()), topic.peers + topic.models
                about: dict[str, object] = {"documents": len(references)}
            else:
                references = tuple(model.text for model in topic.models)
                summaries = topic.peers + topic.models if jackknife else topic.peers
                about = {"models": len(references), "jackknife": jackknife}
            if len(references) > jackknife:
                signed = signature(name.removesuffix(JACKKNIFE), details | about)
                basis = digest("\0".join([signed, *references]))
                yield Entry(topic_id, name, signed, references, topic.models, summaries, basis)

    def differences(self, names: list[str]) -> dict[str, Difference]:
        """Between the stored scores and those that there should be."""
        stored: dict[str, dict[tuple[int, str], tuple[int, str]]] = {name: {} for name in names}
        scores = Score.objects.filter(topic__campaign=self.campaign, metric__in=names)
        rows = scores.values_list("metric", "topic_id", "system", "pk", "inputs")
        for name, topic_id, system, pk, inputs in rows.iterator(chunk_size=10_000):
            stored[name][topic_id, system] = pk, inputs
        return {name: self._difference(name, stored.pop(name)) for name in names}

    def _difference(self, name: str, stored: dict[tuple[int, str], tuple[int, str]]) -> Difference:
        due, current = [], 0
        for entry in self.entries(name):
            changed = [
                summary
                for summary in entry.summaries
                if stored.pop((entry.topic_id, summary.system), (0, ""))[1] != entry.inputs(summary)
            ]
            current += len(entry.summaries) - len(changed)
            if changed:
                due.append((entry, changed))
        return Difference(due, current, [pk for pk, _ in stored.values()])

    @cached_property
    def _collection_digest(self) -> str:
        return digest("\0".join(self.collection))[:8]
