"""Four measures of the values along a walk (RLDEFLA, Eqs. 2–7). One whose denominator vanishes is 0."""

import math

from rlde.engine.ranking import rerank
from rlde.numerics.arrays import WIDTH, Floats, Records
from rlde.numerics.compiler import kernel, private
from rlde.numerics.elementary import log2
from rlde.numerics.lanes import ZERO, Lanes, iota, lane, two_to, where

AUTOCORRELATION, OPTIMA, CORRELATION, RUGGEDNESS = range(4)


@private
def _tame(values: Floats) -> None:
    """Infinities become the nearest finite value, and a power of two scales all to at most 1, exactly."""
    low, high = math.inf, -math.inf
    for value in values:
        if math.isfinite(value):
            low, high = min(low, value), max(high, value)
    scale = math.ldexp(1.0, -max(math.frexp(max(abs(low), abs(high)))[1], -1000)) if low < high else 0.0
    for i, value in enumerate(values):
        values[i] = scale * min(max(value, low), high) if scale else 0.0


@private
def _mean(values: Floats) -> float:
    total = 0.0
    for value in values:
        total += value - values[0]  # which keeps the digits in which nearly equal values differ
    return values[0] + total / len(values)


@private
def _products(a: Floats, mean_a: float, b: Floats, mean_b: float) -> float:
    total = 0.0
    for i in range(len(b)):
        total += (a[i] - mean_a) * (b[i] - mean_b)
    return total


@private
def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator > 0.0 else 0.0


@private
def _share_of_optima(values: Floats, distances: Floats, order: Records) -> float:
    """Going outwards from the best point, the share of steps that do not rise."""
    n, falls = len(values), 0
    for i in range(n):
        order[i].f, order[i].row, order[i].changed = distances[i], i, 1
    rerank(order[:n], order[n:])
    for i in range(1, n):
        falls += values[order[i].row] <= values[order[i - 1].row]
    return falls / n


@private
def _entropy_term(count: Lanes, pairs: int) -> Lanes:
    share = count / pairs
    return where(share > 0.0, share * log2(share) * (-1 / math.log2(6)), 0.0)


@private
def _ruggedness(values: Floats) -> float:
    """The largest entropy of turns between down, flat and up. Each lane has its own tolerance for flat:
    0, ε*/128, …, ε*/2, where ε* is the largest step. At ε* itself all is flat."""
    largest = 0.0
    for i in range(1, len(values)):
        largest = max(largest, abs(values[i] - values[i - 1]))
    tolerance = where(iota() == 0.0, 0.0, largest * two_to(iota() - WIDTH))
    up_down, up_flat, down_up, down_flat, flat_up, flat_down = ZERO, ZERO, ZERO, ZERO, ZERO, ZERO
    was_up, was_down, was_flat = ZERO, ZERO, ZERO
    for i in range(1, len(values)):
        step = values[i] - values[i - 1]
        up, down = where(tolerance < step, 1.0, 0.0), where(tolerance < -step, 1.0, 0.0)
        flat = 1.0 - up - down
        up_down, up_flat = up_down + was_up * down, up_flat + was_up * flat
        down_up, down_flat = down_up + was_down * up, down_flat + was_down * flat
        flat_up, flat_down = flat_up + was_flat * up, flat_down + was_flat * down
        was_up, was_down, was_flat = up, down, flat
    entropy, most = ZERO, 0.0
    for count in (up_down, up_flat, down_up, down_flat, flat_up, flat_down):
        entropy += _entropy_term(count, len(values) - 2)
    for k in range(WIDTH):
        most = max(most, lane(entropy, k))
    return most


@kernel
def take_measures(values: Floats, distances: Floats, order: Records, out: Floats) -> None:
    """From at least three values and their distances to the best point, both of which it rescales.

    `order` is scratch for three members a value.
    """
    _tame(values)
    _tame(distances)
    f, d = _mean(values), _mean(distances)
    variation = _products(values, f, values, f)
    out[AUTOCORRELATION] = _ratio(_products(values, f, values[1:], f), variation)
    out[OPTIMA] = _share_of_optima(values, distances, order)
    out[CORRELATION] = _ratio(
        _products(values, f, distances, d), math.sqrt(variation * _products(distances, d, distances, d))
    )
    out[RUGGEDNESS] = _ruggedness(values)
