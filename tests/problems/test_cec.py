from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rlde
from rlde.errors import InputError
from rlde.problems.cec.data import frames_2013
from rlde.problems.suites import SUITES

OFFICIAL = [name for name in SUITES if not name.endswith("opfunu")]


def check_rows(table):
    for (suite, function, variant, dimension), rows in table.groupby(["suite", "function", "variant", "dimension"]):
        points = np.array([x.split() for x in rows.x], dtype=float)
        values, expected = rlde.problem(suite, function, dimension, variant)(points), rows.value.to_numpy(float)
        gap = np.abs(values - expected) / np.maximum(1, np.abs(expected))
        # Far from its optimum, CEC2013 F8 takes cosines of numbers so large that their last bits matter.
        chaotic = (suite, function) == ("cec2013", 8) and rows.kind.isin(["uniform", "corner"]).to_numpy()
        assert (gap < np.where(chaotic, 1e-3, 1e-9)).all(), (suite, function, variant, dimension)


def read(path):
    return pd.read_csv(path, dtype={"value": str}, keep_default_na=False)


@pytest.mark.parametrize("suite", OFFICIAL)
def test_every_value_of_the_organisers_code(suite, shared):
    check_rows(read(shared / "cec" / f"{suite}.csv.gz"))


@pytest.mark.parametrize("suite", OFFICIAL)
def test_a_sample_of_values_of_the_organisers_code(suite):
    table = read(Path(__file__).with_name("cec_values.csv")).query("suite == @suite")
    assert set(table.function) == set(SUITES[suite].defined[10])
    check_rows(table)


@pytest.mark.parametrize(
    ("suite", "dimension"), [(s, d) for s in ("cec2014", "cec2017", "cec2022") for d in SUITES[s].dimensions]
)
def test_against_minionpy(suite, dimension):
    minionpy = pytest.importorskip("minionpy")
    points = np.random.default_rng(dimension).uniform(-100, 100, (11, dimension))
    for function in SUITES[suite].functions(dimension):
        if (suite, dimension, function) in {("cec2017", 2, 21), ("cec2017", 2, 22)}:
            continue  # the organisers' code refuses these by a check left over from CEC2014
        peer = getattr(minionpy, f"{suite.upper()}Functions")(function, dimension)
        problem = rlde.problem(suite, function, dimension)
        np.testing.assert_allclose(problem(points), peer(points.tolist()), rtol=1e-9, err_msg=problem.name)
        assert problem.optimum == peer.f_opt


@pytest.mark.parametrize("dimension", SUITES["cec2013"].dimensions)
def test_cec2013_reaches_its_optima_in_every_dimension(dimension):
    shift = frames_2013(dimension, 1)[0].shift
    values = [rlde.problem("cec2013", function, dimension)(shift) for function in range(1, 29)]
    assert values == pytest.approx([*range(-1400, 0, 100), *range(100, 1500, 100)], abs=1e-8)


def test_cec2013_f8_has_no_false_floor_far_from_its_optimum():
    corners = np.random.default_rng(0).choice([-100.0, 100.0], (2000, 30))
    errors = rlde.problem("cec2013", 8, 30)(corners) + 700
    assert errors.min() > 20.5  # with 30 scattered cosines, 20 + e − exp(their mean) stays near 21.7


def test_a_value_does_not_depend_on_the_batch():
    problem, points = rlde.problem("cec2017", 30, 30), np.random.default_rng(0).uniform(-100, 100, (21, 30))
    assert problem(points).tolist() == [problem(x) for x in points]
    assert problem(np.asfortranarray(points)[::-1]).tolist() == problem(points).tolist()[::-1]
    assert problem(points[:0]).shape == (0,)


def test_nan_goes_through_every_function():
    for suite in SUITES.values():
        for function in suite.functions(10):
            assert np.isnan(rlde.problem(suite.name, function, 10, suite.variants[0])(np.full(10, np.nan)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("CEC2017", 1, 10), "Did you mean cec2017"),
        (("cec2017", 1, 11), "dimension 11. Choose from: 2, 10, 20, 30, 50, 100"),
        (("cec2022", 6, 2), "function 6. Choose from: 1, 2, 3, 4, 5, 9"),
        (("cec2022", 1, 10, "shift"), "variant 'shift'"),
    ],
)
def test_what_is_undefined_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        rlde.problem(*arguments)


@pytest.mark.parametrize("x", [np.zeros(9), np.zeros((10, 3)), np.zeros((2, 2, 10)), 1.0])
def test_a_wrong_shape_is_refused(x):
    with pytest.raises(InputError, match="10 numbers"):
        rlde.problem("cec2017", 1, 10)(x)


def test_checkpoints_hold_the_competitions_marks():
    assert {1000, 2000, 3000, 5000, 10_000, 90_000, 100_000} <= set(SUITES["cec2017"].checkpoints(10, 100_000))
    assert {200, 316, 502, 2000, 126_191, 200_000} <= set(SUITES["cec2022"].checkpoints(10, 200_000))
