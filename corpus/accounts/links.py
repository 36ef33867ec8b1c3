"""Making and using the one-time links that stand in for email."""

import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from corpus.access import campaigns_of
from corpus.entry import digest
from corpus.errors import InputError
from corpus.models import Campaign, Link, Role

ROUTES = {Link.Purpose.OWNER: "set-up", Link.Purpose.INVITATION: "join", Link.Purpose.RESET: "reset-password"}


class DeadLink(Exception):
    """The link is unknown, used, expired or withdrawn."""


def owner_link() -> str | None:
    """The path at which to make the site's owner, or None if there is one."""
    return None if has_owner() else issue(Link.Purpose.OWNER, days=1)


def invitation_link(campaign: Campaign, issuer: User, role: str, days: int = 7, note: str = "") -> str:
    return issue(Link.Purpose.INVITATION, days, campaign=campaign, issuer=issuer, role=role, note=note)


def reset_link(campaign: Campaign, issuer: User, user: User) -> str:
    if not may_reset(issuer, user):
        raise InputError(
            f"{user} has rights outside the campaigns that you manage, and the link would give them to you. "
            "Ask the site's owner for it."
        )
    user.resets.all().delete()
    return issue(Link.Purpose.RESET, days=1, campaign=campaign, issuer=issuer, user=user)


def issue(purpose: Link.Purpose, days: int, **fields: Any) -> str:
    token, now = secrets.token_urlsafe(24), timezone.now()
    Link.objects.filter(expires__lte=now).delete()
    Link.objects.create(purpose=purpose, digest=digest(token), expires=now + timedelta(days=days), **fields)
    return reverse(ROUTES[purpose], args=[token])


def find(purpose: Link.Purpose, token: str) -> Link:
    link = Link.objects.filter(purpose=purpose, digest=digest(token), expires__gt=timezone.now()).first()
    if link is None or not could_be_issued_now(link):
        raise DeadLink
    return link


def use_up(link: Link) -> None:
    """Call it in the transaction that does the link's work. Of two requests at once, only one deletes the row."""
    links = Link.objects.filter(purpose=link.purpose)
    deleted, _ = (links if link.purpose == Link.Purpose.OWNER else links.filter(pk=link.pk)).delete()
    if not deleted:
        raise DeadLink


def could_be_issued_now(link: Link) -> bool:
    """Rights can change between the making of a link and its use."""
    if link.issuer is None:
        return not has_owner()
    if not link.issuer.is_active or not managed_by(link.issuer).filter(links=link).exists():
        return False
    if link.user is None:
        return True
    return link.user.memberships.filter(campaign=link.campaign).exists() and may_reset(link.issuer, link.user)


def may_reset(issuer: User, user: User) -> bool:
    """Whoever holds a reset link can become that user, so the user must have no right that the issuer lacks."""
    if not user.is_active:
        return False
    if issuer.is_superuser:
        return True
    elsewhere = user.memberships.exclude(campaign__in=managed_by(issuer).values("pk"))
    return not (user.is_superuser or user.is_staff or elsewhere.exists())


def managed_by(user: User) -> QuerySet[Campaign]:
    return campaigns_of(user).filter(role=Role.MANAGER)  # type: ignore[misc]  # an annotation


def has_owner() -> bool:
    return User.objects.filter(is_superuser=True).exists()
