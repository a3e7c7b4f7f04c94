"""Who is ahead over the whole suite: Friedman's ranks and Wilcoxon's signed-rank test."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from rlde.analysis.comparison import Comparison
from rlde.analysis.ranks import friedman, nemenyi, ranks, signed_rank
from rlde.analysis.verdicts import ALPHA
from rlde.reports import bars, figures
from rlde.reports.canvas import pens
from rlde.reports.document import Block, Cell, Chart, Note, Table
from rlde.reports.parts.common import ABSENT, by_dimension, dimensions, usable
from rlde.reports.wording import count, p_value
from rlde.results import StudyRecord

FEWEST_SIGNED_RANKS = 6  # five wins out of five have p = 2 / 2**5, which is above ALPHA


def mean_ranks(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    ranked = yield from usable("Ranking", comparisons, algorithms=2)
    if not ranked:
        return
    tested = yield from usable("Friedman's test, with its diagram,", ranked, algorithms=3, problems=2)
    tests = {each.dimension: friedman(each.means) for each in tested}
    tables = {}
    for each in ranked:
        rank = ranks(each.means).mean()
        chi2, p = tests.get(each.dimension, (np.nan, np.nan))
        best = (rank == rank.min()) & (rank < rank.max())
        tables[each.dimension] = pd.DataFrame(
            {"mean_rank": rank, "best": best, "problems": len(each.means), "chi2": chi2, "p": p}
        )
    layout = by_dimension(tables, record.labels, lambda row: Cell(f"{row.mean_rank:.2f}").bold(row.best))
    layout["header"].append("Friedman p")
    for each, row in zip(ranked, layout["rows"], strict=True):
        row[0] = Cell(row[0].text, count(len(each.means), "problem"))
        test = tests.get(each.dimension)
        row.append(Cell(p_value(test[1]), f"χ² = {test[0]:.1f}") if test else ABSENT)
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
    for each in tested:
        pairs, least = nemenyi(each.means)
        legend = f"A bar joins algorithms that Nemenyi's test cannot tell apart at α = {ALPHA}."
        if tests[each.dimension][1] >= ALPHA:
            legend += " Friedman's test finds no difference here, so the order may be chance."
        rank = tables[each.dimension]["mean_rank"]
        yield Chart(
            kind="critical_difference",
            dimension=each.dimension,
            title=f"Critical differences at {each.dimension}D",
            legend=legend,
            draw=partial(figures.critical_difference, ranks=rank, p=pairs, least=least, styles=styles),
        )


def signed_ranks(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    reference = record.reference
    tested = yield from usable("The signed-rank test", comparisons, algorithms=2, problems=2, reference=reference)
    if small := [each for each in tested if len(each.means) < FEWEST_SIGNED_RANKS]:
        yield Note(
            f"With fewer than {FEWEST_SIGNED_RANKS} problems, this test cannot reach p < {ALPHA} "
            f"at {dimensions(small)}, however large the differences."
        )
    for each in tested:
        table = signed_rank(each.means, reference)
        rows = [
            [
                Cell(row.Index),
                Cell(f"{row.lower} / {row.equal} / {row.higher}"),
                *(Cell(f"{total:g}") for total in (row.r_plus, row.r_minus)),
                *(Cell(p_value(p)).bold(p < ALPHA) for p in (row.p, row.p_holm)),
                Cell("no clear difference") if row.verdict == "tie" else Cell(row.verdict, mark=row.verdict),
            ]
            for row in table.itertuples()
        ]
        yield Table(
            kind="wilcoxon",
            dimension=each.dimension,
            title=f"Wilcoxon's signed-rank test at {each.dimension}D",
            legend=f"Two-sided, over the mean errors of {len(each.means)} problems. The counts compare the "
            f"mean of {reference} with the rival's, and R+ sums the ranks where it is lower. "
            f"Bold: p < {ALPHA}. The verdict follows Holm's p.",
            data=table.reset_index().assign(dimension=each.dimension, reference=reference),
            header=["Rival", "Lower / equal / higher", "R+", "R−", "p", "Holm's p", f"{reference} is"],
            rows=rows,
        )
