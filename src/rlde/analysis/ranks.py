"""Comparisons over a whole suite. `means` has a row a problem and a column an algorithm."""

import numpy as np
import pandas as pd
from scipy import stats

from rlde.analysis.verdicts import ALPHA, holm, resolved, verdicts


def ranks(means: pd.DataFrame) -> pd.DataFrame:
    """1 is best; tied algorithms share the mean of their ranks."""
    return pd.DataFrame(resolved(means), means.index, means.columns).rank(axis=1)


def first_places(means: pd.DataFrame) -> pd.DataFrame:
    """True for each best mean, shared or not. Where all tie, nobody is first."""
    ranked = ranks(means)
    return ranked.eq(ranked.min(axis=1), axis=0) & ranked.lt(ranked.max(axis=1), axis=0)


def friedman(means: pd.DataFrame) -> tuple[float, float]:
    """χ², corrected for ties, and its p-value. Needs three algorithms."""
    if not first_places(means).any(axis=None):
        return 0.0, 1.0  # the tie correction would divide by zero
    statistic, p = stats.friedmanchisquare(*resolved(means).T)
    return float(statistic), float(p)


def nemenyi(means: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """The p-value of every pair, and the least significant difference of mean ranks (Demšar 2006)."""
    from scikit_posthocs import posthoc_nemenyi_friedman

    n, k = means.shape
    p = posthoc_nemenyi_friedman(resolved(means)).set_axis(means.columns).set_axis(means.columns, axis=1)
    return p, float(stats.studentized_range.isf(ALPHA, k, np.inf) * np.sqrt(k * (k + 1) / (12 * n)))


def signed_rank_p(differences: np.ndarray) -> float:
    """SciPy's two-sided p-value. For up to 13 differences that is exact, and SciPy takes seconds if any tie."""
    decided = differences[differences != 0]
    if len(differences) > 13 and decided.size:
        return float(stats.wilcoxon(differences).pvalue)
    ranked = stats.rankdata(np.abs(decided))
    signs = np.arange(2 ** len(decided))[:, None] >> np.arange(len(decided)) & 1
    return min(1.0, 2 * np.mean(signs @ ranked <= min(ranked[decided > 0].sum(), ranked[decided < 0].sum())))


def signed_rank_sum(differences: np.ndarray) -> float:
    """R+ − R−."""
    decided = differences[differences != 0]
    return np.sign(decided) @ stats.rankdata(np.abs(decided))


def signed_rank(means: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Wilcoxon's two-sided test, a row a rival. `r_plus` sums the ranks where the reference is better."""
    settled = pd.DataFrame(resolved(means), columns=means.columns)
    rows = {}
    for rival in means.columns.drop(reference):
        gains = resolved(settled[rival] - settled[reference])
        decided, lead = np.count_nonzero(gains), signed_rank_sum(gains)
        total = decided * (decided + 1) / 2
        rows[rival] = {
            "lower": (gains > 0).sum(),
            "equal": (gains == 0).sum(),
            "higher": (gains < 0).sum(),
            "r_plus": (total + lead) / 2,
            "r_minus": (total - lead) / 2,
            "p": signed_rank_p(gains),
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("label")
    table["p_holm"] = holm(table["p"].to_numpy())
    return table.assign(verdict=verdicts(table["p_holm"], table["r_plus"] - table["r_minus"]))
