"""The two dialects against opfunu itself."""

import sys
from importlib import import_module
from importlib.metadata import version
from importlib.resources import files
from types import SimpleNamespace

import numpy as np
import pytest

import rlde
from rlde.problems.suites import SUITES

pytestmark = pytest.mark.filterwarnings("ignore:invalid escape sequence")  # in opfunu's docstrings


@pytest.fixture
def opfunu(monkeypatch):
    """It imports pkg_resources, which setuptools no longer has, only to find its data."""
    if version("opfunu") != "1.0.4":
        pytest.skip("the dialects follow opfunu 1.0.4, which needs Python 3.11")
    stand_in = SimpleNamespace(resource_filename=lambda package, name: str(files(package) / name))
    monkeypatch.setitem(sys.modules, "pkg_resources", stand_in)
    return import_module("opfunu.cec_based")


@pytest.mark.parametrize(
    ("year", "dimension"), [(year, d) for year in (2017, 2022) for d in SUITES[f"cec{year}_opfunu"].dimensions]
)
def test_every_function_has_opfunus_values(opfunu, year, dimension):
    suite, random = SUITES[f"cec{year}_opfunu"], np.random.default_rng(dimension)
    assert not hasattr(opfunu, f"F{max(suite.functions(dimension)) + 1}{year}")
    for function in suite.functions(dimension):
        peer, problem = getattr(opfunu, f"F{function}{year}")(dimension), rlde.problem(suite.name, function, dimension)
        radii = np.array([0, 1e-8, 1e-5, 1e-2, 1, 10])[:, None]
        near = peer.x_global + radii * random.uniform(-1, 1, (len(radii), dimension))
        centres = np.atleast_2d(peer.f_shift)[:6] + random.uniform(-1, 1, dimension)  # of a composition's components
        points = np.vstack([random.uniform(-100, 100, (5, dimension)), near, centres])
        expected = np.array([peer.evaluate(x.copy()) for x in points])
        assert problem.optimum == peer.f_global
        np.testing.assert_allclose(problem(points), expected, rtol=1e-10, err_msg=problem.name)
