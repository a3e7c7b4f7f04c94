import mpmath
import numba
import numpy as np
import pytest

from rlde.numerics import elementary
from rlde.numerics.lanes import load, store

GENERATOR = np.random.default_rng(0)
WIDE = np.concatenate([GENERATOR.uniform(-3, 3, 400), GENERATOR.uniform(-1e6, 1e6, 200), np.arange(-4, 4, 0.5)])
POSITIVE = np.concatenate([10.0 ** GENERATOR.uniform(-300, 300, 400), 1 + GENERATOR.uniform(-1e-6, 1e-6, 80)])


def apply(function, x):
    @numba.njit
    def over(x, out):
        for i in range(0, len(x), 8):
            store(out, i, function(load(x, i)))

    out = np.empty_like(x)
    over(x, out)
    return out


@pytest.mark.parametrize(
    ("name", "exact", "x", "relative", "absolute"),
    [
        ("sinpi", mpmath.sinpi, WIDE, 1e-15, 0),
        ("cos", mpmath.cos, WIDE[:400], 0, 2e-15),
        ("exp2", lambda x: mpmath.mpf(2) ** x, GENERATOR.uniform(-1000, 1000, 400), 1e-15, 0),
        ("log2", lambda x: mpmath.log(x, 2), POSITIVE, 1e-15, 0),
    ],
)
def test_against_multiple_precision(name, exact, x, relative, absolute):
    with mpmath.workdps(40):
        expected = [float(exact(mpmath.mpf(value))) for value in x]
    np.testing.assert_allclose(apply(getattr(elementary, name), x), expected, rtol=relative, atol=absolute)


def test_exp_saturates_and_passes_nan():
    x = np.array([-np.inf, -800, 0, 800, np.inf, np.nan, 0, 0])
    np.testing.assert_allclose(apply(elementary.exp, x), [0, 0, 1, np.inf, np.inf, np.nan, 1, 1], rtol=3e-16)
