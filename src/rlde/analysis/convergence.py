"""The best error so far, summarised over the seeds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rlde.analysis.comparison import CELL
from rlde.analysis.verdicts import table_floor
from rlde.conventions import SOLVED

SUMMARIES = ["mean", "lower", "median", "upper"]
_QUARTILES = [0.25, 0.5, 0.75]


def summarise_curves(runs: pd.DataFrame, floor: float = SOLVED) -> pd.DataFrame:
    """A row a cell, holding an array over its checkpoints in each column."""
    checkpoints, curves = runs["checkpoints"].to_numpy(), runs["curve"].to_numpy()
    rows = []
    for cell, members in runs.groupby(CELL, sort=False).indices.items():
        errors = np.stack(curves[members])
        if floor:
            errors[errors < floor] = 0
        with np.errstate(over="ignore", invalid="ignore"):
            mean, quartiles = errors.mean(axis=0), np.quantile(errors, _QUARTILES, axis=0)
        if (undefined := np.isnan(quartiles)).any():  # interpolated towards an infinite error
            quartiles[undefined] = np.quantile(errors, _QUARTILES, axis=0, method="higher")[undefined]
        rows.append((*cell, checkpoints[members[0]], mean, *quartiles))
    columns = [*CELL, "evaluations", *SUMMARIES]
    return pd.DataFrame(rows, columns=columns).set_index(CELL)


def featured_problems(means: pd.DataFrame, functions: Sequence[int]) -> list[tuple[int, str]]:
    """A variant of each of `functions` that has results; failing that, one problem.

    Any choice goes to the widest ratio of worst to best mean error, which favours no algorithm.
    """
    worst, best = (ends.clip(lower=table_floor(means)) for ends in (means.max(axis=1), means.min(axis=1)))
    spread = (worst / best).fillna(1.0)  # where all are 0, or all infinite
    widest = spread.groupby("function").idxmax()
    return [widest[function] for function in functions if function in widest.index] or [spread.idxmax()]
