"""A function that Numba compiled, as an objective that never returns to Python."""

from functools import lru_cache
from typing import Any

import numba
import numpy as np

from rlde.numerics.interpreter import call_raised
from rlde.numerics.pointers import view
from rlde.problems.problem import OBJECTIVE


def compiled_relay(function: Any, args: tuple[Any, ...], integers: tuple[bool, ...], vectorized: bool) -> Any:
    """Compiling takes a second, so the result is kept, unless `args` might have changed since."""
    return (_compile if args else _compile_once)(function, args, integers, vectorized)


def _compile(function: Any, args: tuple[Any, ...], integers: tuple[bool, ...], vectorized: bool) -> Any:
    dimension, rounded = len(integers), np.flatnonzero(integers)

    @numba.njit
    def fill(points: Any, stride: int, values: Any) -> None:
        batch = np.empty((len(values), dimension))
        for i in range(len(values)):
            for j in range(dimension):
                batch[i, j] = points[i * stride + j]
            for k in rounded:
                batch[i, k] = np.rint(batch[i, k]) + 0.0
        evaluate(batch, values)

    @numba.njit
    def each(batch: Any, values: Any) -> None:
        for i in range(len(values)):
            values[i] = function(batch[i], *args)

    @numba.njit
    def all_at_once(batch: Any, values: Any) -> None:
        answer = function(batch, *args)
        if answer.shape != values.shape:
            raise ValueError
        for i in range(len(values)):
            values[i] = answer[i]

    evaluate = all_at_once if vectorized else each

    @numba.cfunc(OBJECTIVE)
    def relay(callback: int, points: int, count: int, stride: int, values: int) -> int:
        failed = False
        try:
            fill(view(points, count * stride, np.float64), stride, view(values, count, np.float64))
        except Exception:
            failed = True
        # Numba cannot hand an exception on from here, so Python repeats the batch and meets it there.
        return call_raised(callback, (points, count, stride, values)) if failed else False

    return relay


_compile_once = lru_cache(maxsize=32)(_compile)
