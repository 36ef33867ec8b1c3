"""The job that brings a campaign's automatic scores up to date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.template.defaultfilters import pluralize
from django.urls import reverse

from corpus import jobs
from corpus.errors import InputError
from corpus.models import Campaign, Job
from scoring.estimates.automatic import store_automatic_scores, usable_pyramids
from scoring.evaluation.choices import COMPUTED, DEFAULTS, MANUAL, checked, estimates_of, stored_metrics
from scoring.evaluation.computing import Result, results
from scoring.evaluation.plan import Plan
from scoring.evaluation.storing import store
from scoring.metrics.jackknife import NEEDS_TWO_MODELS
from scoring.metrics.names import ESTIMATE, JACKKNIFE
from scoring.metrics.rouge.tokens import is_mostly_dropped

_MOST_NAMED = 3


class Outcome(NamedTuple):
    computed: int
    message: str
    warnings: list[str]


def start_evaluation(campaign: Campaign, user: User, metrics: Sequence[str] = (), jackknife: bool = False) -> Job:
    checked(metrics, jackknife)
    return jobs.start(
        campaign, user, "Compute automatic metrics", f"{__name__}.job", metrics=list(metrics), jackknife=jackknife
    )


def job(campaign: Campaign, progress: jobs.Progress, metrics: list[str], jackknife: bool) -> dict[str, Any]:
    computed, message, warnings = evaluate(campaign, progress, metrics, jackknife)
    return {
        "message": " ".join([message, *warnings]),
        "computed": computed,
        "url": reverse("scores", args=[campaign.pk]),
    }


def evaluate(
    campaign: Campaign, progress: jobs.Progress, metrics: Sequence[str] = (), jackknife: bool = False
) -> Outcome:
    """With no metric named: the usual ones that the campaign's texts allow, and those that it already has."""
    plan = Plan(campaign)
    names = checked(metrics, jackknife) if metrics else _usual(plan, jackknife)
    automatic = [name for name in names if name in COMPUTED]
    if metrics:
        _refuse_impossible(plan, automatic)
    differences = plan.differences(automatic).values()
    total = sum(difference.size for difference in differences)
    found: list[Result] = []
    progress(0, total, "Scoring")
    for step in results(plan, [due for difference in differences for due in difference.due]):
        found += step
        progress(len(found), total, "Scoring")

    said = []
    if ESTIMATE in names:
        said.append(store_automatic_scores(campaign, progress))
    store(campaign, found, [pk for difference in differences for pk in difference.obsolete])
    if automatic:
        current = sum(difference.current for difference in differences)
        said.append(f"Computed {total:,} score{pluralize(total)}.")
        said += [f"{current:,} {pluralize(current, 'was,were')} already up to date."] if current else []
    if set(names) & set(MANUAL):
        said.append("The manual pyramid scores are always current, and need no computing.")
    return Outcome(total, " ".join(said), list(_warnings(plan, automatic, found)))


def _usual(plan: Plan, jackknife: bool) -> list[str]:
    possible = [name for name in DEFAULTS if any(plan.entries(name))]
    stored = [name for name, metric in stored_metrics(plan.campaign).items() if not metric.missing()]
    if estimates_of(plan.campaign).exists() and usable_pyramids(plan.campaign):
        stored.append(ESTIMATE)
    if not possible and not stored:
        raise InputError("No topic has both summaries and models or documents to compare them with. Import some first.")
    if jackknife:
        _refuse_impossible(plan, [DEFAULTS[0] + JACKKNIFE])
    return checked([*possible, *stored], jackknife)


def _refuse_impossible(plan: Plan, names: list[str]) -> None:
    for name in names:
        if not any(plan.entries(name)):
            reason = f"{NEEDS_TWO_MODELS} " if name.endswith(JACKKNIFE) else ""
            raise InputError(
                f"{reason}No topic has summaries and {_needs(name)}, which {name} needs. Import them first."
            )


def _needs(name: str) -> str:
    return "two models" if name.endswith(JACKKNIFE) else COMPUTED[name].references


def _warnings(plan: Plan, names: list[str], found: list[Result]) -> Iterator[str]:
    for needed, name in {_needs(name): name for name in names}.items():
        if lacking := len(plan.topics) - sum(1 for _ in plan.entries(name)):
            yield f"The metrics that need {needed} skipped {lacking:,} topic{pluralize(lacking)} without them."
    yield from _undefined(plan.campaign, found)
    if any(COMPUTED[name].details(plan.settings).get("tokenizer") == "classic" for name in names):
        texts = (summary.text for topic in plan.topics.values() for summary in topic.peers + topic.models)
        if count := sum(map(is_mostly_dropped, texts)):
            yield (
                f"ROUGE's classic tokenizer dropped most of {count:,} summar{pluralize(count, 'y,ies')}. "
                "Choose the Unicode tokenizer on the Automatic metrics page, or with --tokenizer unicode."
            )


def _undefined(campaign: Campaign, found: list[Result]) -> Iterator[str]:
    """One warning for each cause, which names the first summaries that it applies to."""
    by_cause = defaultdict(list)
    for result in found:
        if result.value is None:
            by_cause[COMPUTED[result.entry.metric].undefined].append(result)
    topics = dict(campaign.topics.values_list("pk", "name"))
    for cause, own in by_cause.items():
        metrics = dict.fromkeys(result.entry.metric for result in own)
        places = list(dict.fromkeys(f"{summary.system} on {topics.get(entry.topic_id)}" for entry, summary, _ in own))
        more = f" and {len(places) - _MOST_NAMED:,} more" if len(places) > _MOST_NAMED else ""
        yield f"No {' or '.join(metrics)} score where {cause}: {', '.join(places[:_MOST_NAMED])}{more}."
