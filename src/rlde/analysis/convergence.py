"""The best error so far, summarised over the seeds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rlde.analysis.comparison import CELL
from rlde.conventions import SOLVED


def summarise_curves(runs: pd.DataFrame) -> pd.DataFrame:
    """A row a cell, holding an array over its checkpoints in each column."""
    checkpoints, curves = runs["checkpoints"].to_numpy(), runs["curve"].to_numpy()
    rows = []
    for cell, members in runs.groupby(CELL, sort=False).indices.items():
        errors = np.stack(curves[members])
        errors[errors < SOLVED] = 0
        quartiles = np.quantile(errors, [0.25, 0.5, 0.75], axis=0)
        rows.append((*cell, checkpoints[members[0]], errors.mean(axis=0), *quartiles))
    columns = [*CELL, "evaluations", "mean", "lower", "median", "upper"]
    return pd.DataFrame(rows, columns=columns).set_index(CELL)


def featured_problems(means: pd.DataFrame, functions: Sequence[int]) -> list[tuple[int, str]]:
    """A variant of each of `functions` that has results; failing that, one problem.

    Any choice goes to the widest ratio of worst to best mean error, which favours no algorithm.
    """
    spread = means.max(axis=1).clip(lower=SOLVED) / means.min(axis=1).clip(lower=SOLVED)
    widest = spread.groupby("function").idxmax()
    return [widest[function] for function in functions if function in widest.index] or [spread.idxmax()]
