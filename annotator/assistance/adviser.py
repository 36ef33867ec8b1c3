"""A pyramid prepared for suggestions, kept between requests for as long as the database says it is unchanged."""

from collections.abc import Sequence
from functools import lru_cache

from annotator.assistance.loading import decisions_of, models_of, units_of
from annotator.assistance.sources import Source
from annotator.matching.ranking import Matcher
from annotator.matching.records import JudgedPeer
from annotator.models import Pyramid
from corpus.models import Summary


class Adviser:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self._read: dict[int, tuple[object, JudgedPeer]] = {}

    def judged(self, sources: Sequence[Source]) -> list[JudgedPeer]:
        """Their decisions. Only annotations that are new or were changed are read again."""
        unread = {each.pk: each.version for each in sources if self._read.get(each.pk, [None])[0] != each.version}
        if unread:
            self._read.update({pk: (unread[pk], peer) for pk, peer in decisions_of(unread).items()})
        return [self._read[each.pk][1] for each in sources if each.pk in self._read]


def adviser_for(pyramid: Pyramid) -> Adviser | None:
    """None for a pyramid with no SCUs."""
    # Ids can recur once a backup is restored or a campaign is deleted; the moment of creation does not.
    texts = Summary.objects.filter(topic_id=pyramid.topic_id, is_current=True).order_by("pk")
    return _prepare(pyramid, pyramid.revision, tuple(texts.values_list("digest", "topic__campaign__created")))


@lru_cache(maxsize=24)
def _prepare(pyramid: Pyramid, *_version: object) -> Adviser | None:
    models = models_of(pyramid)
    if not (units := units_of(pyramid, models)):
        return None
    peers = Summary.objects.filter(topic_id=pyramid.topic_id, kind=Summary.Kind.PEER, is_current=True)
    return Adviser(Matcher(units, list(models.values()), list(peers.order_by("system").values_list("text", flat=True))))
