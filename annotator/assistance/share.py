"""Which annotations come with help."""

import random
from typing import Any

from django.db import transaction
from more_itertools import sliced

from annotator.models import PeerAnnotation, State
from corpus.models import Campaign


def follow_help_share(instance: Campaign, raw: bool, update_fields: frozenset[str] | None, **_: Any) -> None:
    """When a manager changes the share, chance decides again for all that is handed out and not yet begun."""
    if raw or instance.pk is None or (update_fields is not None and "help_share" not in update_fields):
        return
    if not Campaign.objects.filter(pk=instance.pk).exclude(help_share=instance.help_share).exists():
        return
    waiting = PeerAnnotation.objects.filter(topic__campaign=instance, state=State.ASSIGNED, is_adjudication=False)
    with transaction.atomic():
        helped = [pk for pk in waiting.values_list("pk", flat=True) if random.randrange(100) < instance.help_share]
        waiting.update(assisted=False)
        for ids in sliced(helped, 500):
            waiting.filter(pk__in=ids).update(assisted=True)
