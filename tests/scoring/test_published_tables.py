"""The pages against Tables 1 and 2 of the PolyU paper on TAC 2009, and the lecture's matrix on DUC 2007."""

import pytest
from django.core.management import call_command

from tests.scoring.dashboards import Reader, table
from tests.shared_data import DATA, needs_data

pytestmark = needs_data


def test_polyus_tables(client_of, manager, campaign):
    tac = DATA / "tac2009"
    call_command("import", campaign.name, *(str(tac / name) for name in ("models", "peers.jsonl", "manual-scores.csv")))
    call_command("evaluate", campaign.name, "--metric=rouge-2", "--metric=polyu-freq", "--jackknife")
    reader = Reader(client_of(manager), campaign)

    rows = table(reader.page("leaderboard", focus=["7", "12"], without=["2", "3"]), "against-best")
    assert {row[0]: row[1:6:2] for row in rows[1:]} == {
        "A ROUGE-2": ["0.091", "0.095", "0.122"],
        "A nist-responsiveness": ["3.886", "4.091", "5.159"],
        "A nist-pyramid": ["0.274", "0.261", "0.383"],
        "B ROUGE-2": ["0.085", "0.087", "0.104"],
        "B nist-pyramid": ["0.200", "0.192", "0.307"],
    }

    found = {
        (r["set"], r["peers"], r["metric_a"]): float(r["value"])
        for r in reader.csv("aesop", "aesop", metrics="polyu-freq")
    }
    # PolyU2's column. The paper names no stop list, so equal figures are not to be expected.
    published = {
        ("A", "all", "nist-pyramid"): 0.884,
        ("A", "systems", "nist-pyramid"): 0.965,
        ("B", "systems", "nist-pyramid"): 0.944,
        ("A", "all", "nist-responsiveness"): 0.801,
        ("A", "systems", "nist-responsiveness"): 0.846,
    }
    assert found == pytest.approx(published, abs=0.03)


def test_the_lectures_matrix_is_the_default(client_of, manager, campaign):
    call_command("import", campaign.name, str(DATA / "duc2007-update" / "updateEval"))
    call_command("evaluate", campaign.name, "--metric=rouge-2", "--metric=rouge-su4")
    head, first, *_ = table(Reader(client_of(manager), campaign).page("correlations"), "correlations")
    assert [first[0], *head[1:]] == ["Original pyramid", "Modified pyramid", "Responsiveness", "ROUGE-2", "ROUGE-SU4"]
