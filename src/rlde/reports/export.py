"""Tables as CSV and LaTeX, and names as file names. Whatever a user wrote stays text."""

import re
from dataclasses import asdict

from rlde.files import as_text
from rlde.reports.document import Cell, Stamp, Table
from rlde.reports.latex import FOREIGN, FOREIGN_MACRO, escape


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.lower())[:80].strip("-") or "study"


def to_csv(table: Table, stamp: Stamp) -> str:
    """The stamp fills four more columns, since a comment line would trip most readers."""
    return as_text(table.data.assign(**asdict(stamp))).to_csv(index=False, lineterminator="\r\n")


def to_latex(table: Table, stamp: Stamp, name: str) -> str:
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}",
        r"\centering",
        _caption(table, stamp),
        rf"\label{{tab:{name}}}",
        r"\smallskip\footnotesize",
        # Shrinks a table that is too tall or too wide for the page, and leaves any other alone.
        r"\resizebox*{!}{\ifdim\totalheight>.8\textheight .8\textheight\else\totalheight\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        r"\begin{tabular}{@{}l@{}}",
        "\\\\\\addlinespace\n".join(_tabular(table, columns) for columns in table.panels()),
        r"\end{tabular}}}",
        r"\end{table}",
    ]
    if any(FOREIGN in line for line in lines):
        lines.insert(2, FOREIGN_MACRO)
    return "\n".join(lines) + "\n"


def _caption(table: Table, stamp: Stamp) -> str:
    """LaTeX measures a caption as one line, and fails on one of a few thousand characters."""
    text = escape(stamp.caption(table))
    if len(text) < 2000:
        return rf"\caption{{{text}}}"
    return rf"\caption{{{escape(table.title)}}}{{\raggedright\footnotesize {text}\par}}"


def _tabular(table: Table, columns: list[int]) -> str:
    lines = [rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}", r"\toprule"]
    lines.append(" & ".join(escape(table.header[column]) for column in columns) + r" \\")
    for rows in filter(None, (table.rows, table.totals)):
        lines.append(r"\midrule")
        for row in rows:
            cells = [row[column] for column in columns]
            lines.append(" & ".join(map(_cell, cells)) + r" \\")
            if any(cell.detail for cell in cells):
                details = (rf"{{\scriptsize {escape(cell.detail)}}}" for cell in cells)
                lines.append(" & ".join(details) + r" \\[2pt]")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _cell(cell: Cell) -> str:
    text = rf"\textbf{{{escape(cell.text)}}}" if cell.mark == "best" else escape(cell.text)
    return rf"{text}\rlap{{\textsuperscript{{{escape(cell.sign)}}}}}" if cell.sign else text
