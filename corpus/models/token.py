import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

from corpus.entry import digest

# Lets people and secret scanners tell what a stray token is.
PREFIX = "tierwise_"


class Token(models.Model):
    """A person's key to the API. Only its hash is kept, and it is random enough that a plain SHA-256 will do."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Returns the secret, which cannot be had again."""
        secret = PREFIX + secrets.token_urlsafe(32)
        cls.objects.create(user=user, name=name, digest=digest(secret))
        return secret
