"""Which metrics can be asked for, and the campaign's settings for them."""

from collections.abc import Iterable
from dataclasses import asdict
from difflib import get_close_matches
from typing import Any

from django.db.models import QuerySet

from corpus.errors import InputError
from corpus.models import Campaign
from scoring.metrics.catalog import METRICS
from scoring.metrics.metric import Metric
from scoring.metrics.names import ESTIMATE, JACKKNIFE, PYRAMID_METRICS
from scoring.metrics.settings import Settings
from scoring.models import Score

MANUAL = [name + end for name in PYRAMID_METRICS for end in ("", JACKKNIFE)]
# NIST's ROUGE measures, and the other metrics that need nothing installed.
DEFAULTS = [name for name in METRICS if name not in ("rouge-s4", "rouge-be") and not name.endswith(("-p", "-f"))]
COMPUTED = {**METRICS, **{name + JACKKNIFE: one for name, one in METRICS.items() if one.references == "models"}}
# A campaign's peers are cut to its word limit as texts, so its metrics have no limit of their own.
OPTIONS = [name for name in asdict(Settings()) if name != "word_limit"]


def metric_names() -> list[str]:
    return [*COMPUTED, ESTIMATE, *MANUAL]


def checked(names: Iterable[str], jackknife: bool) -> list[str]:
    """The names without repeats, each followed by its jackknifed form if that is wanted and exists."""
    chosen = []
    for name in (name.strip().lower() for name in names):
        if name not in metric_names():
            close = " or ".join(get_close_matches(name, metric_names(), 2))
            advice = f"Did you mean {close}?" if close else f"The usual ones are {', '.join(DEFAULTS)}."
            raise InputError(f"There is no metric named “{name}”. {advice}")
        if name in COMPUTED and (missing := COMPUTED[name].missing()):
            raise InputError(missing)
        chosen += [name, name + JACKKNIFE] if jackknife and name + JACKKNIFE in COMPUTED else [name]
    return list(dict.fromkeys(chosen))


def stored_metrics(campaign: Campaign) -> dict[str, Metric]:
    """The automatic metrics that the campaign has scores for."""
    names = set(Score.objects.filter(topic__campaign=campaign).values_list("metric", flat=True).distinct())
    return {name: metric for name, metric in COMPUTED.items() if name in names}


def estimates_of(campaign: Campaign) -> QuerySet[Score]:
    return Score.objects.filter(topic__campaign=campaign, metric=ESTIMATE)


def settings_of(campaign: Campaign) -> Settings:
    return Settings(**{name: value for name, value in campaign.metric_options.items() if name in OPTIONS})


def change_settings(campaign: Campaign, **options: Any) -> None:
    campaign.metric_options = campaign.metric_options | options
    settings_of(campaign)
    campaign.save(update_fields=["metric_options"])
