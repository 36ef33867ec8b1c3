"""Methods that look only at where a sentence stands."""

import random

from summarizers.methods.material import Material, Selection

ONLY_COPIES = 1.0  # A baseline has no check for redundancy, beyond not saying the same thing twice.


def at_random(material: Material) -> Selection:
    shuffled = random.Random(material.settings.seed).sample(material.sentences, len(material.sentences))
    return Selection(material.fill(shuffled, ONLY_COPIES))


def lead(material: Material) -> Selection:
    """Every document's first sentence, then every second one, and so on."""
    ranked = sorted(material.sentences, key=lambda sentence: (sentence.position, sentence.document))
    return Selection(material.fill(ranked, ONLY_COPIES))


def latest_lead(material: Material) -> Selection:
    """The newest document from its start. An undated document counts as newest only where none has a date."""
    newest = max(
        {sentence.document for sentence in material.sentences},
        key=lambda index: (material.documents[index].date is not None, index),
    )
    ranked = [sentence for sentence in material.sentences if sentence.document == newest]
    return Selection(material.fill(ranked, ONLY_COPIES))


def last(material: Material) -> Selection:
    """Every document's last sentence, then every last but one, and so on."""
    end = {sentence.document: sentence.position for sentence in material.sentences}
    ranked = sorted(material.sentences, key=lambda one: (end[one.document] - one.position, one.document))
    return Selection(material.fill(ranked, ONLY_COPIES))
