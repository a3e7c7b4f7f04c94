"""The base functions of the CEC suites. Each kernel reads as the formula for one point and runs on eight.

1 − cos 2πt is written 2 sin² πt throughout, which is cheaper and exact near the optimum.
"""

import math

import numpy as np

from rlde.numerics.arrays import WIDTH
from rlde.numerics.compiler import private
from rlde.numerics.elementary import (
    cos,
    exp,
    minimum,
    power,
    sin,
    sin_squared,
    sinpi_squared,
    unsigned_sinpi,
)
from rlde.numerics.lanes import ZERO, Lanes, Tile, copysign, count, fabs, floor, iota, lane, rint, sqrt, where
from rlde.problems.cec.formula import Term, Vector, base


@base()
def sphere(z: Tile) -> Lanes:
    total = ZERO
    for t in z:
        total += t * t
    return total


def elliptic(z: Vector) -> list[Term]:
    return sphere(np.logspace(0, 3, len(z)) * z)


def bent_cigar(z: Vector) -> list[Term]:
    return sphere(np.where(np.arange(len(z)) == 0, 1.0, 1e3) * z)


def discus(z: Vector) -> list[Term]:
    return sphere(np.where(np.arange(len(z)) == 0, 1e3, 1.0) * z)


@base()
def different_powers(z: Tile) -> Lanes:
    total = ZERO
    for i, t in enumerate(z):
        total += power(fabs(t), i + 1.0)
    return total


@base()
def whole_powers(z: Tile) -> Lanes:
    """CEC2013's "different powers", whose exponents an integer division rounds down."""
    total = ZERO
    for i, t in enumerate(z):
        term = t * t
        for _ in range(4 * i // (len(z) - 1)):
            term *= fabs(t)
        total += term
    return sqrt(total)


@base()
def zakharov(z: Tile) -> Lanes:
    squares, weighted = ZERO, ZERO
    for i, t in enumerate(z):
        squares += t * t
        weighted += 0.5 * (i + 1) * t
    square = weighted * weighted
    return squares + square + square * square


@private
def _valley(a: Lanes, b: Lanes) -> Lanes:
    """Rosenbrock's term for the coordinates a + 1 and b + 1."""
    across = a * (a + 2.0) - b
    return 100.0 * across * across + a * a


@base(scale=0.02048)
def rosenbrock(z: Tile) -> Lanes:
    total = ZERO
    for i in range(len(z) - 1):
        total += _valley(z[i], z[i + 1])
    return total


@base(scale=0.05)
def griewank_rosenbrock(z: Tile) -> Lanes:
    total, previous = ZERO, z[-1]
    for current in z:
        t = _valley(previous, current)
        total += t * t * (1 / 4000) + 2.0 * sin_squared(0.5 * t)
        previous = current
    return total


@private
def _scattered_ripple(t: Lanes) -> Lanes:
    """sin² πt as C computes it. CEC2013's warp makes t so large that it is a whole number, and the exact
    sine 0. Only the rounding of 2πt keeps the official function from a false floor there."""
    result = sinpi_squared(t)
    for k in range(WIDTH):
        if abs(lane(t, k)) > 1e12:
            result = where(iota() == k, 0.5 - 0.5 * math.cos(2.0 * math.pi * lane(t, k)), result)
    return result


@base()
def ackley(z: Tile) -> Lanes:
    squares, ripples = ZERO, ZERO
    for t in z:
        squares += t * t
        ripples += _scattered_ripple(t) if count(fabs(t) > 1e12) else sinpi_squared(t)
    mean = 1 / len(z)
    return 20.0 * (1.0 - exp(-0.2 * sqrt(mean * squares))) + math.e * (1.0 - exp(-2.0 * mean * ripples))


@base(scale=0.005)
def weierstrass(z: Tile) -> Lanes:
    """Σ 2⁻ᵏ · 2 sin²(3ᵏπt) over k ≤ 20. Each sine is the triple angle of the last, except that every
    seventh is computed afresh, before rounding errors can grow."""
    total = ZERO
    for t in z:
        a, b, c = unsigned_sinpi(t), unsigned_sinpi(3.0**7 * t), unsigned_sinpi(3.0**14 * t)
        weight = 2.0
        for _ in range(7):
            aa, bb, cc = a * a, b * b, c * c
            total += weight * (aa + 2.0**-7 * bb + 2.0**-14 * cc)
            a, b, c = a * (3.0 - 4.0 * aa), b * (3.0 - 4.0 * bb), c * (3.0 - 4.0 * cc)
            weight *= 0.5
    return total


@base(scale=6.0)
def griewank(z: Tile) -> Lanes:
    squares, product = ZERO, ZERO + 1.0
    for i, t in enumerate(z):
        squares += t * t
        product *= cos(t * (1 / math.sqrt(i + 1)))
    return 1.0 + squares * (1 / 4000) - product


@base(scale=0.0512)
def rastrigin(z: Tile) -> Lanes:
    total = ZERO
    for t in z:
        total += t * t + 20.0 * sinpi_squared(t)
    return total


@base(scale=10.0)
def schwefel(z: Tile) -> Lanes:
    total, penalty = ZERO, 1e-4 / len(z)
    for t in z:
        u = t + 420.9687462275036
        size = fabs(u)
        outside = size > 500.0
        q = where(outside, fabs(500.0 * floor(size * 0.002) + 500.0 - size), size)
        excess = where(outside, size - 500.0, 0.0)
        total += copysign(q, u) * sin(sqrt(q)) - penalty * excess * excess
    return 418.9828872724338 * len(z) - total


@base(scale=0.05)
def katsuura(z: Tile) -> Lanes:
    product = ZERO + 1.0
    for i, t in enumerate(z):
        teeth, scale, weight = ZERO, 1.0, 1.0
        for _ in range(32):
            scale, weight = 2 * scale, weight / 2
            teeth += weight * fabs(scale * t - rint(scale * t))
        product *= 1.0 + (i + 1) * teeth
    return 10 / len(z) ** 2 * (power(product, 10 / len(z) ** 1.2) - 1.0)


@private
def _moments(z: Tile) -> tuple[Lanes, Lanes, Lanes]:
    """Σu², Σu and the slope that HappyCat and HGBat share, for u = z − 1."""
    squares, total = ZERO, ZERO
    for t in z:
        squares += (t - 1.0) * (t - 1.0)
        total += t - 1.0
    return squares, total, (0.5 * squares + total) / len(z) + 0.5


@base(scale=0.05)
def happy_cat(z: Tile) -> Lanes:
    squares, _, slope = _moments(z)
    return sqrt(sqrt(fabs(squares - len(z)))) + slope


@base(scale=0.05)
def hgbat(z: Tile) -> Lanes:
    squares, total, slope = _moments(z)
    return sqrt(fabs((squares - total) * (squares + total))) + slope


@base()
def schaffer_f6(z: Tile) -> Lanes:
    total, previous = ZERO, z[-1]
    for current in z:
        q = previous * previous + current * current
        damping = 1.0 + 0.001 * q
        total += 0.5 + (sin_squared(sqrt(q)) - 0.5) / (damping * damping)
        previous = current
    return total


@base()
def schaffer_f7(z: Tile) -> Lanes:
    total = ZERO
    for i in range(len(z) - 1):
        q = z[i] * z[i] + z[i + 1] * z[i + 1]
        total += sqrt(sqrt(q)) * (1.0 + sin_squared(50.0 * power(q, 0.1)))
    return total * total / (len(z) - 1) ** 2


@private
def _levy(z: Tile, centre: float) -> Lanes:
    """In terms of v = w − 1, since sin² has the period π."""
    total = sinpi_squared(0.25 * (z[0] - centre))
    for t in z[:-1]:
        v = 0.25 * (t - centre)
        total += v * v * (1.0 + 10.0 * sinpi_squared(v + 1 / math.pi))
    v = 0.25 * (z[-1] - centre)
    return total + v * v * (1.0 + sinpi_squared(2.0 * v))


@base()
def levy(z: Tile) -> Lanes:
    return _levy(z, 1.0)


@base()
def centred_levy(z: Tile) -> Lanes:
    return _levy(z, 0.0)


@base(scale=0.2)
def two_funnels(z: Tile) -> Lanes:
    """Lunacek's bi-Rastrigin function is this plus `ripples`."""
    depth = 1 - 1 / (2 * math.sqrt(len(z) + 20) - 8.2)
    apart = 2.5 + math.sqrt(5.25 / depth)
    near, far = ZERO, ZERO
    for t in z:
        near += t * t
        far += (t + apart) * (t + apart)
    return minimum(near, len(z) + depth * far)


@base(scale=0.2)
def ripples(z: Tile) -> Lanes:
    total = ZERO
    for t in z:
        total += 20.0 * sinpi_squared(t)
    return total
