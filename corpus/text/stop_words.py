"""ROUGE's stop list: the SMART system's (Salton), less first, last and name, plus dates and newswire words."""

from pathlib import Path

STOP_WORDS = frozenset((Path(__file__).parent / "data" / "stop_words.txt").read_text("ascii").split())
