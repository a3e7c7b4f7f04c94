import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from populations import meter_of, population_of
from scipy import stats

import rlde
from rlde.engine.meter import WALKS
from rlde.errors import InputError
from rlde.landscape import analyse, measure, random_walk, walks
from rlde.numerics.random import stream

LINE = np.arange(1000.0)[:, None]


def test_a_flat_landscape():
    assert measure(LINE, np.full(1000, 0.1)) == (0, 0.999, 0, 0)


def test_a_slope():
    # For 1, …, n the autocorrelation at lag 1 is 1 − 3/n.
    assert measure(LINE, 3 * LINE[:, 0] - 7) == pytest.approx((0.997, 0, 1, 0))


def test_white_noise():
    found = measure(np.arange(50_000.0)[:, None], np.random.default_rng(0).uniform(size=50_000))
    assert found[:3] == pytest.approx((0, 0.5, 0), abs=0.015)
    # With no tolerance, each of the two turns has the chance ⅓; no tolerance can do better than six of ⅙.
    assert 2 / 3 * np.log(3) / np.log(6) < found.ruggedness < 1


def test_a_zigzag():
    assert measure(LINE, LINE[:, 0] % 2).ruggedness == pytest.approx(np.log(2) / np.log(6))


def entropy(values, tolerance):
    steps = np.diff(values)
    codes = np.sign(steps) * (np.abs(steps) > tolerance)
    pairs = [np.mean((codes[:-1] == a) & (codes[1:] == b)) for a in (-1, 0, 1) for b in (-1, 0, 1) if a != b]
    return -sum(p * np.log(p) / np.log(6) for p in pairs if p)


@given(st.integers(0, 2**32), st.integers(3, 300), st.sampled_from([1e-200, 1, 1e300]))
def test_against_the_definitions_at_any_scale(seed, n, scale):
    generator = np.random.default_rng(seed)
    points, f = generator.normal(size=(n, 3)), generator.normal(size=n).cumsum()
    d, centred = np.linalg.norm(points - points[f.argmin()], axis=1), f - f.mean()
    largest = np.abs(np.diff(f)).max()
    assert measure(points, scale * f) == pytest.approx(
        (
            centred[:-1] @ centred[1:] / (centred @ centred),
            np.sum(np.diff(f[d.argsort()]) <= 0) / n,
            stats.pearsonr(f, d).statistic,
            max(entropy(f, largest * share) for share in [0, *0.5 ** np.arange(8)]),
        )
    )


def test_nan_counts_as_the_worst_value():
    assert measure(LINE[:5], [1, np.nan, 4, np.inf, 2]) == measure(LINE[:5], [1, 4, 4, 4, 2])


def test_a_walk_takes_uniform_steps_forwards_and_wraps_round():
    points = random_walk([(10, 30), (-1, -1)], steps=3000, step=0.1, seed=1)
    assert (points[:, 1] == -1).all()
    assert 10 <= points[:, 0].min() < points[:, 0].max() <= 30
    assert stats.kstest(np.diff(points[:, 0]) % 20, stats.uniform(0, 2).cdf).pvalue > 1e-3


@pytest.mark.parametrize("steps", [3, 256, 1000])
def test_analysing_is_measuring_a_random_walk(steps):
    problem = rlde.problem("cec2017", 5, 10)
    points = random_walk(problem.bounds, steps=steps, seed=2)
    expected = measure(points, problem(points))
    assert analyse(problem, steps=steps, seed=2) == pytest.approx(expected)
    assert analyse(lambda x: problem(x), problem.bounds, steps=steps, seed=2) == pytest.approx(expected)


def test_a_walk_from_the_best_point_stays_in_the_populations_box_and_is_charged():
    seen = []
    meter = meter_of(2, budget=70, function=lambda x: seen.append(x) or x.sum())
    walker = walks.new_walker(meter, 50, 3.0)
    walks.enclose(walker, population_of([[1, 8], [3, 6], [2, 7]]))
    walks.start_at(walker, np.array([1.5, 7.0]))
    assert walks.survey(walker, meter, stream(0), 50, False, False) == min(map(sum, seen))
    assert seen[0].tolist() == [1.5, 7]
    assert (np.abs(np.array(seen) - [2, 7]) <= 1).all()
    walks.survey(walker, meter, stream(1), 50, False, False)
    assert meter.tally.spent_on[WALKS] == len(seen) == 70


def test_a_reflecting_walk_never_jumps():
    seen = []
    meter = meter_of(1, (0, 10), function=lambda x: seen.append(x[0]) or 0.0)
    walks.survey(walks.new_walker(meter, 500, 0.1), meter, stream(0), 500, True, False)
    assert np.abs(np.diff(seen)).max() <= 1
    assert np.mean(np.diff(seen) > 0) == pytest.approx(0.5, abs=0.06)


def test_bad_input_is_named():
    with pytest.raises(InputError, match="steps=2"):
        analyse(np.sum, [(0, 1)], steps=2)
    with pytest.raises(InputError, match="a value for each"):
        measure(LINE, [1, 2, 3])
