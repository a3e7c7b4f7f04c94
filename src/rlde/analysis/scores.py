"""The competitions' scores. Higher is better."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rlde.analysis.comparison import PROBLEM, Comparison
from rlde.analysis.ranks import ranks
from rlde.analysis.verdicts import resolved


def score_2021(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    """CEC2021's, a row an algorithm (RLDEFLA, Eqs. 33–38). The dimensions weigh alike.

    SNE sums each problem's best error over the largest such error of any algorithm, and SR the ranks of
    the mean errors. Each gives 50 points to the best algorithm, and to the others in proportion.
    """
    sums = []
    for each in comparisons:
        best = pd.Series(resolved(each.errors.min(axis=1)), each.errors.index).unstack("label")[each.means.columns]
        normalised = best.div(best.max(axis=1), axis=0).fillna(0.0)
        sums.append(pd.DataFrame({"SNE": normalised.sum(), "SR": ranks(each.means).sum()}))
    table = pd.concat(sums).groupby(level=0, sort=False).mean()
    table[["S1", "S2"]] = (50 * table.min() / table).fillna(50.0).to_numpy()
    return table.assign(S21=table["S1"] + table["S2"])


def trial_ranks(runs: pd.DataFrame) -> pd.Series:
    """CEC2022's at one dimension (RLDEFLA, Eqs. 39 and 40): an algorithm's wins over the others' runs.

    Runs that solve a problem beat those that do not, the quicker first; the rest compare by error. A tie
    is half a win.
    """
    solved = runs["solved_at"].notna()
    merit = pd.Series(np.where(solved, 1 / runs["solved_at"].astype(float), -resolved(runs["error"])), runs.index)
    among_all = merit.groupby([runs[key] for key in PROBLEM]).rank()
    among_own = merit.groupby([runs[key] for key in (*PROBLEM, "label")]).rank()
    return (among_all - among_own).groupby(runs["label"], sort=False).sum()
