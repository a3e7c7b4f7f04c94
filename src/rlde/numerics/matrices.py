"""Small dense algebra on padded rows. BLAS would spend longer on its calls, and start threads."""

import math

from rlde.numerics.arrays import WIDTH, Floats
from rlde.numerics.compiler import inline, kernel, private
from rlde.numerics.lanes import ZERO, Lanes, lane, load, store


@private
def weighted_sum(weights: Floats, rows: Floats, count: int, column: int) -> Lanes:
    """Of the first `count` rows, in the eight columns from `column` on."""
    stride, even, odd = rows.shape[1], ZERO, ZERO  # two sums, so that neither waits for the other
    for i in range(0, count - 1, 2):
        even += weights[i] * load(rows, i * stride + column)
        odd += weights[i + 1] * load(rows, (i + 1) * stride + column)
    if count % 2:
        even += weights[count - 1] * load(rows, (count - 1) * stride + column)
    return even + odd


@inline
def dot(a: Floats, b: Floats) -> float:
    products, total = ZERO, 0.0
    for j in range(0, len(a), WIDTH):
        products += load(a, j) * load(b, j)
    for k in range(WIDTH):
        total += lane(products, k)
    return total


@kernel
def cholesky(C: Floats, U: Floats, scratch: Floats) -> None:
    """The upper triangular U with UᵀU = C, from C's upper triangle. A pivot lost to rounding gets a floor."""
    for k in range(len(C)):
        for i in range(k):
            scratch[i] = U[i, k]
        row, first = U[k], k - k % WIDTH
        for j in range(first, len(row), WIDTH):
            store(row, j, load(C[k], j) - weighted_sum(scratch, U, k, j))
        lost = not row[k] > 1e-15 * C[k, k]
        pivot = math.sqrt(1e-15 * C[k, k] if lost else row[k])
        for j in range(first, len(row), WIDTH):
            store(row, j, load(row, j) * (0.0 if lost else 1 / pivot))
        row[first:k], row[k] = 0.0, pivot
