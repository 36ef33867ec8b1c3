"""The names of the pyramid metrics, and what is added to any metric's name. `catalog` names the automatic ones."""

JACKKNIFE = "-jk"
# Goes before an imported metric whose name is one of ours.
IMPORTED = "imported-"
ESTIMATE = "pyramid-auto"
# Each with its field in a PyramidScore.
PYRAMID_METRICS = {"pyramid-modified": "modified", "pyramid-original": "original", "pyramid-recall": "recall"}
