"""Small populations with known contents, for the operators' tests."""

import numpy as np

from rlde.engine.meter import new_meter
from rlde.engine.population import new_population
from rlde.problems.callable import from_callable


def population_of(points, values=None, repair="midpoint", archive_rate=0.0):
    points = np.array(points, dtype=float)
    pop = new_population(len(points), points.shape[1], repair, archive_rate)
    pop.x[: len(points), : points.shape[1]] = points
    pop.members["f"] = np.arange(len(points)) if values is None else values
    return pop


_alive = []  # a meter holds only its problem's addresses


def meter_of(dimension, bounds=(-100, 100), budget=10**6, function=np.sum, **options):
    _alive.append(from_callable(function, [bounds] * dimension))
    return new_meter(_alive[-1], budget, **options)
