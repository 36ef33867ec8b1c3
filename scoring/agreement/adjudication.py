"""Settling the differences between two annotations of a peer, in a third annotation that counts instead of them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotator.edits import ANNOTATION, Command, StaleWrite, perform
from annotator.edits.annotation_store import AnnotationStore, Values, matches_of
from annotator.edits.engine import named
from annotator.edits.store import Edit
from annotator.models import Match, PeerAnnotation, Pyramid, State
from corpus.errors import InputError
from corpus.models import Campaign
from corpus.ordering import natural_key
from scoring.agreement.decisions import NO_NAME, annotated_twice

# DUCView's number for the units that match no SCU.
UNMATCHED = 0
Units = dict[int, list[Values]]


@dataclass(frozen=True)
class Difference:
    """An SCU that the two matched a different number of times. Where they agree on that, so do their scores."""

    scu: int
    sides: tuple[list[Values], list[Values]]

    @property
    def is_about_presence(self) -> bool:
        """The others are about repetitions and unmatched units, which change only the original score."""
        return self.scu != UNMATCHED and not all(self.sides)

    def side_of(self, units: Units) -> int | None:
        counts = [len(side) for side in self.sides]
        return counts.index(len(units[self.scu])) if len(units[self.scu]) in counts else None


def units_of(annotation: PeerAnnotation) -> Units:
    units = defaultdict(list)
    for match in matches_of(annotation).values():
        units[match["scu"] or UNMATCHED].append(match)
    return units


def differences(first: Units, second: Units) -> list[Difference]:
    """Those about presence first, in the order of the text."""
    found = [
        Difference(scu, (first[scu], second[scu])) for scu in {*first, *second} if len(first[scu]) != len(second[scu])
    ]

    def start(difference: Difference) -> int:
        return min((part[0] for side in difference.sides for match in side for part in match["parts"]), default=0)

    return sorted(found, key=lambda one: (not one.is_about_presence, one.scu == UNMATCHED, start(one), one.scu))


def adjudication_of(annotation: PeerAnnotation) -> PeerAnnotation | None:
    return annotation.summary.annotations.filter(pyramid=annotation.pyramid_id, is_adjudication=True).first()


def revisions(first: PeerAnnotation, second: PeerAnnotation, result: PeerAnnotation | None) -> str:
    """What the choices were based on."""
    return f"{first.revision}-{second.revision}-{result.revision if result else 0}"


def adjudicate(store: AnnotationStore, /, matches: list[Values], between: str) -> Edit:
    replaced = dict.fromkeys(map(str, store.matches)) | {str(n): match for n, match in enumerate(matches, 1)}
    absent = sorted(store.scu_ids.keys() - {match["scu"] for match in matches})
    is_checklist = store.campaign.mode == Campaign.Mode.CHECKLIST
    fields = {"state": State.FINISHED, "review": [], "absent": absent if is_checklist else []}
    return Edit(f"Adjudicated between {between}", {"matches": replaced, "fields": fields})


ADJUDICATION = replace(ANNOTATION, actions=named(adjudicate))


@transaction.atomic
def settle(
    campaign: Campaign,
    user: User,
    pair: tuple[PeerAnnotation, PeerAnnotation],
    sides: Mapping[int, int],
    based_on: str,
    seconds: float = 0,
) -> PeerAnnotation:
    """`sides` says, by SCU, whose matches to take: 0 or 1. Where the two agree, the first one's spans are kept."""
    first, second = pair
    if not Pyramid.objects.select_for_update().get(pk=first.pyramid_id).is_finished:
        raise InputError("The pyramid is being changed. Adjudicate once it is frozen again.")
    for annotation in pair:
        annotation.refresh_from_db(fields=["revision"])
    result = adjudication_of(first)
    if revisions(first, second, result) != based_on:
        raise StaleWrite("One of these annotations changed while you were deciding. Check your choices and save again.")
    units = units_of(first)
    for difference in differences(units, units_of(second)):
        if difference.scu not in sides:
            raise InputError("Choose a side for every difference, then save.")
        units[difference.scu] = difference.sides[sides[difference.scu]]

    result = result or PeerAnnotation.objects.create(
        topic_id=first.topic_id,
        pyramid_id=first.pyramid_id,
        summary_id=first.summary_id,
        user=user,
        annotator=user.username,
        is_adjudication=True,
    )
    arguments = {
        "matches": [match | {"origin": Match.Origin.HAND} for of_scu in units.values() for match in of_scu],
        "between": " and ".join(annotation.annotator or NO_NAME for annotation in pair),
    }
    command = Command(action="adjudicate", arguments=arguments, revision=result.revision, seconds=seconds)
    return perform(ADJUDICATION, campaign, result.pk, user, command)[0]


@dataclass(frozen=True)
class Case:
    """A peer that was annotated more than once, by the two annotations that are furthest apart."""

    topic: str
    system: str
    ids: tuple[int, int]
    names: list[str]
    disputed: int
    """SCUs that only one of the two found."""
    differs: bool
    is_settled: bool

    @property
    def is_open(self) -> bool:
        return self.differs and not self.is_settled


def cases(campaign: Campaign) -> list[Case]:
    """Open ones first, a topic at a time."""
    annotations = annotated_twice(campaign)
    counts: dict[int, Counter[int | None]] = defaultdict(Counter)
    for pk, scu in Match.objects.filter(annotation__in=annotations).values_list("annotation", "scu"):
        counts[pk][scu] += 1
    results = PeerAnnotation.objects.filter(topic__campaign=campaign, is_adjudication=True, state=State.FINISHED)
    settled = set(results.filter(review=[]).values_list("pyramid", "summary"))
    rivals: dict[tuple[Any, ...], dict[int, str]] = defaultdict(dict)
    columns = "pk", "annotator", "topic__name", "summary__system", "pyramid", "summary"
    for pk, name, *peer in annotations.order_by("annotator", "pk").values_list(*columns):
        rivals[tuple(peer)][pk] = name or NO_NAME

    def distance(ids: tuple[int, int]) -> tuple[int, bool]:
        first, second = counts[ids[0]], counts[ids[1]]
        return len((first.keys() ^ second.keys()) - {None}), first != second

    found = []
    for (topic, system, pyramid, summary), names in rivals.items():
        ids = max(combinations(names, 2), key=distance)
        found.append(Case(topic, system, ids, list(names.values()), *distance(ids), (pyramid, summary) in settled))
    return sorted(found, key=lambda case: (not case.is_open, natural_key(case.topic), -case.disputed, case.ids))
