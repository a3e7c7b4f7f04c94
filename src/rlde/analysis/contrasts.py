"""Each arm of an ablation or a sweep against its base, on the same seeds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rlde.analysis.change import relative_change
from rlde.analysis.comparison import Comparison
from rlde.analysis.ranks import ranks, signed_rank_p, signed_rank_sum
from rlde.analysis.verdicts import holm, verdicts
from rlde.results import Arm

DRAWS = 1000
REPLICATE = "training_seed"


def contrasts(comparison: Comparison, arms: Mapping[str, Arm], pooled: bool) -> pd.DataFrame:
    """A row an arm or, if `pooled`, a row for the arms that differ only in their training seed.

    `change` is the mean over the problems, and over those trainings, of the relative change in mean
    error. `low` and `high` bound 95% of the same figure with runs and trainings drawn again. The
    signed-rank test is over the problems, and a verdict is said of the arm.
    """
    means, generator = comparison.means, np.random.default_rng(0)
    column = {label: k for k, label in enumerate(means.columns)}
    errors = comparison.errors.to_numpy().reshape(*means.shape, -1)
    seeds = errors.shape[-1]
    weights = generator.multinomial(seeds, np.full(seeds, 1 / seeds), (len(means), DRAWS)) / seeds

    groups: dict[str, list[str]] = {}
    for label, arm in arms.items():
        if label in column and arm.base in column:
            groups.setdefault(arm.label(without=REPLICATE) if pooled else label, []).append(label)
    rows = {}
    for name, labels in groups.items():
        ours, bases = ([column[label] for label in found] for found in (labels, [arms[k].base for k in labels]))
        changes = relative_change(means.iloc[:, ours], means.iloc[:, bases])  # problems × trainings
        redrawn = relative_change(*(weights @ errors[:, found].transpose(0, 2, 1) for found in (ours, bases)))
        picks = generator.integers(len(labels), size=(DRAWS, len(labels)))
        low, high = np.quantile(np.take_along_axis(redrawn.mean(axis=0), picks, axis=1).mean(axis=1), [0.025, 0.975])
        by_problem, by_training = changes.mean(axis=1), changes.mean(axis=0)
        rows[name] = {
            "is_base": ours == bases,
            "change": changes.mean(),
            "low": low,
            "high": high,
            "trainings": len(labels),
            "least": by_training.min(),
            "most": by_training.max(),
            "p": signed_rank_p(by_problem),
            "direction": -signed_rank_sum(by_problem),
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("label")
    if table.empty:
        return table
    table["mean_rank"] = ranks(pd.DataFrame({name: means[found].mean(axis=1) for name, found in groups.items()})).mean()
    tested = table[["change", "low", "high"]].any(axis=1)  # a base, or a copy of one, is no test
    table["p_holm"] = pd.Series(holm(table.loc[tested, "p"].to_numpy()), table.index[tested])
    table["p_holm"] = table["p_holm"].fillna(1.0)
    return table.assign(verdict=verdicts(table["p_holm"], table.pop("direction")))
