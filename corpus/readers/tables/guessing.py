"""What columns with other names probably hold. It is only ever proposed: the person confirms it."""

import re
from collections.abc import Sequence

from corpus.readers.tables.kinds import REFERENCE, SOURCE, fold

# Patterns for whole names, the likeliest first.
_USUAL_NAMES = {
    "topic": ["id", "(topic|doc|document|article|example|instance|sample|source)_?id", "idx"],
    "system": ["model", "(model|system)_?(name|id)", "llm|summari[sz]er|run|peer"],
    "text": ["prediction|output|decoded|hypothesis|candidate|generated", "response|completion|answer", "summary"],
    REFERENCE: ["references|gold|target|highlights", "(reference|gold)_summary"],
    SOURCE: ["article|document|input"],
    "value": ["score"],
}


def guess_names(header: Sequence[str]) -> dict[str, str]:
    """From our name for a column to the file's."""
    theirs = {re.sub("[ -]", "_", fold(name)): name for name in header}
    found = {
        ours: [name for pattern in patterns for folded, name in theirs.items() if re.fullmatch(pattern, folded)]
        for ours, patterns in _USUAL_NAMES.items()
    }
    # Beside a column of outputs, one named text is the source.
    return {
        ours: names[0] for ours, names in found.items() if names and (ours not in theirs or ours in ("text", SOURCE))
    }
