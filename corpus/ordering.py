import re


def natural_key(name: str) -> list[tuple[int, str]]:
    """Sorts system 2 before system 10."""
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [(len(piece.lstrip("0")), piece.lstrip("0")) if piece.isdigit() else (0, piece) for piece in pieces]
