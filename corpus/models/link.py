from django.conf import settings
from django.db import models

from corpus.models.campaign import Campaign, Role


class Link(models.Model):
    """A secret address that works once. Only its hash is stored, so it can be shown only as it is made."""

    class Purpose(models.TextChoices):
        OWNER = "owner"
        INVITATION = "invitation"
        RESET = "reset"

    purpose = models.CharField(max_length=20, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
    issuer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, blank=True, related_name="links")
    role = models.CharField(max_length=20, choices=Role, blank=True)
    note = models.CharField(max_length=100, blank=True, help_text="Whom an invitation is meant for.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="resets")

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} link {self.pk}"
