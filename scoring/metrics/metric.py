"""What an automatic metric is given, and what it says about itself."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from scoring.metrics.settings import Settings

Result = TypeVar("Result")
Documents = tuple[str, ...]


class Task(NamedTuple):
    """A summary, and the models or the documents that it is compared with."""

    summary: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class Batch:
    tasks: Sequence[Task]
    settings: Settings = field(default_factory=Settings)
    collection: Documents = ()
    """Every document of the campaign, to tell a topic's own words from common ones."""
    _results: dict[Hashable, Any] = field(default_factory=dict)

    def shared(self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """`work(batch, *arguments)`, done once for all the metrics that need it."""
        key = (work, arguments)
        if key not in self._results:
            self._results[key] = work(self, *arguments)
        return self._results[key]


@dataclass(frozen=True)
class Metric:
    title: str
    explanation: str
    compute: Callable[[Batch], Sequence[float]]
    """A value for each task, or NaN where the metric is undefined."""
    details: Callable[[Settings], dict[str, object]] = lambda settings: {}
    """What the signature names. Scores are computed again when it changes."""
    references: Literal["models", "documents"] = "models"
    uses_collection: bool = False
    lower_is_better: bool = False
    undefined: str = ""
    """When there is no score, as the end of the sentence "No score where …"."""
    missing: Callable[[], str] = lambda: ""
    """What must be installed first, if anything."""
