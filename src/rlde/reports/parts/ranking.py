"""Who is ahead over the whole suite: Friedman's ranks and Wilcoxon's signed-rank test."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rlde.analysis.comparison import Comparison
from rlde.analysis.ranks import (
    critical_difference,
    friedman,
    friedman_can_tell,
    nemenyi,
    ranks,
    signed_rank,
    signed_rank_pairs,
)
from rlde.analysis.verdicts import ALPHA, FEW_PROBLEMS, least_sign_p
from rlde.reports import bars, figures
from rlde.reports.canvas import pens
from rlde.reports.document import Block, Cell, Chart, Note, Table
from rlde.reports.parts.common import ABSENT, by_dimension, dimensions, usable, verdict_cell
from rlde.reports.wording import count, p_value
from rlde.results import StudyRecord


def mean_ranks(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    ranked = yield from usable("Ranking", comparisons, algorithms=2)
    if not ranked:
        return
    tested = yield from usable("Friedman's test, with its diagram,", ranked, algorithms=3)
    tables = {each.dimension: rank_table(each.means) for each in ranked}
    few = [each for each in tested if (tables[each.dimension]["nemenyi_note"] == FEW_PROBLEMS).any()]
    layout = by_dimension(tables, record.labels, lambda row: Cell(f"{row.mean_rank:.2f}").bold(row.best))
    layout["header"] += ["Friedman p", *["Nemenyi's critical difference"] * bool(few)]
    for table, row in zip(tables.values(), layout["rows"], strict=True):
        test = next(table.itertuples())
        row[0] = Cell(row[0].text, count(test.problems, "problem"))
        row += [friedman_cell(test), *[_nemenyi(test)] * bool(few)]
    yield Table(
        kind="friedman",
        title="Mean ranks and Friedman's test",
        legend="Algorithms are ranked on each problem by mean error; 1 is best. Bold: the best mean rank.",
        max_columns=12,
        **layout,
    )

    styles = pens(record.labels, record.reference)
    if "average_ranks" in record.numbers:
        yield Chart(
            kind="average_ranks",
            title="Average ranks",
            legend="Algorithms are ranked on each problem by mean error; a shorter bar is better.",
            draw=partial(bars.ranks, ranks={d: table["mean_rank"] for d, table in tables.items()}, styles=styles),
        )
    if few:
        yield Note(f"Nemenyi's diagram is left out at {dimensions(few)}: {FEW_PROBLEMS}.")
    for each in tested:
        if any(each is other for other in few):
            continue
        pairs, least = nemenyi(each.means)
        legend = f"A bar joins algorithms that Nemenyi's test cannot tell apart at α = {ALPHA}."
        if (tables[each.dimension]["p"] >= ALPHA).any():
            legend += " Friedman's test finds no difference here, so the order may be chance."
        rank = tables[each.dimension]["mean_rank"]
        yield Chart(
            kind="critical_difference",
            dimension=each.dimension,
            title=f"Critical differences at {each.dimension}D",
            legend=legend,
            draw=partial(figures.critical_difference, ranks=rank, p=pairs, least=least, styles=styles),
        )


def rank_table(means: pd.DataFrame) -> pd.DataFrame:
    """A row an algorithm. Every row repeats the tests over all of them."""
    rank, (problems, algorithms) = ranks(means).mean(), means.shape
    table = pd.DataFrame({"mean_rank": rank, "best": (rank == rank.min()) & (rank < rank.max()), "problems": problems})
    tested = algorithms > 2
    can_tell, least = tested and friedman_can_tell(means), critical_difference(means) if tested else np.nan
    chi2, p = friedman(means) if can_tell else (np.nan, np.nan)
    return table.assign(
        chi2=chi2,
        p=p,
        friedman_note=FEW_PROBLEMS if tested and not can_tell else "",
        critical_difference=least,
        nemenyi_note=FEW_PROBLEMS if least >= algorithms - 1 else "",  # no two mean ranks lie further apart
    )


def friedman_cell(test: Any) -> Cell:
    if test.friedman_note:
        return verdict_cell(test.friedman_note)
    return ABSENT if np.isnan(test.p) else Cell(p_value(test.p), f"χ² = {test.chi2:.1f}")


def _nemenyi(test: Any) -> Cell:
    if test.nemenyi_note:
        return verdict_cell(test.nemenyi_note)
    return ABSENT if np.isnan(test.critical_difference) else Cell(f"{test.critical_difference:.2f}")


def signed_ranks(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    reference = record.reference
    tested = yield from usable("The signed-rank test", comparisons, algorithms=2, reference=reference)
    for each in tested:
        table = signed_rank(each.means, reference)
        rows = [
            [
                Cell(row.Index),
                Cell(f"{row.lower} / {row.equal} / {row.higher}"),
                *(Cell(f"{total:g}") for total in (row.r_plus, row.r_minus)),
                *(Cell(p_value(p)).bold(p < ALPHA) for p in (row.p, row.p_holm)),
                verdict_cell(row.verdict),
            ]
            for row in table.itertuples()
        ]
        yield Table(
            kind="wilcoxon",
            dimension=each.dimension,
            title=f"Wilcoxon's signed-rank test at {each.dimension}D",
            legend=f"Two-sided, over the mean errors of {count(len(each.means), 'problem')}. The counts compare the "
            f"mean of {reference} with the rival's, and R+ sums the ranks where it is lower. "
            f"Bold: p < {ALPHA}. The verdict follows Holm's p.",
            data=table.reset_index().assign(dimension=each.dimension, reference=reference),
            header=["Rival", "Lower / equal / higher", "R+", "R−", "p", "Holm's p", f"{reference} is"],
            rows=rows,
        )
        if "wilcoxon_pairs" in record.numbers and least_sign_p(len(each.means)) < ALPHA:
            yield _pairs(each)


def _pairs(comparison: Comparison) -> Table:
    table, labels = signed_rank_pairs(comparison.means), list(comparison.means)
    cells = {}
    for row in table.itertuples():
        sign = "+" if row.r_plus > row.r_minus else "−"
        cells[row.Index] = Cell(p_value(row.p), mark="best", sign=sign) if row.p < ALPHA else Cell(p_value(row.p))
    return Table(
        kind="wilcoxon_pairs",
        dimension=comparison.dimension,
        title=f"Wilcoxon's signed-rank test of all pairs at {comparison.dimension}D",
        legend=f"Two-sided p over the mean errors, not corrected for the number of pairs. Bold: p < {ALPHA}, with + "
        "where the row's algorithm is the better one and − where the column's is.",
        data=table.reset_index().assign(dimension=comparison.dimension),
        header=["Algorithm", *labels],
        rows=[[Cell(label), *(cells.get((label, rival), ABSENT) for rival in labels)] for label in labels],
    )
