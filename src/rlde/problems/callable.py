"""A Python function as a problem. The engine calls back into Python once for each batch."""

import ctypes
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlde.errors import InputError
from rlde.numerics.arrays import Floats
from rlde.numerics.compiler import address_of
from rlde.numerics.interpreter import call_raised
from rlde.problems.problem import OBJECTIVE, Problem

MAX_DIMENSION = 100_000
MAX_BOUND = 1e300  # beyond it, a mutation's sums could overflow

_Memory: Any = ctypes.c_char * 2**40  # only its address is used


def as_box(bounds: Any) -> Floats:
    """(low, high) pairs or SciPy's `Bounds`, checked, as a (D, 2) array."""
    try:
        box = np.array(np.transpose([bounds.lb, bounds.ub]) if hasattr(bounds, "lb") else bounds, dtype=np.float64)
    except (TypeError, ValueError):
        box = np.empty(0)
    if box.ndim != 2 or box.shape[1] != 2 or not 1 <= len(box) <= MAX_DIMENSION:
        raise InputError(f"bounds must be a (low, high) pair for each of 1 to {MAX_DIMENSION:,} variables.")
    for j in np.flatnonzero(~(np.abs(box) <= MAX_BOUND).all(axis=1)):
        raise InputError(f"bounds[{j}] = {tuple(box[j].tolist())} must be finite, and within ±{MAX_BOUND:.0e}.")
    for j in np.flatnonzero(box[:, 0] > box[:, 1]):
        raise InputError(f"bounds[{j}] = {tuple(box[j].tolist())} is reversed: the low bound comes first.")
    return box


def _numbers(answer: ArrayLike, count: int, vectorized: bool) -> Floats:
    values = np.asarray(answer)
    if values.dtype.kind not in "fiub" or values.size != count or count not in (1, *values.shape):
        wanted = f"a number for each of the {count} rows" if vectorized else "one number"
        got = values if vectorized else values[0]
        raise InputError(f"The objective must return {wanted}; got {np.asarray(got).dtype} of shape {np.shape(got)}.")
    return values.reshape(count)


def _relay(callback: int, points: int, count: int, stride: int, values: int) -> int:
    return call_raised(callback, (points, count, stride, values))


def from_callable(function: Callable[[Floats], Any], bounds: Any, vectorized: bool = False) -> Problem:
    """`function` takes a point or, if `vectorized`, a batch whose rows are points."""
    box = as_box(bounds)
    dimension = len(box)

    def callback(points: int, count: int, stride: int, values: int) -> None:
        # A copy, so that the function may keep or change its argument.
        batch = np.ndarray((count, dimension), float, _Memory.from_address(points), 0, (8 * stride, 8)).copy()
        answer = function(batch) if vectorized else list(map(function, batch))
        np.ndarray(count, float, _Memory.from_address(values))[:] = _numbers(answer, count, vectorized)

    relay = address_of(_relay, OBJECTIVE)
    return Problem("objective", box, None, relay, id(callback), owner=callback)


def as_problem(objective: Problem | Callable[..., Any], bounds: Any, vectorized: bool = False) -> Problem:
    """A problem as it is, or within other bounds; anything else as a Python function."""
    if not isinstance(objective, Problem):
        return from_callable(objective, bounds, vectorized)
    if bounds is not None and len(box := as_box(bounds)) != objective.dimension:
        raise InputError(f"{objective.name} has {objective.dimension} variables, and bounds has {len(box)}.")
    return objective if bounds is None else replace(objective, bounds=box)
