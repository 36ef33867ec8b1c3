"""Real evaluations, which belong to other people and so live beside the project."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the DUC and TAC data is not in ../shared/data")
