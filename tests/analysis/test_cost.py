import pandas as pd
import pytest

from rlde.analysis.cost import performance_cost, run_times


def test_run_times_are_means_for_each_algorithm():
    runs = pd.DataFrame({"label": ["B", "A", "B"], "seconds": [1.0, 5.0, 3.0], "evaluations": 1_000_000})
    assert run_times(runs).loc["B"].tolist() == [2, 1e6, 2]


def test_the_papers_performance_cost_ratio():
    # RL-DE against SHADE at 100D: better on 14 of 28 functions, for 73.4% more time.
    counts = pd.DataFrame({"better": 14, "tie": 9, "worse": 5}, index=["SHADE", "slower"])
    found = performance_cost(counts, pd.Series({"RL-DE": 22717, "SHADE": 13104, "slower": 30000}), "RL-DE")
    assert found.loc["SHADE"].tolist() == pytest.approx([0.5, 0.734, 0.68], abs=2e-3)
    assert pd.isna(found.loc["slower", "ratio"])
