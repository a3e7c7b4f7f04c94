"""The objective as a user's own algorithm sees it."""

import mmap
import os
import threading
from collections.abc import Callable
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from rlde.engine.meter import LOWER, TRIALS, UPPER, Meter, evaluate, progress, remaining
from rlde.errors import InputError
from rlde.numerics.arrays import Floats
from rlde.numerics.compiler import kernel, private
from rlde.numerics.random import Stream

_UNCOUNTED = "Evaluations in another process cannot be counted, so the objective cannot be {}. Use threads, or batches."


class BudgetSpent(BaseException):
    """Ends a run. It is no `Exception`, so that an algorithm's own error handling lets it through."""


class BudgetSpentInThread(BudgetSpent, Exception):
    """Some thread pools hand on only an `Exception`, and would wait for ever after any other."""


@private
def _inside(batch: Floats, box: Floats) -> bool:
    """Whether all points are in the box, once those that only rounding put outside are moved onto it."""
    lower, upper = box[LOWER], box[UPPER]
    for point in batch:
        for j in range(len(point)):
            slack = 1e-12 * (upper[j] - lower[j])
            if not lower[j] - slack <= point[j] <= upper[j] + slack:
                return False
            point[j] = min(max(point[j], lower[j]), upper[j])
    return True


@kernel
def _evaluate(meter: Meter, batch: Floats, values: Floats) -> int:
    """One call for both, since each from Python costs more than a cheap evaluation."""
    return evaluate(meter, batch, values, TRIALS) if _inside(batch, meter.points) else -1


class Objective:
    """Call it on a point, or on a batch whose rows are points. Asking for more than the budget ends the run."""

    def __init__(self, meter: Meter, stream: Stream) -> None:
        self.meter, self.stream = meter, stream  # what the compiled operators take
        self.lower, self.upper = meter.row(LOWER).copy(), meter.row(UPPER).copy()
        self.bounds = np.column_stack([self.lower, self.upper])
        self.dimension, self.budget = len(self.lower), int(meter.tally.budget)
        self._lock, self._thread, self._process = threading.RLock(), threading.get_ident(), os.getpid()
        self._forked = mmap.mmap(-1, 1)  # a byte that forked children share with this process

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
        values = np.empty(len(batch))
        if (count := self.spend(_evaluate, batch, values)) < 0:
            raise ValueError("The algorithm asked for a point outside the bounds, or with a NaN.")
        if count < len(batch):
            raise BudgetSpent if threading.get_ident() == self._thread else BudgetSpentInThread
        return values if points.ndim == 2 else float(values[0])

    def spend(self, work: Callable[..., Any], *args: Any) -> Any:
        """`work(meter, *args)`, for one thread at a time and only in the run's own process."""
        if os.getpid() != self._process:
            self._forked[0] = 1
            raise InputError(_UNCOUNTED.format("called there"))
        with self._lock:
            return work(self.meter, *args)

    def close(self) -> None:
        """End the run, also for any thread that the algorithm has left behind."""
        with self._lock:
            self.meter.tally.stopped = True
        if self._forked[0]:
            raise InputError(_UNCOUNTED.format("called there"))

    def __deepcopy__(self, memo: object = None) -> Self:
        """Libraries copy their problem, and the copy must count against the same budget."""
        return self

    __copy__ = __deepcopy__

    def __reduce__(self) -> NoReturn:
        raise InputError(_UNCOUNTED.format("pickled"))
