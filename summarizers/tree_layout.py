"""Places a word tree for drawing: general words on the left, and a row for each leaf."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

ROW = 26
LETTER = 8  # Wide enough for a letter of the interface's typeface.
PADDING = 12
GAP = 28


@dataclass(frozen=True)
class Node:
    word: str
    used: bool
    x: int
    y: int
    width: int
    edge: str  # An SVG path from its parent.


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    width: int
    height: int


def lay_out(tree: Sequence[Sequence[Any]]) -> Drawing:
    """`tree` holds (word, parent's index, used), with parents before their children."""
    children = defaultdict(list)
    for index, (_, parent, _) in enumerate(tree):
        children[parent].append(index)
    nodes: list[Node] = []

    def place(index: int, x: int, y: int, parent_y: int | None) -> int:
        """Place a word level with its first child, and give the next free row."""
        word, _, used = tree[index]
        width = len(word) * LETTER + PADDING
        edge = "" if parent_y is None else f"M{x - GAP},{parent_y} h{GAP // 2} V{y} H{x}"
        nodes.append(Node(word, used, x, y, width, edge))
        free = y
        for child in children[index]:
            free = place(child, x + width + GAP, free, y)
        return max(free, y + ROW)

    bottom = ROW // 2
    for root in children[None]:
        bottom = place(root, 1, bottom, None)
    return Drawing(nodes, max((node.x + node.width + 1 for node in nodes), default=0), bottom - ROW // 2)
