"""Comparisons on one problem at a time. `errors` has a row a cell and a column a seed.

A cell whose runs are identical has one error and then NaNs. It is a constant: a sample can be tested against it,
and another constant cannot.
"""

from collections.abc import Mapping, Sequence
from math import comb, prod
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from rlde.analysis.moments import moments
from rlde.analysis.verdicts import (
    ALPHA,
    FEW_RUNS,
    IDENTICAL,
    NO_MEAN,
    VERDICTS,
    difference,
    least_sign_p,
    resolved,
    rounded,
    table_floor,
    verdicts,
)
from rlde.conventions import SOLVED

Reference = str | Mapping[str, str]  # one for all the others, or by label


def welch(errors: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    """Welch's two-sided t-test, a row for each rival's cell. Against a constant it is the one-sample t-test.

    Where a run found no finite value there is no mean to test, and the rank-sum test stands in.
    """
    runs, constant = _filled(errors.to_numpy())
    mean, std = moments(rounded(runs, table_floor(errors)))
    columns = {"mean": mean, "std": np.where(constant, 0.0, std), "runs": errors.shape[1], "identical": constant}
    cells = pd.DataFrame(columns, errors.index)
    cells.attrs = errors.attrs
    tests = welch_of_summaries(cells, reference)
    if (infinite := tests["verdict"] == NO_MEAN).any():
        tests[infinite] = rank_sum(errors, reference).loc[infinite, ["p", "verdict"]]
    return tests


def welch_of_summaries(cells: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    """The same from each cell's `mean`, `std`, number of `runs` and whether they are `identical`."""
    ours, theirs = sides = _pairs(cells, reference)
    gain = difference(theirs["mean"].to_numpy(), ours["mean"].to_numpy(), table_floor(cells))
    p = welch_p(gain, *(side[["std", "runs"]].to_numpy(float).T for side in (theirs, ours)))
    obstacles = {
        IDENTICAL: np.all([side["identical"] for side in sides], axis=0),
        FEW_RUNS: np.any([side["runs"] < 2 for side in sides], axis=0),
        NO_MEAN: np.any([np.isinf(side["mean"]) for side in sides], axis=0),
    }
    reason = np.select(list(obstacles.values()), list(obstacles), "")
    verdict = np.where(reason == "", verdicts(p, gain), reason)
    return pd.DataFrame({"p": np.where(reason == "", p, np.nan), "verdict": verdict}, theirs.index)


def welch_p(gain: np.ndarray, theirs: Sequence[Any], ours: Sequence[Any]) -> np.ndarray:
    """From the difference of the means, and each side's standard deviation and number of runs."""
    power = -np.frexp(np.maximum(theirs[0], ours[0]))[1]  # the test takes fourth powers of the deviations
    with np.errstate(all="ignore"):  # two constant samples: p is 0, or 1 if they agree
        scaled, first, second = (np.ldexp(each, power) for each in (gain, theirs[0], ours[0]))
        p = stats.ttest_ind_from_stats(scaled, first, theirs[1], 0, second, ours[1], False).pvalue
    return np.where(gain == 0, 1.0, p)


def rank_sum(errors: pd.DataFrame, reference: Reference) -> pd.DataFrame:
    """The two-sided rank-sum test and A12: the chance that a run of the reference beats a rival's run.

    Against a constant it is the sign test.
    """
    sides, seeds, floor = _pairs(errors, reference), errors.shape[1], table_floor(errors)
    (ours, ours_constant), (theirs, theirs_constant) = (_filled(side.to_numpy()) for side in sides)
    p, a12 = rank_sum_test(ours, theirs, floor)
    one, both = ours_constant | theirs_constant, ours_constant & theirs_constant
    gains = difference(rounded(theirs[one], floor), rounded(ours[one], floor), floor)
    wins, losses = (gains > 0).sum(axis=1), (gains < 0).sum(axis=1)
    p[one] = np.minimum(2 * stats.binom.cdf(np.minimum(wins, losses), wins + losses, 0.5), 1)
    p[both] = np.nan
    least = np.where(one, least_sign_p(seeds), least_rank_sum_p(seeds, seeds))
    verdict = np.select([both, least >= ALPHA], [IDENTICAL, FEW_RUNS], verdicts(p, a12 - 0.5))
    return pd.DataFrame({"p": p, "a12": a12, "verdict": verdict}, sides[1].index)


def rank_sum_test(ours: np.ndarray, theirs: np.ndarray, floor: float = SOLVED) -> tuple[np.ndarray, np.ndarray]:
    """p and A12, for samples of errors along the last axis."""
    pooled, sizes = resolved(np.concatenate([ours, theirs], axis=-1), floor), (ours.shape[-1], theirs.shape[-1])
    ours, theirs = np.split(pooled, sizes[:1], axis=-1)
    u, p = np.empty(ours.shape[:-1]), np.empty(ours.shape[:-1])
    # SciPy chooses one method for a whole batch, so a tie on one problem would change the others' p.
    ordered = np.sort(pooled)
    tied = (ordered[..., 1:] == ordered[..., :-1]).any(axis=-1)
    for batch in (tied, ~tied):
        if batch.any():
            u[batch], p[batch] = stats.mannwhitneyu(theirs[batch], ours[batch], axis=1)
    p = np.maximum(p, least_rank_sum_p(*sizes))  # with ties, the normal approximation can undercut it
    return p, u / prod(sizes)


def least_rank_sum_p(ours: int, theirs: int) -> float:
    """The exact p-value of two samples that do not overlap."""
    return 2 / comb(ours + theirs, ours)


def count_verdicts(tests: pd.DataFrame) -> pd.DataFrame:
    """A row a rival: on how many problems the reference is better, tied and worse.

    If any test gave no verdict, the columns `untested` and `reason` say how many did not, and why.
    """
    found = pd.DataFrame({verdict: tests["verdict"] == verdict for verdict in VERDICTS})
    counts, untested = found.groupby("label", sort=False).sum(), ~found.any(axis=1)
    if untested.any():
        reasons = tests.loc[untested, "verdict"].groupby("label").agg(lambda some: ", ".join(some.unique()))
        counts["untested"] = untested.groupby("label").sum()
        counts["reason"] = reasons.reindex(counts.index, fill_value="")
    return counts


def _pairs(cells: pd.DataFrame, reference: Reference) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each rival's cell, its reference's row and its own."""
    labels = cells.index.get_level_values("label")
    against = labels.map(lambda label: reference if isinstance(reference, str) else reference.get(label, label))
    index = pd.MultiIndex.from_frame(cells.index.to_frame().assign(label=against))
    return cells.loc[index[against != labels]], cells[against != labels]


def _filled(errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With the copies of a run back in, and which cells have them."""
    copies = np.isnan(errors)
    return np.where(copies, errors[:, :1], errors), copies.any(axis=1)
