"""Which cells hold copies of one run, as those of an algorithm that ignores its seed do."""

import numpy as np
import pandas as pd

_OUTCOME = ["error", "evaluations", "solved_at"]


def identical(runs: pd.DataFrame, seeds: int, floor: float) -> np.ndarray:
    """For each of these complete cells, whose rows follow one another.

    Runs that only end alike may have reached one optimum by different paths, so their curves must agree too.
    Where no curve shows a path, it takes an algorithm that repeats itself on every problem.
    """
    first = runs.iloc[::seeds]
    if "std" in runs:  # a row stands for all its cell's runs
        repeated = ((runs["std"] == 0) & (runs["runs"] > 1)).to_numpy(copy=True)
    else:
        outcomes = runs[_OUTCOME].to_numpy(float, na_value=-1).reshape(-1, seeds, len(_OUTCOME))
        repeated = (outcomes == outcomes[:, :1]).all(axis=(1, 2)) & (seeds > 1)
    curves, traced = runs["curve"].to_numpy().reshape(-1, seeds), np.zeros(len(first), bool)
    for cell in np.flatnonzero(repeated & (seeds > 1)):
        if pd.notna(curves[cell]).all():
            path, *others = curves[cell]
            repeated[cell] = all(np.array_equal(path, other) for other in others)
            traced[cell] = path[0] != path[-1]
    # Any two runs that solve a problem, or that find no finite value, have the same error.
    size = first["error"].abs()
    telling = (size.between(floor, np.inf, "neither") | first["solved_at"].notna()).to_numpy()
    by_label = pd.DataFrame({"repeated": repeated, "telling": telling}).groupby(first["label"].to_numpy())
    always = by_label["repeated"].transform("all") & by_label["telling"].transform("any")
    return repeated & (traced | always.to_numpy(bool))
