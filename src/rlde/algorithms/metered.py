"""The objective as a user's own algorithm sees it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlde.engine.meter import LOWER, TRIALS, UPPER, Meter, evaluate, progress, remaining
from rlde.numerics.arrays import Floats
from rlde.numerics.compiler import kernel
from rlde.numerics.random import Stream


class BudgetSpent(BaseException):
    """Ends a run. It is no `Exception`, so that an algorithm's own error handling lets it through."""


@kernel
def _inside(batch: Floats, lower: Floats, upper: Floats) -> bool:
    """Whether all points are in the box, once those that only rounding put outside are moved onto it."""
    for point in batch:
        for j in range(len(point)):
            slack = 1e-12 * (upper[j] - lower[j])
            if not lower[j] - slack <= point[j] <= upper[j] + slack:
                return False
            point[j] = min(max(point[j], lower[j]), upper[j])
    return True


class Objective:
    """Call it on a point, or on a batch whose rows are points. Asking for more than the budget ends the run."""

    def __init__(self, meter: Meter, stream: Stream) -> None:
        self.meter, self.stream = meter, stream  # what the compiled operators take
        self.lower, self.upper = meter.row(LOWER).copy(), meter.row(UPPER).copy()
        self.bounds = np.column_stack([self.lower, self.upper])
        self.dimension, self.budget = len(self.lower), int(meter.tally.budget)

    @property
    def remaining(self) -> int:
        return remaining(self.meter)

    @property
    def progress(self) -> float:
        return progress(self.meter)

    def __call__(self, x: ArrayLike) -> Any:
        points = np.array(x, dtype=np.float64, order="C")
        if points.ndim not in (1, 2) or points.shape[-1] != self.dimension:
            raise ValueError(f"A point has {self.dimension} numbers, and a batch such rows; got {points.shape}.")
        batch = points.reshape(-1, self.dimension)
        if not _inside(batch, self.lower, self.upper):
            raise ValueError("The algorithm asked for a point outside the bounds, or with a NaN.")
        values = np.empty(len(batch))
        if evaluate(self.meter, batch, values, TRIALS) < len(batch):
            raise BudgetSpent
        return values if points.ndim == 2 else float(values[0])
