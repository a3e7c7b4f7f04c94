"""The final errors, and the runs that are missing from them."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from rlde.analysis.comparison import CELL, Comparison, problem_name
from rlde.analysis.ranks import first_places
from rlde.analysis.samples import rank_sum, welch
from rlde.analysis.verdicts import FEW_RUNS, IDENTICAL, VERDICTS
from rlde.reports import wording
from rlde.reports.document import Block, Cell, Note, Table
from rlde.reports.parts.common import ABSENT, bases, obstacle, stand_ins
from rlde.results import StudyRecord

SIGNS = {"better": "+", "worse": "−", FEW_RUNS: "?"}


def missing(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    cells = pd.concat({each.dimension: each.cells for each in comparisons}, names=["dimension"])
    short = cells[cells["runs"] < len(record.seeds)].reset_index()
    if short.empty:
        return
    outcome = (
        "Makespans, loads and times are means of the runs that there are."
        if record.instances
        else "Ranks, tests, times and curves use only the problems on which every algorithm has every seed. An "
        "algorithm with no complete cell at a dimension is left out there."
    )
    yield Note(
        f"This study is incomplete: runs are missing from {len(short):,} of its {len(cells):,} cells. {outcome}",
        warning=True,
    )
    short["missing_seeds"] = short["missing_seeds"].map(wording.spans)
    rows = []
    for (label, dimension, seeds), group in short.groupby(["label", "dimension", "missing_seeds"], sort=False):
        functions = group.groupby("variant", sort=False)["function"].agg(wording.spans)
        problems = "; ".join(map(problem_name, functions, functions.index))
        rows.append([Cell(label), Cell(f"{dimension}D") if dimension else ABSENT, Cell(seeds), Cell(problems)])
    yield Table(
        kind="missing",
        title="Missing runs",
        legend="Planned runs that are absent.",
        data=short[["dimension", *CELL, "runs", "missing_seeds"]],
        header=["Algorithm", "Dimension", "Seed numbers", "Problems"],
        rows=rows,
    )


def identical(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    cells = pd.concat(each.cells for each in comparisons)
    if labels := list(cells[cells["identical"]].index.unique("label")):
        yield Note(
            f"The runs of {wording.listed(labels, 8)} are identical, whatever the seed, in "
            f"{wording.count(cells['identical'].sum(), 'cell')}. Such a cell is one result and no sample, and no test "
            "counts its copies. Ranks and tests over the problems still hold. An algorithm that should be random "
            "must take all its randomness from the generator that it is given.",
            warning=True,
        )


def errors(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    for comparison in comparisons:
        yield _error_table(record, comparison)


def _error_table(record: StudyRecord, comparison: Comparison) -> Table:
    cells, seeds, width = comparison.cells.drop(columns="missing_seeds"), len(record.seeds), len(record.labels)
    legend = "The error of one run." if seeds == 1 else f"Mean ± standard deviation of {seeds} runs."
    legend = "Mean ± standard deviation, as each source gives them." if record.summary else legend
    legend += " Errors below 1e-8 count as 0." if record.floor else " Values that agree to 12 digits tie."
    cells["best"], totals = False, []
    if not obstacle(comparison, algorithms=2):
        firsts = first_places(comparison.means)
        cells["best"] = firsts.stack().reindex(cells.index, fill_value=False)
        counts = firsts.sum()
        totals = [[Cell("First places"), *(Cell(str(counts.get(label, "–"))) for label in record.labels)]]
        legend += " Bold: the best mean, unless all tie."
    against = {k: base for k, base in bases(record).items() if k != base and {k, base} <= {*comparison.means}}
    if against and seeds > 1:
        for name, test in (("rank_sum", rank_sum), ("welch", welch)):
            found = test(comparison.errors, against).add_prefix(f"{name}_").reindex(cells.index)
            cells[found.columns] = found
        cells["reference"] = cells.index.get_level_values("label").map(against)
        legend += _signs(cells["rank_sum_verdict"].dropna(), set(against.values()))
    legend += stand_ins([comparison])
    if not cells["compared"].all():
        legend += " †: not ranked, because runs are missing."

    tested = "rank_sum_verdict" in cells and cells["rank_sum_verdict"].isin(VERDICTS).any()
    shown = [_cell(cell, seeds, SIGNS if tested else {}) for cell in cells.itertuples()]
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


def _signs(verdicts: pd.Series, references: set[str]) -> str:
    who = next(iter(references)) if len(references) == 1 else "the variant's base"
    if not verdicts.isin(VERDICTS).any():
        return f" No mean is tested against {who}: {', '.join(verdicts.unique())}."
    few = f" ?: {FEW_RUNS}." * (verdicts == FEW_RUNS).any().item()
    return f" + or −: {who} is significantly better or worse by the rank-sum test.{few}"


def _cell(cell: Any, seeds: int, signs: dict[str, str]) -> Cell:
    if not cell.runs:
        return Cell("missing", mark="absent")
    mean = wording.error(cell.mean)
    failed = f"{cell.no_finite_value} of {cell.runs:.0f} runs found no finite value" if cell.no_finite_value else ""
    if cell.runs < seeds:
        return Cell(mean, f"{cell.runs} of {seeds} runs; {failed}".strip("; "), "absent", "†")
    spread = IDENTICAL if cell.identical else f"± {wording.error(cell.std)}" if pd.notna(cell.std) else ""
    sign = signs.get(getattr(cell, "rank_sum_verdict", ""), "") if cell.compared else "†"
    return Cell(mean, failed or spread, "best" if cell.best else "", sign)
