from django.db import models

from corpus.models import Topic


class Score(models.Model):
    """A computed or imported score. The manual scores are not stored: they are worked out whenever they are read."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="scores", db_index=False)
    # A name and not a summary, since scores are kept for summaries that nobody supplied.
    system = models.CharField(max_length=100)
    metric = models.CharField(max_length=100)
    value = models.FloatField(null=True, blank=True, help_text="Empty where the metric is undefined.")
    signature = models.TextField(blank=True)
    is_imported = models.BooleanField(default=False)
    inputs = models.CharField(max_length=64, blank=True, help_text="A digest of all that it was computed from.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_score_for_a_metric", fields=["topic", "system", "metric"])]

    def __str__(self) -> str:
        return f"{self.metric} of {self.system}"
