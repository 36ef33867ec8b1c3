"""How the automatic metrics correlate with people's scores: PolyU's Table 2, and our ROUGE-BE against NIST's."""

import csv
import io
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import correlation, fmean

from scoring.metrics import basic_elements
from tests.shared_data import DATA

Scores = dict[tuple[str, str], float]

POLYU = ["polyu-sentence", "polyu-freq", "polyu-exp", "polyu-coverage"]
OTHERS = ["rouge-2", "rouge-su4"]
WITHOUT_MODELS = ["js-divergence", "kl-divergence", "cosine", "topic-words"]
# The rows that the data allows: the set, whether the writers are included, the manual score, and the paper's figures.
TABLE_TWO = [
    ("A", True, "nist-pyramid", [0.839, 0.884, 0.884, 0.885]),
    ("A", False, "nist-pyramid", [0.887, 0.965, 0.962, 0.967]),
    ("B", False, "nist-pyramid", [0.905, 0.944, 0.968, 0.962]),
    ("A", True, "nist-responsiveness", [0.758, 0.801, 0.800, 0.802]),
    ("A", False, "nist-responsiveness", [0.767, 0.846, 0.853, 0.856]),
]


def evaluated(paths: list[Path], metrics: list[str], *flags: str) -> dict[str, Scores]:
    """Every score of a new campaign, by metric, then by topic and system."""
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "TIERWISE_HOME": home}
        environment.pop("DATABASE_URL", None)
        for command, *arguments in (
            ["import", *paths],
            ["evaluate", *flags, *(f"--metric={name}" for name in metrics)],
            ["export", "scores"],
        ):
            words = [Path(sys.executable).with_name("tierwise"), command, "campaign", *arguments]
            output = subprocess.run(words, env=environment, capture_output=True, check=True).stdout  # type: ignore[arg-type]
    scores: dict[str, Scores] = defaultdict(dict)
    for row in csv.DictReader(io.StringIO(output.decode("utf-8-sig"))):
        if row["value"]:
            scores[row["metric"]][row["topic"], row["system"]] = float(row["value"])
    return scores


def system_r(first: Scores, second: Scores, topic_set: str = "", writers: bool = False) -> float:
    """Pearson's r between the systems' means."""
    by_system = defaultdict(list)
    for topic, system in first.keys() & second.keys():
        if topic.endswith(topic_set) and (writers or system.isdigit()):
            by_system[system].append((first[topic, system], second[topic, system]))
    x, y = ([fmean(pair[side] for pair in pairs) for pairs in by_system.values()] for side in (0, 1))
    return correlation(x, y)


def tac_2009() -> dict[str, Scores]:
    scores = evaluated([DATA / "tac2009"], [*POLYU, *OTHERS, *WITHOUT_MODELS], "--jackknife")
    print("TAC 2009, with the paper's figure in brackets:", *POLYU, *OTHERS)
    for topic_set, writers, manual, published in TABLE_TWO:
        end = "-jk" if writers else ""
        found = [system_r(scores[manual], scores[name + end], topic_set, writers) for name in POLYU + OTHERS]
        brackets = [f" ({value:.3f})" for value in published] + [""] * len(OTHERS)
        cells = (f"{value:.3f}{bracket}" for value, bracket in zip(found, brackets, strict=True))
        print(f"{topic_set}, {'AllPeers' if writers else 'NoModels'}, {manual}", *cells, sep=" | ")
    return scores


def duc_2007() -> dict[str, Scores]:
    folder = DATA / "duc2007-update"
    parsed = [] if basic_elements.missing() else ["rouge-be-jk"]
    paths = [folder / "duc2007_UPDATEtopics.sgml", folder / "documents", folder / "updateEval"]
    scores = evaluated(paths, [*parsed, *WITHOUT_MODELS])
    if not parsed:
        print(basic_elements.missing())
        return scores
    recalls = defaultdict(list)
    for line in (folder / "updateEval/BE/simplejk.m.hm.out").read_text().splitlines():
        if " Eval " in line:
            system, _, _, instance, recall, *_ = line.split()
            recalls[instance.partition(".")[0], system].append(float(recall.removeprefix("R:")))
    nist, ours = {key: fmean(values) for key, values in recalls.items()}, scores["rouge-be-jk"]
    peers = [key for key in nist if key[1].isdigit()]
    print(f"DUC 2007, our BE and NIST's: {system_r(nist, ours):.3f} over systems,", end=" ")
    print(f"{correlation([nist[key] for key in peers], [ours[key] for key in peers]):.3f} over {len(peers)} summaries")
    for name, values in {"ours": ours, "NIST's": nist}.items():
        agreement = system_r(scores["pyramid-modified"], values)
        print(f"  {name}: mean {fmean(values[key] for key in peers):.3f}, r with the pyramid score {agreement:.3f}")
    return scores


if __name__ == "__main__":
    tac, duc = tac_2009(), duc_2007()
    print("Without models, r with the pyramid score: TAC 2009 set A, DUC 2007")
    for metric in WITHOUT_MODELS:
        figures = system_r(tac["nist-pyramid"], tac[metric], "A"), system_r(duc["pyramid-modified"], duc[metric])
        print(metric, *(f"{value:.3f}" for value in figures), sep=" | ")
