"""Tables as LaTeX, ready for a paper that loads booktabs."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from corpus.tables import Cell, Table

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
    "‡": r"$^\ddagger$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "α": r"$\alpha$",
    "ρ": r"$\rho$",
    "τ": r"$\tau$",
    "Σ": r"$\Sigma$",
}
_ESCAPES = str.maketrans(_SYMBOLS)
# A float cannot break, and with more rows than this it would have to shrink too far.
_ROWS_ON_A_PAGE = 75
_COLUMNS_IN_HALF_A_PAGE = 4
_WRAP_FROM = 40
_WRAPPED = r"p{0.65\linewidth}"


@dataclass(frozen=True)
class Formatted:
    """A number for print: rounded, after a footnote's `mark`, with a smaller `detail` such as its interval."""

    text: str
    detail: str = ""
    bold: bool = False
    mark: str = ""


@dataclass(frozen=True)
class Printed:
    """A table whose cells may also be `Formatted`."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Cell | Formatted]]


def escape(text: str) -> str:
    printable = "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)
    return " ".join(printable.split()).translate(_ESCAPES)


def to_latex(table: Table | Printed, caption: str, label: str) -> str:
    """Floats get three decimals, and a row of one cell is a heading. A large table shrinks, or runs over pages."""
    width = len(table.columns)
    rows = [tuple(row) for row in table.rows]
    alignment = "".join(_alignment([row[index] for row in rows if len(row) == width]) for index in range(width))
    head = [r"\toprule", _row(table.columns), r"\midrule"]
    body = [*(_row(row) if len(row) == width else _heading(row[0], width) for row in rows), r"\bottomrule"]
    # The head has drawn its own rule.
    body[0] = body[0].removeprefix(r"\midrule")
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
        environment = "table*" if width > _COLUMNS_IN_HALF_A_PAGE or _WRAPPED in alignment else "table"
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}",
            rf"\begin{{{environment}}}[tp]",
            r"\centering\small",
            title + r"\smallskip",
            r"\resizebox*{!}{\ifdim\totalheight>0.85\textheight 0.85\textheight\else\totalheight\fi}{%",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            *[*head, *body],
            r"\end{tabular}}}",
            rf"\end{{{environment}}}",
        ]
    return "\n".join(lines) + "\n"


def _heading(text: object, width: int) -> str:
    return rf"\midrule\multicolumn{{{width}}}{{l}}{{\emph{{{_cell(text)}}}}} \\"


def _alignment(cells: list[object]) -> str:
    longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
    if longest > _WRAP_FROM:
        return _WRAPPED
    return "l" if longest else "r"


def _row(cells: Iterable[object]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(value: object) -> str:
    if isinstance(value, Formatted):
        text = rf"\textbf{{{escape(value.text)}}}" if value.bold else escape(value.text)
        text = escape(value.mark) + text
        return rf"{text} {{\scriptsize {escape(value.detail)}}}" if value.detail else text
    if isinstance(value, float):
        return f"{value:.3f}".replace("-", "$-$")
    return "--" if value is None else escape(str(value))
