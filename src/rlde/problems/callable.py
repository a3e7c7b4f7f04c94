"""A user's function as a problem. The engine calls back into Python once for each batch, unless Numba compiled it."""

import ctypes
import math
import reprlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numba.extending import is_jitted
from numpy.typing import ArrayLike

from rlde.errors import InputError
from rlde.numerics.arrays import Floats
from rlde.numerics.compiler import address_of
from rlde.numerics.interpreter import call_raised
from rlde.problems.box import as_box, as_mask, widened
from rlde.problems.jitted import compiled_relay
from rlde.problems.problem import OBJECTIVE, Problem

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
_Memory: Any = ctypes.c_char * 2**40  # only its address is used
_SCALARS = (float, int, np.floating, np.integer)


def _number(answer: Any) -> float:
    """A copy, since the function may reuse its array. A masked value is NaN."""
    if isinstance(answer, _SCALARS):
        return float(answer)
    with suppress(TypeError, ValueError):
        if (array := np.asanyarray(answer)).size == 1 and array.dtype.kind in "fiubO":  # objects such as fractions
            return math.nan if np.ma.is_masked(array) else float(array.item())
    raise InputError(f"The objective must return one number; got {reprlib.repr(answer)}.")


def _numbers(answer: Any, count: int) -> ArrayLike:
    try:
        values = np.asanyarray(answer)
    except ValueError:  # numbers beside arrays of one number
        values = np.array(answer, object)
    if values.dtype.kind not in "fiubO" or values.size != count or count not in (1, *values.shape) or answer is None:
        got = f"{values.dtype} of shape {values.shape}" if values.ndim else reprlib.repr(answer)
        raise InputError(f"The objective must return a number for each of the {count} rows; got {got}.")
    if values.dtype.kind == "O":
        return list(map(_number, values.ravel()))
    return np.ma.filled(values.astype(float), math.nan).reshape(count)


@lru_cache(maxsize=8)
def _views(points: int, count: int, stride: int, values: int, dimension: int) -> tuple[Floats, Floats]:
    """The engine's memory as arrays. It uses the same for many batches in a row."""
    rows = np.ndarray((count, dimension), float, _Memory.from_address(points), 0, (8 * stride, 8))
    return rows, np.ndarray(count, float, _Memory.from_address(values))


def _call(function: Callable[..., Any], args: tuple[Any, ...], x: Floats) -> Any:
    return function(x, *args)


def _value(function: Callable[[Floats], Any], x: Floats) -> float:
    return _number(function(x))


def _relay(callback: int, points: int, count: int, stride: int, values: int) -> int:
    return call_raised(callback, (points, count, stride, values))


class Callback:
    """Evaluates a batch for the engine."""

    def __init__(self, function: Callable[[Floats], Any], integers: np.ndarray, vectorized: bool, map_: Map) -> None:
        self.function, self.vectorized, self.map = function, vectorized, map_
        self.dimension, self.integers = len(integers), np.flatnonzero(integers)
        self.unfinished: list[tuple[Floats, float]] = []  # what a batch had found when an exception ended it
        self.relay: Any = None

    def __call__(self, points: int, count: int, stride: int, values: int) -> None:
        original, out = _views(points, count, stride, values, self.dimension)
        batch = self.rounded(original)  # a copy, so that the function may keep or change its argument
        if self.vectorized:
            answer = self.function(batch)
            plain = type(answer) is np.ndarray and answer.dtype == np.float64 and answer.shape == out.shape
            out[:] = answer if plain else _numbers(answer, count)
        else:
            out[:] = self._each(batch, original)

    def rounded(self, x: Floats) -> Floats:
        x = x.copy()
        if len(self.integers):
            x[..., self.integers] = x[..., self.integers].round() + 0.0  # not −0
        return x

    def _each(self, batch: Floats, original: Floats) -> list[float]:
        values: list[float] = []
        try:
            if self.map is map:
                function = self.function
                for x in batch:
                    value = function(x)
                    values.append(value if isinstance(value, float) else _number(value))
            else:
                values.extend(self.map(partial(_value, self.function), batch))
        except BaseException:
            self.unfinished = list(zip(original.copy(), values, strict=False))
            raise
        if len(values) != len(batch):
            raise InputError(f"workers must give a value for each of the {len(batch)} points; got {len(values)}.")
        return values


def from_callable(
    function: Callable[..., Any],
    bounds: Any,
    vectorized: bool = False,
    *,
    args: tuple[Any, ...] = (),
    integrality: ArrayLike | None = None,
    map_: Map = map,
) -> Problem:
    """`function` takes a point or, if `vectorized`, a batch whose rows are points."""
    if not callable(function):
        raise InputError(f"The objective must be a function or an rlde.problem; got {function!r}.")
    box = as_box(bounds)
    integers = as_mask(integrality, len(box))
    callback = Callback(partial(_call, function, args) if args else function, integers, vectorized, map_)
    if is_jitted(function) and map_ is map:
        with suppress(NumbaError):  # such as `args` that cannot be constants; Python's way gives the same values
            callback.relay = compiled_relay(function, args, tuple(integers.tolist()), vectorized)
    relay = callback.relay.address if callback.relay else address_of(_relay, OBJECTIVE)
    remake = partial(from_callable, function, box, vectorized, args=args, integrality=integers, map_=map_)
    box = widened(box, integers)
    return Problem("objective", box, None, relay, id(callback), owner=callback, foreign=True, remake=remake)


def as_problem(objective: Problem | Callable[..., Any], bounds: Any, vectorized: bool = False) -> Problem:
    """A problem as it is, or within other bounds; anything else as a Python function."""
    if not isinstance(objective, Problem):
        return from_callable(objective, bounds, vectorized)
    if bounds is not None and len(box := as_box(bounds)) != objective.dimension:
        raise InputError(f"{objective.name} has {objective.dimension} variables, and bounds has {len(box)}.")
    return objective if bounds is None else replace(objective, bounds=box)


def define(
    function: Callable[..., Any], bounds: Any, *, optimum: float | None = None, vectorized: bool = False, **options: Any
) -> Problem:
    """One's own function as a problem, for a study. Errors are measured from `optimum`, or else from 0.

    `args` and `integrality` are as for `minimize`.
    """
    if optimum is not None and not np.isfinite(optimum):
        raise InputError(f"optimum={optimum} must be a finite number, or None.")
    return replace(from_callable(function, bounds, vectorized, **options), optimum=optimum)
