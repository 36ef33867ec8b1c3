"""Make the list of related words from WordNet: `python -m benchmarks.matching.wordnet /usr/share/wordnet`."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from annotator.matching.terms import RELATED_WORDS, root

PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
# Derived form, pertains to, similar to, kind of, causes, entails, attribute.
POINTERS = {"+", "\\", "&", "@", ">", "*", "="}
SENSES = 2
WORDS_OF_A_NEIGHBOUR = 3

Key = tuple[str, str]


def entries(path: Path) -> Iterator[list[str]]:
    for line in path.read_text().splitlines():
        if not line.startswith(" "):
            yield line.partition("|")[0].split()


def related_stems(folder: Path) -> dict[str, set[str]]:
    """For each word common enough to occur in WordNet's tagged texts, the words near its first senses."""
    words: dict[Key, list[str]] = {}
    neighbours: dict[Key, list[Key]] = {}
    for name, part in PARTS_OF_SPEECH.items():
        for fields in entries(folder / f"data.{name}"):
            end = 4 + 2 * int(fields[3], 16)
            pointers = [fields[at : at + 3] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
            words[part, fields[0]] = [word.partition("(")[0].lower() for word in fields[4:end:2]]
            neighbours[part, fields[0]] = [(of.replace("s", "a"), at) for kind, at, of in pointers if kind in POINTERS]
    related: dict[str, set[str]] = defaultdict(set)
    for name, part in PARTS_OF_SPEECH.items():
        for fields in entries(folder / f"index.{name}"):
            senses = int(fields[2])
            if not fields[0].isalpha() or fields[-senses - 1] == "0":
                continue
            for offset in fields[-senses:][:SENSES]:
                near = [word for key in neighbours[part, offset] for word in words[key][:WORDS_OF_A_NEIGHBOUR]]
                related[root(fields[0])].update(root(word) for word in words[part, offset] + near if word.isalpha())
    return related


if __name__ == "__main__":
    found = related_stems(Path(sys.argv[1]))
    lines = (" ".join([word, *sorted(others - {word})]) for word, others in sorted(found.items()) if others - {word})
    RELATED_WORDS.write_text("\n".join(lines) + "\n")
