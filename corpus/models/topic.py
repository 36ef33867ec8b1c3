from django.db import models
from django.urls import reverse

from corpus.models.campaign import Campaign


class Topic(models.Model):
    """What is summarized. Its reader has already read the earlier sets of its group."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="topics")
    name = models.CharField(max_length=100)
    title = models.TextField(blank=True)
    narrative = models.TextField(blank=True)
    group = models.CharField(max_length=100, blank=True)
    set = models.CharField(max_length=20, blank=True)
    # The names in a topic file, by which documents that are imported later find their topic.
    listed_documents = models.JSONField(default=list, blank=True, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(name="topic_name_is_unique", fields=["campaign", "name"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("topic", args=[self.campaign_id, self.pk])

    def earlier_sets(self) -> models.QuerySet["Topic"]:
        in_group = Topic.objects.filter(campaign_id=self.campaign_id, group=self.group).exclude(group="")
        return in_group.filter(set__lt=self.set).exclude(set="").order_by("set")


class Document(models.Model):
    """A source text. One that belongs to several topics has a row for each."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=200)
    headline = models.TextField(blank=True)
    date = models.DateField(null=True, blank=True)
    text = models.TextField(blank=True)

    class Meta:
        ordering = [models.F("date").asc(nulls_last=True), "name"]
        constraints = [models.UniqueConstraint(name="document_name_is_unique", fields=["topic", "name"])]

    def __str__(self) -> str:
        return self.name
