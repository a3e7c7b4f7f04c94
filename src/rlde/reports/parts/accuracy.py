"""The final errors, and the runs that are missing from them."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from rlde.analysis.comparison import CELL, Comparison, problem_name
from rlde.analysis.ranks import first_places
from rlde.analysis.samples import rank_sum, welch
from rlde.reports import wording
from rlde.reports.document import Block, Cell, Note, Table
from rlde.reports.parts.common import obstacle
from rlde.results import StudyRecord

SIGNS = {"better": "+", "worse": "−"}


def missing(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    cells = pd.concat({each.dimension: each.cells for each in comparisons}, names=["dimension"])
    short = cells[cells["runs"] < len(record.seeds)].reset_index()
    if short.empty:
        return
    yield Note(
        f"This study is incomplete: runs are missing from {len(short):,} of its {len(cells):,} cells. Ranks, "
        "tests, times and curves use only the problems on which every algorithm has every seed. An algorithm "
        "with no complete cell at a dimension is left out there.",
        warning=True,
    )
    short["missing_seeds"] = short["missing_seeds"].map(wording.spans)
    rows = []
    for (label, dimension, seeds), group in short.groupby(["label", "dimension", "missing_seeds"], sort=False):
        functions = group.groupby("variant", sort=False)["function"].agg(wording.spans)
        problems = "; ".join(map(problem_name, functions, functions.index))
        rows.append([Cell(label), Cell(f"{dimension}D"), Cell(seeds), Cell(problems)])
    yield Table(
        kind="missing",
        title="Missing runs",
        legend="Planned runs that are absent or have no finite error.",
        data=short[["dimension", *CELL, "runs", "missing_seeds"]],
        header=["Algorithm", "Dimension", "Seed numbers", "Problems"],
        rows=rows,
    )


def errors(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    for comparison in comparisons:
        yield _error_table(record, comparison)


def _error_table(record: StudyRecord, comparison: Comparison) -> Table:
    cells, seeds, width = comparison.cells.drop(columns="missing_seeds"), len(record.seeds), len(record.labels)
    legend = "The error of one run." if seeds == 1 else f"Mean ± standard deviation of {seeds} runs."
    legend = "Mean ± standard deviation, as each source gives them." if record.summary else legend
    legend += " Errors below 1e-8 count as 0."
    cells["best"], totals = False, []
    if not obstacle(comparison, algorithms=2):
        firsts = first_places(comparison.means)
        cells["best"] = firsts.stack().reindex(cells.index, fill_value=False)
        counts = firsts.sum()
        totals = [[Cell("First places"), *(Cell(str(counts.get(label, "–"))) for label in record.labels)]]
        legend += " Bold: the best mean, unless all tie."
    if not obstacle(comparison, algorithms=2, seeds=2, reference=record.reference):
        for name, test in (("rank_sum", rank_sum), ("welch", welch)):
            found = test(comparison.errors, record.reference).add_prefix(f"{name}_").reindex(cells.index)
            cells[found.columns] = found
        legend += f" + or −: {record.reference} is significantly better or worse by the rank-sum test."
    if not cells["compared"].all():
        legend += " †: not ranked, because runs are missing."

    shown = [_cell(cell, seeds) for cell in cells.itertuples()]
    names = [problem_name(function, variant) for function, variant, _ in cells.index[::width]]
    return Table(
        kind="means",
        dimension=comparison.dimension,
        title=f"Final error at {comparison.dimension}D",
        legend=legend,
        data=cells.reset_index().assign(dimension=comparison.dimension)[["dimension", *CELL, *cells]],
        header=["Function", *record.labels],
        rows=[[Cell(name), *shown[row * width : (row + 1) * width]] for row, name in enumerate(names)],
        totals=totals,
    )


def _cell(cell: Any, seeds: int) -> Cell:
    if not cell.runs:
        return Cell("missing", mark="absent")
    mean = wording.error(cell.mean)
    if cell.runs < seeds:
        return Cell(mean, f"{cell.runs} of {seeds} runs", "absent", "†")
    sign = SIGNS.get(getattr(cell, "rank_sum_verdict", ""), "") if cell.compared else "†"
    return Cell(mean, f"± {wording.error(cell.std)}" if pd.notna(cell.std) else "", "best" if cell.best else "", sign)
