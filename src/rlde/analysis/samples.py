"""Comparisons on one problem at a time. `errors` has a row a cell and a column a seed."""

from collections.abc import Sequence
from math import comb, prod
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from rlde.analysis.verdicts import VERDICTS, resolved, verdicts


def welch(errors: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Welch's two-sided t-test, a row for each rival's cell. Needs two seeds."""
    runs = np.sort(resolved(errors))
    cells = {"mean": runs.mean(axis=1), "std": runs.std(axis=1, ddof=1), "runs": errors.shape[1]}
    return welch_of_summaries(pd.DataFrame(cells, errors.index), reference)


def welch_of_summaries(cells: pd.DataFrame, reference: str) -> pd.DataFrame:
    """The same from each cell's `mean`, `std` and number of `runs`."""
    theirs = cells[cells.index.get_level_values("label") != reference]
    ours = cells.xs(reference, level="label").reindex(theirs.index.droplevel("label"))
    gain = resolved(theirs["mean"].to_numpy() - ours["mean"].to_numpy())
    p = welch_p(gain, *(side[["std", "runs"]].to_numpy(float).T for side in (theirs, ours)))
    return pd.DataFrame({"p": p, "verdict": verdicts(p, gain)}, theirs.index)


def welch_p(gain: np.ndarray, theirs: Sequence[Any], ours: Sequence[Any]) -> np.ndarray:
    """From the difference of the means, and each side's standard deviation and number of runs."""
    with np.errstate(divide="ignore", invalid="ignore"):  # two constant samples: p is 0, or 1 if they agree
        return np.where(gain == 0, 1.0, stats.ttest_ind_from_stats(gain, *theirs, 0, *ours, False).pvalue)


def rank_sum(errors: pd.DataFrame, reference: str) -> pd.DataFrame:
    """The two-sided rank-sum test and A12: the chance that a run of the reference beats a rival's run."""
    ours, theirs, index = _pairs(errors, reference)
    p, a12 = rank_sum_test(ours, theirs)
    return pd.DataFrame({"p": p, "a12": a12, "verdict": verdicts(p, a12 - 0.5)}, index)


def rank_sum_test(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """p and A12, for samples of errors along the last axis."""
    ours, theirs, sizes = resolved(ours), resolved(theirs), (ours.shape[-1], theirs.shape[-1])
    u, p = np.empty(ours.shape[:-1]), np.empty(ours.shape[:-1])
    # SciPy chooses one method for a whole batch, so a tie on one problem would change the others' p.
    tied = (np.diff(np.sort(np.concatenate([ours, theirs], axis=-1))) == 0).any(axis=-1)
    for batch in (tied, ~tied):
        if batch.any():
            u[batch], p[batch] = stats.mannwhitneyu(theirs[batch], ours[batch], axis=1)
    p = np.maximum(p, least_rank_sum_p(*sizes))  # with ties, the normal approximation can undercut it
    return p, u / prod(sizes)


def least_rank_sum_p(ours: int, theirs: int) -> float:
    """The exact p-value of two samples that do not overlap."""
    return 2 / comb(ours + theirs, ours)


def count_verdicts(tests: pd.DataFrame) -> pd.DataFrame:
    """A row a rival: on how many problems the reference is better, tied and worse."""
    found = pd.DataFrame({verdict: tests["verdict"] == verdict for verdict in VERDICTS})
    return found.groupby("label", sort=False).sum()


def _pairs(errors: pd.DataFrame, reference: str) -> tuple[np.ndarray, np.ndarray, pd.Index]:
    rivals = errors[errors.index.get_level_values("label") != reference]
    ours = errors.xs(reference, level="label").reindex(rivals.index.droplevel("label"))
    return ours.to_numpy(), rivals.to_numpy(), rivals.index
