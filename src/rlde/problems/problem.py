"""What the engine minimises: a box, and a compiled function that evaluates a batch of points."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numba import types
from numpy.typing import ArrayLike

from rlde.errors import InputError
from rlde.numerics.arrays import Floats
from rlde.numerics.compiler import inline
from rlde.numerics.interpreter import reraise
from rlde.numerics.pointers import caller

# (data, points, count, stride, values) → 0, or 1 with a Python exception pending.
# All but the two sizes are addresses.
OBJECTIVE = types.intp(types.intp, types.intp, types.intp, types.intp, types.intp)
_call = caller(OBJECTIVE)


@inline
def compute(function: int, data: int, points: Floats, values: Floats) -> None:
    """Fill `values` from as many rows of `points`."""
    if _call(function, (data, points.ctypes.data, len(values), points.shape[1], values.ctypes.data)):
        reraise()


@dataclass(frozen=True, eq=False)
class Problem:
    name: str  # with the seed, it decides a run's random stream
    bounds: Floats = field(repr=False)  # (D, 2)
    optimum: float | None
    function: int = field(repr=False)  # the address of an OBJECTIVE
    data: int = field(repr=False)  # its first argument
    owner: Any = field(repr=False)  # keeps alive what those addresses point to
    foreign: bool = field(default=False, repr=False, kw_only=True)  # a user's, whose cost and scale are unknown
    remake: Callable[[], "Problem"] | None = field(default=None, repr=False, kw_only=True)  # for copies and pickles

    def __reduce__(self) -> tuple[Any, ...]:
        """Addresses hold only in this process and while `owner` lives, so a copy is made anew."""
        if self.remake is None:
            raise TypeError(f"{self.name} cannot be copied or pickled.")
        return _remade, (self.remake, self.name, self.bounds, self.optimum)

    @property
    def dimension(self) -> int:
        return len(self.bounds)

    def __call__(self, x: ArrayLike) -> Any:
        """The value of one point, or an array of them for a batch whose rows are points."""
        points = np.ascontiguousarray(x, dtype=np.float64)
        if points.ndim > 2 or points.shape[-1] != self.dimension:
            raise InputError(
                f"{self.name} takes a point of {self.dimension} numbers, or a batch with such rows; "
                f"got the shape {np.shape(x)}."
            )
        batch = points.reshape(-1, self.dimension)
        values = np.empty(len(batch))
        compute(self.function, self.data, batch, values)
        return values if points.ndim == 2 else float(values[0])


def _remade(remake: Callable[[], Problem], name: str, bounds: Floats, optimum: float | None) -> Problem:
    return replace(remake(), name=name, bounds=bounds, optimum=optimum)
