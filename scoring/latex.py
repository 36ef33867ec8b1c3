"""Tables as LaTeX, ready for a paper that loads booktabs."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from corpus.tables import Table

_SYMBOLS = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, LaTeX would read these as options of the line break before them.
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "×": r"$\times$",
    "†": r"$^\dagger$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "α": r"$\alpha$",
    "ρ": r"$\rho$",
    "τ": r"$\tau$",
    "Σ": r"$\Sigma$",
    "●": r"$\bullet$",
}
_ESCAPES = str.maketrans(_SYMBOLS)
# More rows than this do not fit on a page, and a float cannot break.
_ROWS_ON_A_PAGE = 45
_WRAP_FROM = 40


@dataclass(frozen=True)
class Formatted:
    """A number as it should be printed: rounded, perhaps bold, and with a smaller `detail` such as its interval."""

    text: str
    detail: str = ""
    bold: bool = False


def escape(text: str) -> str:
    printable = "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)
    return " ".join(printable.split()).translate(_ESCAPES)


def to_latex(table: Table, caption: str, label: str) -> str:
    """Floats get three decimals. A table too wide for the line is scaled down, and a long one runs over pages."""
    rows = [tuple(row) for row in table.rows]
    alignment = "".join(_alignment([row[index] for row in rows]) for index in range(len(table.columns)))
    head = [r"\toprule", _row(table.columns), r"\midrule"]
    body = [*map(_row, rows), r"\bottomrule"]
    title = rf"\caption{{{escape(caption)}}}\label{{tab:{label}}}"
    if len(rows) > _ROWS_ON_A_PAGE:
        lines = [
            r"% Needs \usepackage{booktabs,longtable}, and a one-column page",
            r"{\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\begin{{longtable}}{{{alignment}}}",
            title + r" \\",
            *[*head, r"\endfirsthead", *head, r"\endhead", *body],
            r"\end{longtable}}",
        ]
    else:
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}",
            r"\begin{table}[tbp]",
            r"\centering\small",
            title,
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            *[*head, *body],
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _alignment(cells: list[object]) -> str:
    longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
    if longest > _WRAP_FROM:
        return r"p{0.5\linewidth}"
    return "l" if longest else "r"


def _row(cells: Iterable[object]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(value: object) -> str:
    if isinstance(value, Formatted):
        text = rf"\textbf{{{escape(value.text)}}}" if value.bold else escape(value.text)
        return rf"{text} {{\scriptsize {escape(value.detail)}}}" if value.detail else text
    if isinstance(value, float):
        return f"{value:.3f}".replace("-", "$-$")
    return "--" if value is None else escape(str(value))
