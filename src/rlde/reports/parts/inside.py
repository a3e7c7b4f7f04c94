"""What the controllers chose during a run, and where the evaluations went."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from rlde.analysis.comparison import Comparison, problem_name
from rlde.analysis.conditions import unequal_effort
from rlde.analysis.convergence import featured_problems
from rlde.analysis.cost import budget_shares
from rlde.conventions import PURPOSES
from rlde.reports import figures
from rlde.reports.document import Block, Cell, Chart, Note, Table
from rlde.reports.parts.common import ABSENT
from rlde.results import StudyRecord


def inside(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    yield from spending(record, comparisons)
    for each in [each for each in comparisons if not each.means.empty][:1]:
        yield from _decisions(record, each)


def spending(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    if reason := unequal_effort(record):
        yield Note(f"Evaluations are not compared: {reason}.")
        return
    shares = pd.concat({each.dimension: budget_shares(each.runs) for each in comparisons}, names=["dimension", "label"])
    shown = shares[shares["trials"] < 1]
    if not shown.empty:
        yield Table(
            kind="budget",
            title="Where the evaluations went",
            legend="The mean share of a run's evaluations. Algorithms that spend all on trials are not listed.",
            data=shares.reset_index(),
            header=["Algorithm", "Dimension", *map(str.capitalize, PURPOSES)],
            rows=[
                [Cell(label), Cell(f"{dimension}D"), *(Cell(f"{share:.2%}") if share else ABSENT for share in row)]
                for (dimension, label), row in shown.iterrows()
            ],
        )


def _decisions(record: StudyRecord, comparison: Comparison) -> Iterator[Chart]:
    """Of the reference if it has a controller, else of the first algorithm that has one."""
    function, variant = problem = featured_problems(comparison.means, record.curve_functions)[0]
    runs = comparison.runs
    runs = runs[(runs["function"] == function) & (runs["variant"] == variant) & (runs["seed"] == record.seeds[0])]
    controlled = {run.label: run for run in runs.itertuples() if isinstance(run.decisions, list) and run.decisions}
    if controlled:
        run = controlled.get(record.reference) or next(iter(controlled.values()))
        yield Chart(
            kind="decisions",
            title=f"What {run.label} chose in one run",
            legend=f"{problem_name(*problem)} at {comparison.dimension}D, seed {run.seed}. Each value is a mean over "
            "the generations that start in one hundredth of the budget; gaps are walks, refinement, or the run's end.",
            draw=partial(figures.decisions, chosen=dict(run.decisions)),
        )
