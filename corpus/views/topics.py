from collections import Counter

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from corpus.access import Right, requires
from corpus.forms import TopicForm
from corpus.models import Campaign, Topic
from corpus.views.pages import confirm_deletion, form_page, posted

CONTENTS = {
    "Documents": "documents",
    "Summaries": "summaries",
    "Pyramids": "pyramids",
    "Peer annotations": "peerannotations",
    "Ratings": "ratings",
    "Timed trials": "trials",
}


@requires(Right.MANAGE)
def edit(request: HttpRequest, campaign: Campaign, topic: int | None = None) -> HttpResponse:
    row = Topic(campaign=campaign) if topic is None else get_object_or_404(campaign.topics, pk=topic)
    form = TopicForm(posted(request), instance=row)
    if form.is_valid():
        return redirect(form.save())
    if topic is None:
        return form_page(request, form, "New topic", "Create topic", campaign.get_absolute_url())
    delete_url = reverse("delete-topic", args=[campaign.pk, topic])
    return form_page(request, form, "Edit topic", "Save", row.get_absolute_url(), delete_url=delete_url)


@requires(Right.MANAGE)
def delete(request: HttpRequest, campaign: Campaign, topic: int) -> HttpResponse:
    row = get_object_or_404(campaign.topics, pk=topic)
    losses = contents(campaign.topics.filter(pk=topic))
    return confirm_deletion(request, [row], f"topic {row}", losses, row.get_absolute_url(), campaign.get_absolute_url())


def contents(topics: QuerySet[Topic]) -> Counter[str]:
    return Counter({title: topics.aggregate(n=Count(relation))["n"] for title, relation in CONTENTS.items()})
