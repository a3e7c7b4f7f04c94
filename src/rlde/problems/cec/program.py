"""A benchmark function as a short program, and the one kernel that runs all such programs.

The kernel takes eight points at a time, with a SIMD lane for each, so a point's value does not
depend on its place in a batch.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rlde.numerics.arrays import WIDTH, Floats, Record, structure
from rlde.numerics.compiler import address_of, private
from rlde.numerics.elementary import exp
from rlde.numerics.lanes import ZERO, Lanes, Tile, gather, lane, lanes, sqrt, tile, where
from rlde.numerics.pointers import caller, scratch_tile, view
from rlde.problems.cec.formula import Definition, Frame, Vector, variable
from rlde.problems.problem import OBJECTIVE, Problem

_ROOM = 900  # lanes of scratch: x, y, and the arguments of three nested warps, at up to 100 dimensions
_BASE = lanes(tile)
_call_base = caller(_BASE)

LOAD, SHIFT, MULTIPLY, OFFSET, ADD, BLEND, END = range(7)
# `address` is that of a step's constants or base function; `source` and `target` index the scratch.
_STEP = structure(kind="i8", address="i8", length="i8", source="i8", target="i8", height="f8", spread="f8", bias="f8")
# One column of four rows of a matrix. The last column of those rows says where their results go.
_COLUMN = structure(a="f8", b="f8", c="f8", d="f8", index="u2", last="u2", rows=("u2", 4))


@private
def _shift(step: Record, x: Tile, y: Tile) -> Lanes:
    distance = ZERO
    for j, centre in enumerate(view(step.address, step.length, np.float64)):
        y[j] = x[j] - centre
        distance += y[j] * y[j]
    return distance


@private
def _multiply(step: Record, y: Tile, z: Tile) -> None:
    a, b, c, d = ZERO, ZERO, ZERO, ZERO
    for column in view(step.address, step.length, _COLUMN):
        t = y[column.index]
        a, b, c, d = a + column.a * t, b + column.b * t, c + column.c * t, d + column.d * t
        if column.last:
            rows = column.rows
            z[rows[3]], z[rows[2]], z[rows[1]], z[rows[0]] = d, c, b, a
            a, b, c, d = ZERO, ZERO, ZERO, ZERO


def _run(program: int, first: int, count: int, stride: int, out: int) -> int:
    steps = view(program, 1000, _STEP)
    points, values = view(first, count * stride, np.float64), view(out, count, np.float64)
    scratch = scratch_tile(_ROOM)
    for start in range(0, count, WIDTH):
        size = min(WIDTH, count - start)
        value, distance, blend, weights = ZERO, ZERO, ZERO, ZERO
        for step in steps:
            source, target = scratch[step.source :], scratch[step.target :]
            if step.kind == LOAD:
                for j in range(step.length):
                    target[j] = gather(points, start * stride + j, stride, size)
            elif step.kind == SHIFT:
                value, distance = ZERO, _shift(step, source, target)
            elif step.kind == MULTIPLY:
                _multiply(step, source, target)
            elif step.kind == OFFSET:
                _shift(step, source, target)
            elif step.kind == ADD:
                value += _call_base(step.address, (source[: step.length],))
            elif step.kind == BLEND:
                # Where every weight underflows, the floor makes them equal, as the organisers do.
                weight = where(distance == 0.0, 1e99, exp(step.spread * distance) / sqrt(distance)) + 1e-305
                blend, weights = blend + weight * (step.height * value + step.bias), weights + weight
            else:
                value = step.bias + where(weights == 0.0, value, blend / weights)
                break
        for k in range(size):
            values[start + k] = lane(value, k)
    return 0


def _quartets(matrix: Floats) -> Iterator[list[int]]:
    """Rows in fours that use the same columns. The organisers' rotations are shuffled blocks, mostly zeros."""
    groups: dict[bytes, list[int]] = {}
    for i, used in enumerate(matrix != 0):
        groups.setdefault(used.tobytes() if used.sum() > 1 else b"", []).append(i)
    for rows in groups.values():
        yield from (rows[k : k + 4] for k in range(0, len(rows), 4))


def _columns(matrix: Floats) -> np.ndarray:
    chunks = []
    for rows in _quartets(matrix):
        rows += rows[-1:] * (4 - len(rows))
        used = np.flatnonzero(matrix[rows].any(axis=0))
        chunk = np.zeros(len(used), _COLUMN)
        chunk["a"], chunk["b"], chunk["c"], chunk["d"] = matrix[rows][:, used]
        chunk["index"], chunk["rows"], chunk["last"][-1] = used, rows, True
        chunks.append(chunk)
    return np.concatenate(chunks, dtype=_COLUMN)


def assemble(name: str, definition: Definition, frames: Sequence[Frame], optimum: float) -> Problem:
    dimension = len(frames[0].shift)
    x, y, z = 0, dimension, 2 * dimension
    constants: list[np.ndarray] = []

    def keep(array: np.ndarray) -> tuple[int, int]:
        constants.append(array.copy())
        return constants[-1].ctypes.data, len(array)

    steps: list[tuple[float, ...]] = [(LOAD, 0, dimension, 0, x)]

    def compute(vector: Vector, target: int, free: int) -> None:
        """Add the steps that leave `vector` at `target`. The scratch from `free` on is theirs to use."""
        source = y
        if vector.source:
            function, arguments = vector.source
            source, end = free, free + len(arguments) * dimension
            for k, argument in enumerate(arguments):
                compute(argument, source + k * dimension, end)
            steps.append((ADD, address_of(function, _BASE), end - source, source))  # a warp adds 0
        if target + len(vector) > _ROOM:
            raise ValueError(f"{name} needs more scratch than the kernel has")
        steps.append((MULTIPLY, *keep(_columns(vector.matrix)), source, target))
        if vector.offset.any():
            steps.append((OFFSET, *keep(-vector.offset), target, target))

    for component, frame in zip(definition, frames, strict=True):
        steps.append((SHIFT, *keep(frame.shift), x, y))
        for function, argument in component.formula(variable(dimension), frame):
            compute(argument, z, z + dimension)
            steps.append((ADD, address_of(function, _BASE), len(argument), z))
        if len(definition) > 1:
            spread = -1 / (2 * dimension * component.sigma**2)
            steps.append((BLEND, 0, 0, 0, 0, component.height, spread, component.bias))
    steps.append((END, 0, 0, 0, 0, 0, 0, optimum))
    program, _ = keep(np.array([step + (0,) * (len(_STEP.descr) - len(step)) for step in steps], _STEP))
    bounds = np.broadcast_to([-100.0, 100.0], (dimension, 2))
    return Problem(name, bounds, optimum, address_of(_run, OBJECTIVE), program, constants)
