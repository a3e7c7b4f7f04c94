"""On how many problems the reference differs significantly from each rival."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd

from rlde.analysis.comparison import Comparison
from rlde.analysis.samples import count_verdicts, rank_sum, welch, welch_of_summaries
from rlde.analysis.verdicts import ALPHA
from rlde.reports import bars
from rlde.reports.document import Block, Cell, Chart, Note, Table
from rlde.reports.parts.common import by_dimension, rivals, stand_ins, tally, usable
from rlde.results import StudyRecord


def counts(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    reference, seeds = record.reference, len(record.seeds)
    needs = {"algorithms": 2, "seeds": 1 if record.summary else 2, "reference": reference}
    tested = yield from usable("Testing each function", comparisons, **needs)
    if record.summary and any(each.cells.loc[each.cells["compared"], "std"].isna().any() for each in tested):
        yield Note("Testing each function is left out: it needs the standard deviation of each mean.")
        return
    if not tested:
        return
    basis = "from means and deviations" if record.summary else f"{seeds} runs"
    legend = (
        f"Problems on which {reference} is significantly better / not significantly different / significantly "
        f"worse (two-sided, α = {ALPHA} a problem, {basis}).{stand_ins(tested)}"
    )
    tables = {each.dimension: count_verdicts(_welch(record, each)).assign(reference=reference) for each in tested}
    yield Table(
        kind="welch",
        title="Welch's t-test on each function",
        legend=legend,
        **by_dimension(tables, rivals(record), lambda row: Cell(tally(row), _wins(row))),
    )

    if record.summary:
        return
    for each in tested:
        tests = rank_sum(each.errors, reference)
        effect = tests.groupby("label")["a12"].mean()
        tables[each.dimension] = count_verdicts(tests).assign(mean_a12=effect, reference=reference)
    yield Table(
        kind="rank_sum",
        title="The rank-sum test on each function",
        legend=f"{legend} A12 is the chance that a run of {reference} beats a run of the rival, averaged over "
        "the problems; 0.5 means no effect.",
        **by_dimension(tables, rivals(record), lambda row: Cell(tally(row), f"A12 = {row.mean_a12:.2f}")),
    )
    if "rank_sum_counts" in record.numbers and not any("untested" in table for table in tables.values()):
        yield Chart(
            kind="rank_sum_counts",
            title=f"Where {reference} is better, equal and worse",
            legend=f"By Wilcoxon's rank-sum test. {legend}",
            draw=partial(bars.verdicts, counts=tables),
        )


def _welch(record: StudyRecord, comparison: Comparison) -> pd.DataFrame:
    if record.summary:
        return welch_of_summaries(comparison.cells[comparison.cells["compared"]], record.reference)
    return welch(comparison.errors, record.reference)


def _wins(row: Any) -> str:
    tested = row.better + row.tie + row.worse
    return f"wins {row.better / tested:.0%}" if tested else ""
