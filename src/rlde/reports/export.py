"""Tables as CSV and LaTeX, and names as file names. Whatever a user wrote stays text."""

import re
from dataclasses import asdict

from rlde.files import as_text
from rlde.reports.document import Cell, Stamp, Table

GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi πpi ρrho "
    "σsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
SIGNS = "±pm ×times ·cdot †dagger ≤leq ≥geq ≈approx ∞infty"
LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # at the start of a row, they would be an argument of \\
    | {char: f"${char}$" for char in "<>|"}
    | {entry[0]: f"$\\{entry[1:]}$" for entry in f"{GREEK} {SIGNS}".split()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"−": "$-$", "–": "--", "²": "$^2$"}
)


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.lower())[:80].strip("-") or "study"


def to_csv(table: Table, stamp: Stamp) -> str:
    """The stamp fills three more columns, since a comment line would trip most readers."""
    return as_text(table.data.assign(**asdict(stamp))).to_csv(index=False, lineterminator="\r\n")


def to_latex(table: Table, stamp: Stamp, name: str) -> str:
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escape(stamp.caption(table))}}}",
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
    return "\n".join(lines) + "\n"


def _tabular(table: Table, columns: list[int]) -> str:
    lines = [rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}", r"\toprule"]
    lines.append(" & ".join(_escape(table.header[column]) for column in columns) + r" \\")
    for rows in filter(None, (table.rows, table.totals)):
        lines.append(r"\midrule")
        for row in rows:
            cells = [row[column] for column in columns]
            lines.append(" & ".join(map(_cell, cells)) + r" \\")
            if any(cell.detail for cell in cells):
                details = (rf"{{\scriptsize {_escape(cell.detail)}}}" for cell in cells)
                lines.append(" & ".join(details) + r" \\[2pt]")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _cell(cell: Cell) -> str:
    text = rf"\textbf{{{_escape(cell.text)}}}" if cell.mark == "best" else _escape(cell.text)
    return rf"{text}\rlap{{\textsuperscript{{{_escape(cell.sign)}}}}}" if cell.sign else text


def _escape(text: str) -> str:
    return " ".join(text.split()).translate(LATEX)
