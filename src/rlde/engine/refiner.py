"""LB-Refiner: SciPy's L-BFGS-B from one point, with every evaluation charged."""

import contextlib
import math

import numpy as np
from scipy.optimize import Bounds, minimize
from threadpoolctl import ThreadpoolController

from rlde.engine.meter import LOWER, REFINEMENT, UPPER, Meter, evaluate
from rlde.numerics.arrays import Floats

_STEP = 1e-8  # SciPy's own for L-BFGS-B
_ROOM = 2**20  # numbers in one batch of probes, which is a whole gradient up to 1,000 dimensions
_BLAS = ThreadpoolController().select(user_api="blas")  # its threads slow L-BFGS-B's tiny products many times over


class _Stop(Exception):
    """The budget is spent, or there is no finite slope to follow."""


def refine(meter: Meter, start: Floats, iterations: int, tolerance: float) -> tuple[Floats, float]:
    """The best point that the descent saw, and its value."""
    lower, upper = meter.row(LOWER), meter.row(UPPER)
    best, least = start, math.inf
    every_axis = np.arange(len(start))
    batches = np.array_split(np.arange(-1, len(start)), math.ceil(len(start) * (len(start) + 1) / _ROOM))

    def value_and_gradient(x: Floats) -> tuple[float, Floats]:
        nonlocal best, least
        if not np.isfinite(x).all():
            raise _Stop
        x = np.minimum(np.maximum(x, lower), upper)
        step = np.maximum(_STEP, 1e3 * np.spacing(np.abs(x)))
        moved = np.where(x + step <= upper, x + step, np.maximum(x - step, lower))
        values = np.full(len(x) + 1, math.inf)
        for axes in batches:  # the axis −1 stands for x itself
            probes = np.where(axes[:, None] == every_axis, moved, x)
            found = values[axes[0] + 1 : axes[-1] + 2]
            evaluate(meter, probes, found, REFINEMENT)
            if found[k := found.argmin()] < least:
                best, least = probes[k], float(found[k])
        with np.errstate(all="ignore"):
            gradient = np.where(moved == x, 0.0, (values[1:] - values[0]) / (moved - x))
        if not np.isfinite(gradient).all():
            raise _Stop
        return values[0], gradient

    with contextlib.suppress(_Stop), _BLAS.limit(limits=1):
        options = {"maxiter": iterations, "gtol": tolerance}
        minimize(
            value_and_gradient,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(lower, upper),
            options=options,
        )
    return best, least
