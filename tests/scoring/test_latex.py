import shutil
import subprocess

import pytest

from corpus.tables import Table
from scoring.latex import Formatted, Printed, to_latex

AWKWARD = ["[a]_b & 50% #1 {x} $y^2$ ~", r"\input{nothing}", "*Zürich <τ>\x00\n\nend"]


def test_numbers_are_rounded_and_aligned_right():
    table = Printed(
        ["System", "Mean", "n"], [["a", -0.12345, 3], ["b", Formatted("0.50", "[0.4, 0.6]", bold=True), None]]
    )
    lines = to_latex(table, "Means", "means").splitlines()
    assert r"\begin{tabular}{lrr}" in lines
    assert r"a & $-$0.123 & 3 \\" in lines
    assert r"b & \textbf{0.50} {\scriptsize {[}0.4, 0.6]} & -- \\" in lines


def test_names_stay_text():
    assert r"\textbackslash{}input\{nothing\} \\" in to_latex(Table(["System"], [[AWKWARD[1]]]), "", "names")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_short_and_long_tables_compile(tmp_path):
    tables = [
        to_latex(Table(AWKWARD, [[name, 0.5, None] for name in AWKWARD] * n), AWKWARD[0], f"t{n}") for n in (1, 30)
    ]
    assert "longtable" in tables[1]
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}\begin{document}"
    (tmp_path / "paper.tex").write_text("\n".join([preamble, *tables, r"\end{document}"]), encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-800:]
