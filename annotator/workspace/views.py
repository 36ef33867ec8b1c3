from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotator.access import visible
from annotator.models import PeerAnnotation, Pyramid
from corpus.access import Right, requires, user_of
from corpus.models import Campaign


@requires(Right.VISIT)
def pyramid(request: HttpRequest, campaign: Campaign, pyramid: int) -> HttpResponse:
    return redirect(get_object_or_404(visible(Pyramid.objects.all(), campaign, user_of(request)), pk=pyramid).topic)


@requires(Right.VISIT)
def annotation(request: HttpRequest, campaign: Campaign, annotation: int) -> HttpResponse:
    rows = visible(PeerAnnotation.objects.all(), campaign, user_of(request))
    return redirect(get_object_or_404(rows, pk=annotation).topic)
