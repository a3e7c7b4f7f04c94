import numpy as np
import pytest
from populations import meter_of
from scipy.optimize import rosen

from rlde.engine.meter import REFINEMENT
from rlde.engine.refiner import refine


def test_it_descends_and_pays_for_every_probe():
    seen = []
    meter = meter_of(3, function=lambda x: seen.append(x) or rosen(x))
    x, f = refine(meter, np.zeros(3), 100, 1e-7)
    assert x == pytest.approx([1, 1, 1], abs=1e-3)
    assert f == rosen(x) == meter.tally.best
    assert meter.tally.spent_on[REFINEMENT] == len(seen)


def test_it_probes_inwards_at_a_bound():
    seen = []
    x, _ = refine(meter_of(2, (-1, 1), function=lambda x: seen.append(x) or x[0] - x[1]), np.ones(2), 30, 1e-5)
    assert x.tolist() == [-1, 1]
    assert np.abs(seen).max() == 1


@pytest.mark.parametrize("budget", [0, 1, 6])
def test_it_stops_with_the_budget(budget):
    meter = meter_of(3, budget=budget, function=rosen)
    assert refine(meter, np.zeros(3), 100, 0)[1] == meter.tally.best
    assert meter.tally.spent == budget
