"""The language of the suites' tables.

A formula says what happens to y = x − o: `rastrigin(M @ y)`. Evaluating it on a symbolic `Vector`
only records that. Rotations, permutations, blocks and scales all multiply into one matrix.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rlde.numerics.arrays import Floats, Ints
from rlde.numerics.lanes import Lanes, Tile


@dataclass(frozen=True, eq=False)
class Vector:
    """`matrix @ y`."""

    matrix: Floats

    __array_ufunc__ = None  # makes NumPy leave `array @ vector` and `array * vector` to us

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, rows: slice | Ints) -> "Vector":
        return Vector(self.matrix[rows])

    def __rmatmul__(self, matrix: Floats) -> "Vector":
        return Vector(matrix @ self.matrix)

    def __rmul__(self, factors: float | Floats) -> "Vector":
        return Vector(np.reshape(factors, (-1, 1)) * self.matrix)


class Term(NamedTuple):
    function: Callable[[Tile], Lanes]
    argument: Vector


Base = Callable[[Vector], list[Term]]  # the terms are added up


class Frame(NamedTuple):
    """The organisers' constants for a function, or for one component of a composition."""

    shift: Floats
    rotation: Floats
    permutation: Ints


Formula = Callable[[Vector, Frame], list[Term]]


class Component(NamedTuple):
    formula: Formula
    height: float = 1.0  # λ
    sigma: float = 0.0
    bias: float = 0.0


Definition = Sequence[Component]


def base(scale: float = 1.0) -> Callable[[Callable[[Tile], Lanes]], Base]:
    """Make a kernel a base function, whose input is first multiplied by `scale`."""
    return lambda function: lambda z: [Term(function, scale * z)]


def rotated(g: Base) -> Formula:
    return lambda y, frame: g(frame.rotation @ y)


def unrotated(g: Base) -> Formula:
    return lambda y, frame: g(y)


@dataclass(frozen=True)
class Misread:
    """A part of a hybrid that looks beyond its own block: `terms(block, whole vector, frame)`."""

    terms: Callable[[Vector, Vector, Frame], list[Term]]


def hybrid(*parts: tuple[Base | Misread, int], remainder: int = -1) -> Formula:
    """Rotate, permute, and give each part its tenths of the coordinates. One part takes what remains."""

    def formula(y: Vector, frame: Frame) -> list[Term]:
        u = (frame.rotation @ y)[frame.permutation]
        sizes = [-(-tenths * len(y) // 10) for _, tenths in parts]
        sizes[remainder] += len(y) - sum(sizes)
        terms = []
        for (g, _), size, end in zip(parts, sizes, np.cumsum(sizes), strict=True):
            block = u[end - size : end]
            terms += g.terms(block, u, frame) if isinstance(g, Misread) else g(block)
        return terms

    return formula


def single(formula: Formula) -> Definition:
    return [Component(formula)]


def composition(*parts: tuple[Formula, float, float]) -> Definition:
    """A blend of (formula, λ, σ), each around its own optimum and 100 higher than the last."""
    return [Component(*part, bias=100 * k) for k, part in enumerate(parts)]


def with_biases(definition: Definition, biases: Sequence[float]) -> Definition:
    return [part._replace(bias=bias) for part, bias in zip(definition, biases, strict=True)]
