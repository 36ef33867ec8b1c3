"""Whose work a person may open and change."""

from typing import TypeVar

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotator.models import Work
from corpus.models import Campaign

W = TypeVar("W", bound=Work)


def visible(work: QuerySet[W], campaign: Campaign, user: User) -> QuerySet[W]:
    """A blind annotator sees only their own work. `campaign` comes from corpus.access."""
    in_campaign = work.filter(topic__campaign=campaign)
    return in_campaign if campaign.can_read else in_campaign.filter(user=user)


def may_edit(work: Work, campaign: Campaign, user: User) -> bool:
    return campaign.can_manage or (campaign.can_work and work.user_id == user.pk)
