"""`pyramid-auto`: the modified score that an annotator is expected to give, stored like any automatic metric."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from django.db import transaction
from django.urls import reverse
from more_itertools import sliced

from annotator.assistance.loading import models_of, units_of
from annotator.matching.expected import Estimator
from annotator.matching.features import MOST_WORDS, can_compare
from annotator.matching.weights import shipped_weights
from annotator.models import Pyramid
from corpus.entry import digest
from corpus.errors import InputError
from corpus.jobs import Progress
from corpus.models import Campaign, Summary
from scoring.metrics.names import ESTIMATE
from scoring.metrics.pyramid import CONVENTIONS
from scoring.models import DIGEST_START, Score
from scoring.pyramids import WeighedPyramid, weigh


def store_automatic_scores(campaign: Campaign, progress: Progress) -> str:
    """Estimate every current peer, annotated or not, against its topic's main pyramid."""
    pyramids = usable_pyramids(campaign)
    if not pyramids:
        raise InputError(f"{ESTIMATE} needs a finished pyramid, and {campaign} has none. Finish or import one first.")
    stored = Score.objects.filter(topic__campaign=campaign, metric=ESTIMATE)
    previous = {(score.topic_id, score.system): score for score in stored}
    peers = defaultdict(list)
    for peer in Summary.objects.filter(topic__in=list(pyramids), kind=Summary.Kind.PEER, is_current=True):
        peers[peer.topic_id].append(peer)

    scores: list[Score] = []
    for done, (topic, pyramid) in enumerate(pyramids.items()):
        progress(done, len(pyramids), f"Estimating {pyramid.row.topic}")
        scores += _estimates(pyramid, peers[topic], previous)
    fresh = [score for score in scores if score.pk is None]
    kept = {score.pk for score in scores}
    with transaction.atomic():
        # Locking the campaign makes a second run wait, and then replace these rows instead of colliding with them.
        Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
        outdated = [pk for pk in stored.values_list("pk", flat=True) if pk not in kept]
        for ids in sliced(outdated, 500):
            Score.objects.filter(pk__in=ids).delete()
        Score.objects.bulk_create(fresh, batch_size=1000)
    without = campaign.topics.count() - len(pyramids)
    note = f" Topics with no finished pyramid, and so no estimate: {without:,}." if without else ""
    return f"{ESTIMATE}: {len(fresh):,} estimated, {len(scores) - len(fresh):,} already up to date.{note}"


def job(campaign: Campaign, progress: Progress) -> dict[str, Any]:
    message = store_automatic_scores(campaign, progress)
    return {"message": message, "url": reverse("estimates", args=[campaign.pk]), "redirect": True}


def usable_pyramids(campaign: Campaign) -> dict[int, WeighedPyramid]:
    """By topic id, the main pyramids that peers can be annotated against."""
    weighed = weigh(Pyramid.objects.filter(topic__campaign=campaign), campaign.convention).values()
    return {each.row.topic_id: each for each in weighed if each.is_main and each.row.is_finished and each.has_scores}


def basis_of(pyramid: WeighedPyramid) -> str:
    """The pyramid's part of an estimate's inputs. Its revision changes with each edit."""
    return digest(repr((pyramid.row.name, pyramid.row.revision, pyramid.weights, _signature(pyramid))))[DIGEST_START:]


def inputs_of(pyramid: WeighedPyramid) -> Callable[[Summary], str]:
    """For each peer, a digest that changes when its estimate may."""
    basis = basis_of(pyramid)
    return lambda peer: peer.digest[:DIGEST_START] + basis


def _signature(pyramid: WeighedPyramid) -> str:
    return f"{pyramid.tiers.signature}|estimate:{shipped_weights().version}"


def _estimator(pyramid: Pyramid) -> Estimator:
    models = models_of(pyramid)
    if not can_compare(units := units_of(pyramid, models)):
        raise InputError(
            f"Topic {pyramid.topic}: the labels and contributors of pyramid {pyramid} are too long for {ESTIMATE}, "
            f"which takes about {MOST_WORDS:,} words. Split the topic, or make a smaller pyramid its main one."
        )
    return Estimator(units, list(models.values()))


def _estimates(pyramid: WeighedPyramid, peers: list[Summary], known: dict[tuple[int, str], Score]) -> Iterator[Score]:
    estimator, inputs_for = None, inputs_of(pyramid)
    for peer in peers:
        inputs = inputs_for(peer)
        if (score := known.get((peer.topic_id, peer.system))) and score.inputs == inputs:
            yield score
            continue
        if estimator is None:
            estimator = _estimator(pyramid.row)
        value = estimator.expected_weight(peer.text) / pyramid.tiers.max_modified
        yield Score(
            topic_id=peer.topic_id,
            system=peer.system,
            metric=ESTIMATE,
            value=min(value, CONVENTIONS[pyramid.convention].cap),
            signature=_signature(pyramid),
            inputs=inputs,
        )
