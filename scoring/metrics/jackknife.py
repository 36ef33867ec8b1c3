"""The sets of models that a summary is scored against when people and systems are compared."""

from collections.abc import Sequence
from typing import TypeVar

Model = TypeVar("Model")

NEEDS_TWO_MODELS = "The jackknife leaves one model out, so it needs at least two models."


def leaving_one_out(models: Sequence[Model]) -> list[tuple[Model, ...]]:
    """Set i lacks model i. A peer gets its mean over all the sets, and model i its score against set i."""
    return [(*models[:left_out], *models[left_out + 1 :]) for left_out in range(len(models))]
