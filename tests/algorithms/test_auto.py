import numpy as np
import pytest
from scipy.optimize import rosen
from scipy.stats import mannwhitneyu

import rlde


def minimize(function, bounds, max_evals, seed=1, **settings):
    return rlde.minimize(function, bounds, max_evals=max_evals, seed=seed, vectorized=True, **settings)


def rastrigin(X):
    return (X**2 - 10 * np.cos(2 * np.pi * X) + 10).sum(axis=1)


def test_it_is_the_default():
    problem = rlde.problem("cec2014", 9, 10)
    default, named = (rlde.minimize(problem, max_evals=3000, seed=1, **s) for s in ({}, {"algorithm": "auto"}))
    assert default.x.tolist() == named.x.tolist()


def test_a_smooth_valley_takes_few_evaluations():
    found = [minimize(lambda X: rosen(X.T), [(-2, 2)] * 4, 1200, seed).fun for seed in range(9)]
    assert np.median(found) < 1e-10  # some starts lead to its local minimum


def test_scouts_find_a_narrow_funnel_that_the_survey_misses():
    def funnels(X):
        return np.minimum(1 + ((X - 1) ** 2).sum(axis=1), 3 * ((X + 4) ** 2).sum(axis=1))

    def found(**settings):
        return sum(minimize(funnels, [(-5, 5)] * 5, 30_000, seed, **settings).fun < 1e-6 for seed in range(10))

    assert found() >= 8 > 5 >= found(scouting=[0, 0, 0])


def test_it_does_no_better_at_the_centre_than_beside_it():
    def errors(optimum):
        return [minimize(lambda X: rastrigin(X - optimum), [(-20, 20)] * 8, 3000, seed).fun for seed in range(30)]

    assert mannwhitneyu(errors(0.0), errors(np.resize([12.0, -12.0], 8)), alternative="less").pvalue > 0.01


def test_the_units_of_a_variable_do_not_matter():
    units = 2.0 ** np.array([-60, 0, 70])
    plain = minimize(rastrigin, [(-3, 5)] * 3, 4000)
    scaled = minimize(lambda X: rastrigin(X / units), np.outer(units, [-3, 5]), 4000)
    assert (scaled.x / units).tolist() == plain.x.tolist()


@pytest.mark.parametrize("dimension", [301, 3001])
def test_it_does_without_dense_matrices_in_many_dimensions(dimension):
    result = minimize(lambda X: (X**2).sum(axis=1), [(-1, 2)] * dimension, 4000)
    assert (result.nfev, result.spent["restarts"], result.spent["refinement"] > 0) == (4000, 0, dimension < 3000)
