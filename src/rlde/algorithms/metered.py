"""The objective as a user's own algorithm sees it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlde.engine.meter import LOWER, TRIALS, UPPER, Meter, evaluate, progress, remaining
from rlde.numerics.random import Stream


class BudgetSpent(BaseException):
    """Ends a run. It is no `Exception`, so that an algorithm's own error handling lets it through."""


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
        if not ((self.lower <= batch) & (batch <= self.upper)).all():
            slack = 1e-12 * (self.upper - self.lower)  # what rounding can add to a point on a bound
            if not ((self.lower - slack <= batch) & (batch <= self.upper + slack)).all():
                raise ValueError("The algorithm asked for a point outside the bounds, or with a NaN.")
            batch = batch.clip(self.lower, self.upper)
        values = np.empty(len(batch))
        if evaluate(self.meter, batch, values, TRIALS) < len(batch):
            raise BudgetSpent
        return values if points.ndim == 2 else float(values[0])
