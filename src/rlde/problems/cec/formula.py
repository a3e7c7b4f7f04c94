"""The language of the suites' tables.

A formula says what happens to y = x − o: `rastrigin(M @ y)`. Evaluating it on a symbolic `Vector`
only records that. Rotations, permutations, blocks and scales all multiply into one matrix, and
constants into one offset.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rlde.numerics.arrays import Floats, Ints
from rlde.numerics.lanes import Lanes, Tile


@dataclass(frozen=True, eq=False)
class Vector:
    """`matrix @ y + offset`, or the same of the result of a nonlinear step."""

    matrix: Floats
    offset: Floats
    source: "Warp | None" = None

    __array_ufunc__ = None  # makes NumPy leave `array @ vector` and `array * vector` to us

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, rows: slice | Ints) -> "Vector":
        return Vector(self.matrix[rows], self.offset[rows], self.source)

    def __rmatmul__(self, matrix: Floats) -> "Vector":
        return Vector(matrix @ self.matrix, matrix @ self.offset, self.source)

    def __rmul__(self, factors: float | Floats) -> "Vector":
        return Vector(np.reshape(factors, (-1, 1)) * self.matrix, factors * self.offset, self.source)

    def __add__(self, constants: float | Floats) -> "Vector":
        return Vector(self.matrix, self.offset + constants, self.source)


def variable(length: int, source: "Warp | None" = None) -> Vector:
    return Vector(np.eye(length), np.zeros(length), source)


class Warp(NamedTuple):
    """A kernel that gets its arguments one after another in a tile, and overwrites the first."""

    function: Callable[[Tile], Lanes]
    arguments: tuple[Vector, ...]


def warp(function: Callable[[Tile], Lanes]) -> Callable[..., Vector]:
    return lambda *arguments: variable(len(arguments[0]), Warp(function, arguments))


class Term(NamedTuple):
    function: Callable[[Tile], Lanes]
    argument: Vector


Base = Callable[[Vector], list[Term]]  # the terms are added up


class Frame(NamedTuple):
    """The organisers' constants for a function, or for one component of a composition."""

    shift: Floats
    rotation: Floats
    permutation: Ints
    second: Floats = np.empty((0, 0))  # CEC2013 rotates twice


Formula = Callable[[Vector, Frame], list[Term]]


class Component(NamedTuple):
    formula: Formula
    height: float = 1.0  # λ
    sigma: float = 0.0
    bias: float = 0.0


Definition = Sequence[Component]


@dataclass(frozen=True)
class Scaled:
    """A kernel as a base function, whose input is first multiplied by `scale`."""

    function: Callable[[Tile], Lanes]
    scale: float

    def __call__(self, z: Vector) -> list[Term]:
        return [Term(self.function, self.scale * z)]


def base(scale: float = 1.0) -> Callable[[Callable[[Tile], Lanes]], Scaled]:
    return lambda function: Scaled(function, scale)


def rotated(g: Base) -> Formula:
    return lambda y, frame: g(frame.rotation @ y)


def unrotated(g: Base) -> Formula:
    return lambda y, frame: g(y)


@dataclass(frozen=True)
class Misread:
    """A part of a hybrid that looks beyond its own block: `terms(block, whole vector, frame)`."""

    terms: Callable[[Vector, Vector, Frame], list[Term]]


@dataclass(frozen=True)
class Hybrid:
    """Rotate, permute, and give each part its tenths of the coordinates, rounded up."""

    parts: Sequence[tuple[Base | Misread, int]]
    remainder: int = -1  # the part that takes what is left

    def __call__(self, y: Vector, frame: Frame) -> list[Term]:
        u = (frame.rotation @ y)[frame.permutation]
        sizes = [-(-tenths * len(y) // 10) for _, tenths in self.parts]
        sizes[self.remainder] += len(y) - sum(sizes)
        terms = []
        for (g, _), size, end in zip(self.parts, sizes, np.cumsum(sizes), strict=True):
            block = u[end - size : end]
            terms += g.terms(block, u, frame) if isinstance(g, Misread) else g(block)
        return terms


def hybrid(*parts: tuple[Base | Misread, int]) -> Hybrid:
    return Hybrid(parts)


def single(formula: Formula) -> Definition:
    return [Component(formula)]


def composition(*parts: tuple[Formula, float, float]) -> Definition:
    """A blend of (formula, λ, σ), each around its own optimum and 100 higher than the last."""
    return [Component(*part, bias=100 * k) for k, part in enumerate(parts)]


def with_biases(definition: Definition, biases: Sequence[float]) -> Definition:
    return [part._replace(bias=bias) for part, bias in zip(definition, biases, strict=True)]
