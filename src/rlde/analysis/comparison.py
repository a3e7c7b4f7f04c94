"""A study's runs set against its plan: what is missing, and what can be compared on equal terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rlde.analysis.verdicts import zeroed
from rlde.errors import InputError
from rlde.results import Study

PROBLEM = ["function", "variant"]
CELL = [*PROBLEM, "label"]


@dataclass(frozen=True)
class Comparison:
    """One dimension of a study. In `errors`, `means` and `runs`, every algorithm has the same runs."""

    dimension: int
    cells: pd.DataFrame  # every planned cell: runs, mean, std, missing_seeds, compared
    errors: pd.DataFrame  # compared cells × seeds
    means: pd.DataFrame  # compared problems × labels
    runs: pd.DataFrame  # the study's rows behind `errors`, in the same order
    finished: pd.DataFrame  # all its rows at this dimension that have a finite error
    curves: pd.DataFrame | None  # a compact study's summaries of the compared cells' curves


def problem_name(function: int | str, variant: str) -> str:
    return f"F{function} {variant}".strip()


def comparisons(study: Study) -> list[Comparison]:
    return [_compare(study, dimension) for dimension in sorted(study.record.functions)]


def _compare(study: Study, dimension: int) -> Comparison:
    record, keys = study.record, [*CELL, "seed"]
    axes = [record.functions[dimension], record.variants, record.labels, record.seeds]
    runs = study.runs[(study.runs["dimension"] == dimension) & np.isfinite(study.runs["error"])]
    runs = runs.set_index(keys)
    if runs.index.has_duplicates:
        function, variant, label, seed = runs.index[runs.index.duplicated()][0]
        raise InputError(
            f"Study {record.name} holds seed {seed} of {label} on {problem_name(function, variant)} "
            f"at {dimension}D more than once."
        )
    plan = pd.MultiIndex.from_product(axes, names=keys)
    values = runs["error"].reindex(plan).to_numpy(float).reshape(-1, len(record.seeds))
    errors = pd.DataFrame(zeroed(values), pd.MultiIndex.from_product(axes[:3], names=CELL), record.seeds)

    absent = np.isnan(values)
    complete = ~absent.any(axis=1).reshape(-1, len(record.labels))
    # An algorithm with nothing complete is set aside, or it would take every problem with it.
    labels = complete.any(axis=0)
    problems = complete[:, labels].all(axis=1) & labels.any()
    compared = np.outer(problems, labels).ravel()

    # Sorted first, so that the same errors in another order give the same mean to the last bit.
    ordered = pd.DataFrame(np.sort(errors.to_numpy(), axis=1), errors.index)
    cells = pd.DataFrame(
        {
            "runs": ordered.count(axis=1),
            "mean": ordered.mean(axis=1),
            "std": ordered.std(axis=1),
            "missing_seeds": [np.compress(row, record.seeds).tolist() if row.any() else [] for row in absent],
            "compared": compared,
        }
    )
    if record.summary:  # each row stands for several runs
        cells[["std", "runs"]] = runs[["std", "runs"]].reindex(plan).fillna({"runs": 0}).to_numpy(float)
    means = pd.DataFrame(
        cells["mean"].to_numpy().reshape(complete.shape),
        pd.MultiIndex.from_product(axes[:2], names=PROBLEM),
        pd.Index(record.labels, name="label"),
    )
    kept = runs.reindex(plan[compared.repeat(len(record.seeds))]).reset_index()
    curves = study.curves
    if curves is not None:
        curves = curves[curves["dimension"] == dimension].set_index(CELL).reindex(errors.index[compared])
    means = means.loc[problems, labels & problems.any()]
    return Comparison(dimension, cells, errors[compared], means, kept, runs.reset_index(), curves)
