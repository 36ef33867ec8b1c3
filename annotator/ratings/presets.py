"""The scales of DUC and TAC, with their questions in our words."""

from typing import Any

SCALES: dict[str, dict[str, Any]] = {
    "responsiveness": {
        "title": "Responsiveness",
        "question": "How much of the information that the topic asks for does the summary give?",
    },
    "overall-responsiveness": {
        "title": "Overall responsiveness",
        "question": "How well does the summary meet the topic’s need, in both content and language?",
    },
    "quality-1": {
        "title": "Grammaticality",
        "question": "Is it free of broken sentences, stray datelines, leftover markup and wrong capitals?",
    },
    "quality-2": {
        "title": "Non-redundancy",
        "question": "Does it say each thing once, and avoid repeating a name where a pronoun would do?",
    },
    "quality-3": {
        "title": "Referential clarity",
        "question": "Can you tell who or what each name and pronoun means, and what part they play?",
    },
    "quality-4": {"title": "Focus", "question": "Does every sentence bear on the rest of the summary?"},
    "quality-5": {
        "title": "Structure and coherence",
        "question": "Does each sentence build on the one before, so that it reads as one text?",
    },
}

_TAC = {
    "overall-responsiveness": SCALES["overall-responsiveness"],
    "readability": {
        "title": "Readability",
        "question": "Whatever its content, how well does it read: grammar, repetition, references, focus, structure?",
    },
}

# By the name on its button: the fields of each scale, by metric.
PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "DUC responsiveness": {"responsiveness": SCALES["responsiveness"]},
    "DUC linguistic quality": {metric: scale for metric, scale in SCALES.items() if metric.startswith("quality-")},
    "TAC, five points": _TAC,
    "TAC 2009, ten points": {metric: scale | {"high": 10} for metric, scale in _TAC.items()},
}
