"""The adjudication screen."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.edits.annotation_store import Values
from annotator.edits.arguments import wording
from annotator.edits.pyramid_store import scus_of
from annotator.models import PeerAnnotation
from corpus.access import Right, requires, user_of
from corpus.errors import InputError
from corpus.models import Campaign
from corpus.views.pages import posted
from scoring.agreement import adjudication
from scoring.agreement.adjudication import Difference, Units
from scoring.agreement.decisions import NO_NAME, annotated_twice
from scoring.pyramids import annotated, weigh


class ChoicesForm(forms.Form):
    based_on = forms.CharField()
    seconds = forms.FloatField(min_value=0, required=False)

    def __init__(self, differences: list[Difference], *args: Any) -> None:
        super().__init__(*args)
        for difference in differences:
            sides = [(0, "first"), (1, "second")]
            self.fields[f"scu-{difference.scu}"] = forms.TypedChoiceField(choices=sides, coerce=int, required=False)

    def sides(self) -> dict[int, int]:
        chosen = {name: side for name, side in self.cleaned_data.items() if name.startswith("scu-") and side != ""}
        return {int(name.removeprefix("scu-")): side for name, side in chosen.items()}


@dataclass(frozen=True)
class Piece:
    """A stretch of the peer in which the matches do not change."""

    text: str
    scus: list[int]
    is_disputed: bool


@requires(Right.READ)
def adjudicate(request: HttpRequest, campaign: Campaign, first: int, second: int) -> HttpResponse:
    if request.method == "POST" and not campaign.can_manage:
        raise PermissionDenied(Right.MANAGE.value)
    rows = annotated_twice(campaign).select_related("topic", "summary", "pyramid")
    one = get_object_or_404(rows, pk=first)
    rivals = rows.filter(pyramid=one.pyramid, summary=one.summary).exclude(pk=first)
    pair = one, get_object_or_404(rivals, pk=second)
    units = [adjudication.units_of(annotation) for annotation in pair]
    differences = adjudication.differences(*units)

    form, chosen = ChoicesForm(differences, posted(request)), {}
    if form.is_valid():
        chosen, data = form.sides(), form.cleaned_data
        try:
            adjudication.settle(campaign, user_of(request), pair, chosen, data["based_on"], data["seconds"] or 0)
        except InputError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, "Saved the adjudication. It now counts, and both originals stay.")
            return to_next_case(campaign)
    elif form.is_bound:
        messages.error(request, "The form was incomplete, and nothing was saved. Check your choices and save again.")

    result = adjudication.adjudication_of(one)
    sides = earlier_sides(differences, result) | chosen
    scores = scores_of(campaign, one)
    disputed = {difference.scu for difference in differences if difference.is_about_presence}
    context = {
        "campaign": campaign,
        "peer": one.summary,
        "first": one,
        "columns": [
            (annotation, annotation.annotator or NO_NAME, scores.get(annotation.pk), pieces(annotation, own, disputed))
            for annotation, own in zip(pair, units, strict=True)
        ],
        "steps": steps(pair, differences, sides),
        "agreed": sum(bool(scu and units[0][scu] and units[1][scu]) for scu in list(units[0])),
        "others": rivals.exclude(pk=second),
        "result": result,
        "result_score": scores.get(result.pk) if result else None,
        "based_on": adjudication.revisions(*pair, result),
    }
    return render(request, "agreement/adjudicate.html", context)


def to_next_case(campaign: Campaign) -> HttpResponse:
    case = next((case for case in adjudication.cases(campaign) if case.is_open), None)
    return redirect("adjudicate", campaign.pk, *case.ids) if case else redirect("agreement", campaign.pk)


def earlier_sides(differences: list[Difference], result: PeerAnnotation | None) -> dict[int, int | None]:
    """What a saved adjudication chose. Without one, only the minor differences start with a choice."""
    if result is None:
        return {difference.scu: 0 for difference in differences if not difference.is_about_presence}
    units = adjudication.units_of(result)
    return {difference.scu: difference.side_of(units) for difference in differences}


def scores_of(campaign: Campaign, annotation: PeerAnnotation) -> dict[int, float]:
    pyramids = weigh(annotation.topic.pyramids.filter(pk=annotation.pyramid_id), campaign.convention)
    return {one.id: one.score.modified for one in annotated(annotation.summary.annotations.all(), pyramids)}


def pieces(annotation: PeerAnnotation, units: Units, disputed: set[int]) -> list[Piece]:
    text = annotation.summary.text
    spans = [(start, end, scu) for scu, matches in units.items() for match in matches for start, end in match["parts"]]
    found = []
    for first, last in pairwise(sorted({0, len(text), *(bound for span in spans for bound in span[:2])})):
        scus = sorted({scu for start, end, scu in spans if start <= first and last <= end})
        found.append(Piece(text[first:last], scus, not disputed.isdisjoint(scus)))
    return found


def steps(
    pair: tuple[PeerAnnotation, PeerAnnotation], differences: list[Difference], sides: dict[int, int | None]
) -> list[dict[str, Any]]:
    pyramid, text = pair[0].pyramid, pair[0].summary.text
    scus, models = scus_of(pyramid), dict(pyramid.model_summaries.values_list("pk", "text"))

    def words(source: str, unit: Values) -> str:
        return wording(source, unit["parts"]) or unit["lost_text"]

    def step(difference: Difference) -> dict[str, Any]:
        scu = scus.get(difference.scu, {"label": "", "weight": None, "contributors": []})
        return {
            "difference": difference,
            "label": scu["label"],
            "weight": scu["weight"] or len(scu["contributors"]),
            "wordings": [words(models.get(one["model"], ""), one) for one in scu["contributors"]],
            "side": sides.get(difference.scu),
            "options": [
                (annotation.annotator or NO_NAME, [(words(text, match), match["comment"]) for match in matches])
                for annotation, matches in zip(pair, difference.sides, strict=True)
            ],
        }

    return list(map(step, differences))
