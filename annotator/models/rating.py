from django.db import models
from django.urls import reverse

from annotator.models.work import Work
from corpus.models import Campaign, Summary


class RatingScale(models.Model):
    """A question that raters answer with a whole number. Its answers are the metric of this name."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scales")
    metric = models.SlugField(max_length=100)
    title = models.CharField(max_length=200)
    question = models.TextField(blank=True)
    low = models.SmallIntegerField(default=1)
    high = models.SmallIntegerField(default=5)
    low_label = models.CharField(max_length=100, default="Very poor")
    high_label = models.CharField(max_length=100, default="Very good")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(name="one_scale_for_a_metric", fields=["campaign", "metric"]),
            models.CheckConstraint(name="scale_runs_upwards", condition=models.Q(low__lt=models.F("high"))),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def points(self) -> range:
        return range(self.low, self.high + 1)


class Rating(Work):
    """One person's answers about one summary."""

    system = models.CharField(max_length=100)
    # Imported ratings are kept even where nobody supplied the summary.
    summary = models.ForeignKey(Summary, models.CASCADE, null=True, blank=True, related_name="ratings")
    values = models.JSONField(default=dict, blank=True, help_text="The answer for each scale's metric.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_rating_for_each_account", fields=["summary", "user"]),
        ]

    def __str__(self) -> str:
        return f"Rating {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("rating", args=[self.topic.campaign_id, self.pk])
