"""What changing a frozen pyramid does to its annotations: no decision is lost, and doubtful ones are flagged."""

import json
from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User

from annotator.models import Match, PeerAnnotation, Pyramid, State
from corpus.entry import digest


def freeze_or_thaw(pyramid: Pyramid, scus: dict[int, Any], user: User) -> None:
    """Reopening notes what each SCU meant, so that finishing can tell which ones changed."""
    now = {str(number): meaning(scu) for number, scu in scus.items()}
    if pyramid.is_finished and pyramid.frozen_as is not None:
        flag_changes(pyramid, pyramid.frozen_as, now, user)
    pyramid.frozen_as = None if pyramid.is_finished else now
    pyramid.save(update_fields=["frozen_as"])


def meaning(scu: dict[str, Any]) -> str:
    return digest(json.dumps([scu["label"], scu["weight"], sorted(c["parts"] for c in scu["contributors"])]))[:16]


def flag_changes(pyramid: Pyramid, then: dict[str, str], now: dict[str, str], user: User) -> None:
    """A changed SCU concerns those who matched it. A new one could be in any peer."""
    new = {int(number) for number in now.keys() - then.keys()}
    changed = [int(number) for number in now.keys() & then.keys() if now[number] != then[number]]
    concerns: dict[int, set[int]] = defaultdict(set)
    matches = Match.objects.filter(scu__pyramid=pyramid, scu__number__in=changed)
    for annotation_id, number in matches.values_list("annotation_id", "scu__number"):
        concerns[annotation_id].add(number)
    for annotation in locked_annotations(pyramid):
        if numbers := new | concerns[annotation.pk]:
            annotation.absent = sorted(set(annotation.absent) - new)
            record(annotation, {*annotation.review, *numbers}, f"The pyramid changed: see {listed(numbers)}", user)


def move_matches(pyramid: Pyramid, removed: list[int], target: int | None, user: User) -> list[list[int]]:
    """Matches follow a merge, and become unmatched units after a deletion. Returns what `return_matches` needs."""
    annotations = locked_annotations(pyramid)
    matches = Match.objects.filter(scu__pyramid=pyramid, scu__number__in=removed)
    moved = [list(row) for row in matches.values_list("annotation_id", "number", "scu__number")]
    if moved:
        matches.update(scu=pyramid.scus.get(number=target) if target else None)
    fate = f"merged into SCU {target}" if target else "removed from the pyramid"
    for annotation in annotations:
        if numbers := {scu for pk, _, scu in moved if pk == annotation.pk}:
            record(annotation, {*annotation.review, *numbers}, f"{listed(numbers)} was {fate}", user, keep_undo=False)
    return moved


def return_matches(pyramid: Pyramid, moved: list[list[int]], user: User) -> None:
    for annotation in locked_annotations(pyramid) if moved else []:
        own = {match: scu for pk, match, scu in moved if pk == annotation.pk}
        # Whoever has reviewed the annotation since has made a newer decision.
        own = {match: scu for match, scu in own.items() if scu in annotation.review}
        for match, scu in own.items():
            annotation.matches.filter(number=match).update(scu=pyramid.scus.get(number=scu))
        if numbers := set(own.values()):
            record(annotation, set(annotation.review) - numbers, f"{listed(numbers)} came back", user, keep_undo=False)


def locked_annotations(pyramid: Pyramid) -> list[PeerAnnotation]:
    return [row for row in pyramid.annotations.select_for_update().order_by("pk") if row.state != State.ASSIGNED]


def record(annotation: PeerAnnotation, review: set[int], description: str, user: User, keep_undo: bool = True) -> None:
    """The new revision also brings any open tab up to date before it can write."""
    annotation.review = sorted(review)
    annotation.revision += 1
    if not keep_undo:
        annotation.undo_stack, annotation.redo_stack = [], []
    annotation.save()
    annotation.changes.create(
        revision=annotation.revision,
        user_id=user.pk,
        annotator=user.username,
        action="pyramid_changed",
        description=description,
    )


def listed(numbers: set[int]) -> str:
    return "SCU " + ", ".join(map(str, sorted(numbers)))
