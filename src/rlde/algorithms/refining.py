"""LB-Refiner as a part of an algorithm: late in a run, now and then, L-BFGS polishes one of the elite."""

import math
from typing import Annotated

from pydantic import Field

from rlde.algorithms.base import Algorithm, Count, Share
from rlde.engine.meter import Meter
from rlde.engine.population import Population
from rlde.numerics.arrays import Floats
from rlde.numerics.compiler import private
from rlde.numerics.random import Stream, below, uniform


class Refining(Algorithm):
    refine_from: Share = 0.9
    refine_probability: Share = 0.0
    refine_iterations: Count = 30
    refine_tolerance: Annotated[float, Field(ge=0)] = 1e-5

    @property
    def minds_scale(self) -> bool:
        return self.refine_probability > 0 or self.uses_policy

    @property
    def refine_schedule(self) -> tuple[float, float]:
        return self.refine_from, self.refine_probability

    def descend(self, pop: Population, rank: int, meter: Meter, rng: Stream) -> tuple[Floats, float]:
        from rlde.engine.refiner import refine  # SciPy's optimisers are slow to import

        start = pop.x[pop.members[rank].row, : meter.tally.dimension]
        return refine(meter, start, self.refine_iterations, self.refine_tolerance)

    def refine(self, pop: Population, meter: Meter, rng: Stream) -> None:
        """Descend from the best member or, as often, from one of the best 5%. A new best replaces the old."""
        x, f = self.descend(pop, below(rng, 2) * below(rng, math.ceil(0.05 * pop.state.n)), meter, rng)
        if f < (best := pop.members[0]).f:
            pop.x[best.row, : len(x)], best.f = x, f


@private
def refinement_due(schedule: tuple[float, float], tau: float, rng: Stream) -> bool:
    return schedule[1] > 0.0 and tau >= schedule[0] and uniform(rng) < schedule[1]
