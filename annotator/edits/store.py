"""A piece of work, read and written as plain values.

A delta holds new values for some of it: `fields` for the row itself, and `scus` or `matches` by number, with None for
one that is removed. History stores deltas, and the workspaces apply the same ones to their copy.
"""

from dataclasses import dataclass
from typing import Any, Generic

from django.contrib.auth.models import User

from annotator.access import W
from corpus.models import Campaign

Delta = dict[str, Any]


@dataclass(frozen=True)
class Edit:
    description: str
    delta: Delta


class Store(Generic[W]):
    def __init__(self, work: W, campaign: Campaign, user: User) -> None:
        self.work = work
        self.campaign = campaign
        self.user = user

    def check(self, action: str) -> None:
        """Raise InputError if the work's state rules the action out."""

    def apply(self, delta: Delta) -> Delta:
        """Write `delta`, and return the one that would put things back. The caller saves the work's own row."""
        fields = delta.get("fields", {})
        before = {name: getattr(self.work, name) for name in fields}
        for name, value in fields.items():
            setattr(self.work, name, value)
        return {"fields": before} if before else {}
