"""The heavy SCUs that one system misses, topic by topic: as annotated, or else as estimated."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.models import SCU, PeerAnnotation, Pyramid, State
from corpus.access import Right, requires
from corpus.models import Campaign, Summary
from corpus.ordering import natural_key
from scoring.dashboard.chances import estimated_chances
from scoring.dashboard.explanation import colour_step, is_heavy
from scoring.pyramids import Annotated, annotated, shares, that_count, weigh

# An estimate reads its whole pyramid, so a page's work is bounded by this.
TOPICS_A_PAGE = 10


class Miss(NamedTuple):
    label: str
    weight: int
    step: int
    chance: float  # That the peer has it after all: the share of its annotators who found it, or the estimate.
    others_with_it: int


class PeerMisses(NamedTuple):
    peer: Summary
    is_estimate: bool
    heavy: int
    others: int
    misses: list[Miss] | None  # None if the pyramid is too large for an estimate.


class SystemForm(forms.Form):
    system = forms.ChoiceField()


@requires(Right.READ)
def system_misses(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    with_pyramid = Pyramid.objects.filter(topic__campaign=campaign, state=State.FINISHED).values("topic")
    peers = Summary.objects.filter(topic__in=with_pyramid, kind=Summary.Kind.PEER, is_current=True)
    systems = sorted(peers.order_by().values_list("system", flat=True).distinct(), key=natural_key)
    context: dict[str, Any] = {"campaign": campaign}
    if system := request.GET.get("system", "").replace("\0", "") or next(iter(systems), ""):
        form = SystemForm(initial={"system": system})
        form.fields["system"].choices = [(name, name) for name in dict.fromkeys([*systems, system])]  # type: ignore[attr-defined]
        own = sorted(peers.filter(system=system).select_related("topic"), key=lambda one: natural_key(one.topic.name))
        page = Paginator(own, TOPICS_A_PAGE).get_page(request.GET.get("page"))
        rows = list(misses_of(list(page), campaign.convention))
        context |= {"form": form, "system": system, "page": page, "rows": rows}
        context["has_estimates"] = any(row.is_estimate for row in rows)
    return render(request, "scoring/dashboard/misses.html", context)


def misses_of(peers: Sequence[Summary], convention: str) -> Iterator[PeerMisses]:
    topics = [peer.topic_id for peer in peers]
    pyramids = weigh(Pyramid.objects.filter(topic__in=topics), convention)
    main = {one.row.topic_id: one for one in pyramids.values() if one.is_main and one.has_scores}
    scus = SCU.objects.filter(pyramid__in=list(pyramids)).values_list("pyramid_id", "number", "label")
    labels = {(pyramid, number): label for pyramid, number, label in scus}
    finished = PeerAnnotation.objects.filter(topic__in=topics, state=State.FINISHED, summary__is_current=True)
    counted = that_count(annotated(finished, pyramids))
    by_pyramid: dict[int, dict[str, list[Annotated]]] = defaultdict(lambda: defaultdict(list))
    for annotations in counted.values():
        for one in annotations:
            by_pyramid[one.pyramid.row.pk][one.system].append(one)

    against, unannotated = {}, {}
    for peer in peers:
        if own := counted.get((peer.topic_id, peer.system)):
            against[peer] = own[-1].pyramid
        elif peer.topic_id in main:
            against[peer] = unannotated[peer] = main[peer.topic_id]
    estimates = estimated_chances(unannotated)

    for peer, pyramid in against.items():
        others = {system: shares(found) for system, found in by_pyramid[pyramid.row.pk].items()}
        is_estimate = peer in unannotated
        chances = estimates.get(peer) if is_estimate else others.pop(peer.system)
        if chances is None:
            yield PeerMisses(peer, False, 0, len(others), None)
            continue
        top = max(pyramid.weights.values())
        heavy = {number: weight for number, weight in pyramid.weights.items() if is_heavy(weight, top)}
        misses = [
            Miss(
                labels.get((pyramid.row.pk, number), ""),
                weight,
                colour_step(weight, top),
                chances.get(number, 0),
                sum(_has(theirs, number) for theirs in others.values()),
            )
            for number, weight in heavy.items()
            if not _has(chances, number)
        ]
        misses.sort(key=lambda miss: (-miss.weight, -miss.others_with_it))
        yield PeerMisses(peer, is_estimate, len(heavy), len(others), misses)


def _has(chances: dict[int, float], scu: int) -> bool:
    return chances.get(scu, 0) > 0.5
