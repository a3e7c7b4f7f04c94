"""A few of the authors' mean errors at 10D, which tell the variants apart. benchmarks/published.py checks all."""

import numpy as np
import pytest
from scipy.stats import ttest_ind_from_stats

import rlde


@pytest.mark.parametrize(
    ("name", "suite", "function", "mean", "std", "runs"),
    [
        ("shade", "cec2013", 12, 3.1413, 0.97343, 51),  # Tanabe and Fukunaga, 2013, Table II
        ("lshade", "cec2014", 9, 2.3, 0.84, 51),  # Tanabe and Fukunaga, 2014, Table I
        ("jso", "cec2017", 5, 1.75581, 0.760041, 51),  # the competition's run files
        ("jso", "cec2017", 7, 11.7916, 0.606747, 51),
        ("lsrtde", "cec2017", 5, 0.596976, 0.759913, 25),  # its authors' run files
        ("lsrtde", "cec2017", 8, 0.278589, 0.538873, 25),
    ],
)
def test_mean_error(name, suite, function, mean, std, runs):
    problem = rlde.problem(suite, function, 10)
    errors = [rlde.minimize(problem, algorithm=name, seed=seed).fun - problem.optimum for seed in range(30)]
    assert ttest_ind_from_stats(np.mean(errors), np.std(errors, ddof=1), 30, mean, std, runs, False).pvalue > 1e-3
