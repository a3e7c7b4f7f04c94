"""BFGS from one point, for as long as it gains.

Unlike LB-Refiner it keeps the whole inverse Hessian, which ill-conditioned valleys need; it measures in widths of the
box and minds no scale of the values; and it changes to central differences when one-sided ones stop helping.
"""

import math
from typing import NamedTuple

import numpy as np

from rlde.engine.meter import LOWER, REFINEMENT, UPPER, Meter, evaluate
from rlde.engine.stage import left
from rlde.numerics.arrays import WIDTH, Floats, Record, padded
from rlde.numerics.compiler import kernel, private
from rlde.numerics.lanes import load, store
from rlde.numerics.matrices import dot

# In widths of the box.
_ONE_SIDED, _CENTRAL = 1e-9, 1e-6  # the differences' steps
_FIRST_STEP, _SHORT_STEP = 1e-2, 1e-7


class Descent(NamedTuple):
    x: Floats
    gradient: Floats
    direction: Floats
    s: Floats  # the last step
    y: Floats  # the gradient before it, then the gradient's change
    Hy: Floats  # also scratch, for a line search's best point
    H: Floats
    probes: Floats
    values: Floats


def new_descent(dimension: int) -> Descent:
    H, probes = padded(dimension, dimension), padded(2 * dimension, dimension)
    x, gradient, direction, s, y, Hy = padded(6, dimension)
    return Descent(x, gradient, direction, s, y, Hy, H, probes, np.zeros(2 * dimension))


@kernel
def _differentiate(d: Descent, meter: Meter, f: float, central: bool) -> float:
    """The gradient at x, less what points out of the box. Returns its largest magnitude, which may not be finite."""
    D, lower, upper, largest = len(d.H), meter.points[LOWER], meter.points[UPPER], 0.0
    for i in range(2 * D if central else D):
        j = i % D
        step = max((_CENTRAL if central else _ONE_SIDED) * (upper[j] - lower[j]), 1e-14 * abs(d.x[j]))
        backwards = i >= D or (not central and d.x[j] + step > upper[j])
        for k in range(0, D, WIDTH):
            store(d.probes[i], k, load(d.x, k))
        d.probes[i, j] = max(d.x[j] - step, lower[j]) if backwards else min(d.x[j] + step, upper[j])
    d.values[:] = math.inf
    evaluate(meter, d.probes, d.values[: 2 * D if central else D], REFINEMENT)
    for j in range(D):
        run = d.probes[j, j] - (d.probes[D + j, j] if central else d.x[j])
        slope = (d.values[j] - (d.values[D + j] if central else f)) / (run / (upper[j] - lower[j])) if run else 0.0
        d.gradient[j] = 0.0 if d.x[j] == (lower[j] if slope > 0 else upper[j]) else slope
        largest = max(largest, abs(d.gradient[j])) if math.isfinite(slope) else math.inf
    return largest


@kernel
def _learn(d: Descent, first: bool) -> bool:
    """The BFGS update, if the step met a positive curvature."""
    D = len(d.H)
    for j in range(D):
        d.y[j] = d.gradient[j] - d.y[j]
    sy = dot(d.s, d.y)
    if not sy > 0:
        return False
    for k in range(D if first else 0):
        d.H[k][:] = 0.0
        d.H[k, k] = 10 * sy / dot(d.y, d.y)  # BFGS mends too long a step much sooner than too short a one
    for k in range(D):
        d.Hy[k] = dot(d.H[k], d.y) / sy
    along = (1 + dot(d.y, d.Hy)) / sy
    for k in range(D):
        for j in range(0, D, WIDTH):
            change = (along * d.s[k] - d.Hy[k]) * load(d.s, j) - d.s[k] * load(d.Hy, j)
            store(d.H[k], j, load(d.H[k], j) + change)
    return True


@kernel
def _value_at(d: Descent, meter: Meter, length: float) -> float:
    """Of the point that far along the direction, and cut to the box. It is left in the first probe."""
    lower, upper = meter.points[LOWER], meter.points[UPPER]
    for j in range(len(d.H)):
        d.probes[0, j] = min(max(d.x[j] + length * d.direction[j] * (upper[j] - lower[j]), lower[j]), upper[j])
    d.values[0] = math.inf
    evaluate(meter, d.probes, d.values[:1], REFINEMENT)
    return d.values[0]


@private
def _step(d: Descent, meter: Meter, f: float, slope: float) -> float:
    """Jump to the bottom of a parabola until that is close, or worse. Moves x, sets s and returns the new value."""
    length, least, found = 1.0, f, d.Hy
    for _ in range(20):
        value = _value_at(d, meter, length)
        bend = value - f - slope * length
        factor = -0.5 * slope * length / bend if bend > 0 else 10.0
        enough = 0.8 < factor < 1.25 if value < least else least < f
        for j in range(len(d.H) if value < least else 0):
            found[j] = d.probes[0, j]
        least, length = min(least, value), length * min(10.0, factor if factor > 0.1 else 0.1)
        if enough:
            break
    for j in range(len(d.H) if least < f else 0):
        width = meter.points[UPPER, j] - meter.points[LOWER, j]
        d.s[j], d.x[j] = (found[j] - d.x[j]) / width if width else 0.0, found[j]
    return least


@kernel
def descend(d: Descent, meter: Meter, stage: Record) -> float:
    """Move `d.x` downhill, and return its value. It gives up if the record is more than `hope` steps' gains away."""
    D, lower, upper, to_beat = len(d.H), meter.points[LOWER], meter.points[UPPER], meter.tally.best
    d.direction[:] = 0.0
    f = _value_at(d, meter, 0.0) if left(stage, meter) else math.inf
    central, stepped, learned, unit, pace = False, False, False, 0.0, 0.0
    while left(stage, meter):
        for j in range(D):
            d.y[j] = d.gradient[j]
        largest = _differentiate(d, meter, f, central)
        if not 0 < largest < math.inf:
            break
        unit = unit or largest  # so that no product overflows
        for j in range(D):
            d.gradient[j] /= unit
        learned |= stepped and _learn(d, not learned)
        for j in range(D):
            held = d.gradient[j] == 0 and d.x[j] in (lower[j], upper[j])
            newton = dot(d.H[j], d.gradient) if learned else _FIRST_STEP * d.gradient[j] * (unit / largest)
            d.direction[j] = 0.0 if held else -newton
        slope = dot(d.gradient, d.direction)
        if not -math.inf < slope < 0:
            break
        before, f = f, _step(d, meter, f, slope * unit)
        gained, pace = f < before - 1e-15 * abs(f), 0.7 * pace + 0.3 * (before - f) if pace else before - f
        stepped = gained and (central or dot(d.s, d.s) > _SHORT_STEP**2)
        if f - to_beat > stage.hope * pace or (not stepped and (central or f > to_beat)):
            break
        central |= not stepped
    return f
