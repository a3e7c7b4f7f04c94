"""Landscape analysis of any problem, from Python."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from rlde.engine.meter import Meter, new_meter
from rlde.engine.ranking import MEMBER
from rlde.errors import InputError
from rlde.landscape import walks
from rlde.landscape.measures import take_measures
from rlde.numerics.arrays import Floats
from rlde.numerics.random import Stream, stream
from rlde.problems.callable import as_problem
from rlde.problems.problem import Problem
from rlde.settings import Settings


class Measures(NamedTuple):
    autocorrelation: float  # of the values, at lag 1
    optima: float  # going outwards from the best point, the share of steps that do not rise
    fitness_distance: float  # Pearson's correlation of value and distance to the best point
    ruggedness: float  # the entropy of turns, from 0 to 1


class _Walk(Settings):
    title: ClassVar[str] = "walk"

    steps: Annotated[int, Field(ge=walks.FEWEST_STEPS, le=walks.MOST_STEPS)]
    step: Annotated[float, Field(gt=0, le=1)]
    seed: Annotated[int, Field(ge=0)]

    def begin(self, meter: Meter) -> tuple[walks.Walker, Stream]:
        walker, rng = walks.new_walker(meter, self.steps, self.step), stream("walk", self.seed)
        walks.start_anywhere(walker, rng)
        return walker, rng


def analyse(
    objective: Problem | Callable[..., Any],
    bounds: Any = None,
    *,
    steps: int = 1000,
    step: float = 0.05,
    seed: int = 0,
    vectorized: bool = False,
) -> Measures:
    """The measures along `random_walk`'s walk. The objective is as for `rlde.minimize`."""
    problem, walk = as_problem(objective, bounds, vectorized), _Walk(steps=steps, step=step, seed=seed)
    meter = new_meter(problem, walk.steps)
    walker, rng = walk.begin(meter)
    if walks.survey(walker, meter, rng, walk.steps, False, False) == np.inf:
        raise InputError("The objective gave NaN or +inf at every point of the walk.")
    return Measures(*walker.measures[:4].tolist())


def random_walk(bounds: Any, *, steps: int = 1000, step: float = 0.05, seed: int = 0) -> Floats:
    """A row a point. From a uniform start, each coordinate advances by up to `step` of its range, and wraps round."""
    problem, walk = as_problem(np.sum, bounds), _Walk(steps=steps, step=step, seed=seed)
    walker, rng = walk.begin(new_meter(problem, 1))
    walker.rows[walks.POSITION], batch = walker.rows[walks.START], walker.rows[walks.BATCH :, : problem.dimension]
    points = np.empty((walk.steps, problem.dimension))
    for part in np.split(points, range(len(batch), walk.steps, len(batch))):
        walks.advance(walker, rng, len(part), False)
        part[:] = batch[: len(part)]
    return points


def measure(points: ArrayLike, values: ArrayLike) -> Measures:
    """The measures of one's own walk: a row a point, in the order walked. NaN counts as the worst value."""
    points, values = np.asarray(points, float), np.array(values, float)
    if points.ndim != 2 or values.shape != points.shape[:1] or len(values) < walks.FEWEST_STEPS:
        raise InputError(f"Give 3 or more points as rows, and a value for each; got {points.shape} and {values.shape}.")
    if not np.isfinite(points).all():
        raise InputError("The points of a walk must be finite.")
    values[np.isnan(values)] = np.inf
    distances, out = np.linalg.norm(points - points[values.argmin()], axis=1), np.zeros(4)
    take_measures(values, distances, np.zeros(3 * len(values), MEMBER), out)
    return Measures(*out.tolist())
