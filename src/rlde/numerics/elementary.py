"""Elementary functions of lanes. The C library's take one number at a time; these are branch-free
polynomials, good to a few units in the last place."""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

from rlde.numerics.compiler import private
from rlde.numerics.lanes import Lanes, exponent, floor, rint, two_to, where


def _economised(taylor: Callable[[int], float], radius: float, degree: int) -> tuple[float, ...]:
    """A near-minimax polynomial on ±radius, from a Taylor series. The highest power comes first."""
    series = chebyshev.poly2cheb([taylor(k) * radius**k for k in range(degree + 9)])
    return tuple((chebyshev.cheb2poly(series[: degree + 1]) / radius ** np.arange(degree + 1))[::-1].tolist())


LN2 = math.log(2)
_SINE = _economised(lambda k: (k % 2) * (-1) ** (k // 2) * math.pi**k / math.factorial(k), 0.5, 17)[::2]
_POWER = _economised(lambda k: LN2**k / math.factorial(k), 0.5, 11)
_ARTANH = _economised(lambda k: (k % 2) * 2 / max(k, 1) / LN2, 3 - math.sqrt(8), 15)[::2]


@private
def _polynomial(coefficients: tuple[float, ...], x: Lanes) -> Lanes:
    """Horner's rule on the even and the odd powers apart, which halves the chain of dependent steps."""
    square, n = x * x, len(coefficients)
    first, second = coefficients[0] * square + coefficients[2], coefficients[1] * square + coefficients[3]
    for k in range(4, n - 1, 2):
        first, second = first * square + coefficients[k], second * square + coefficients[k + 1]
    return (first * square + coefficients[n - 1]) + second * x if n % 2 else first * x + second


@private
def minimum(x: Lanes, y: Lanes) -> Lanes:
    """A NaN in `x` passes through, here and in `maximum`."""
    return where(y < x, y, x)


@private
def maximum(x: Lanes, y: Lanes) -> Lanes:
    return where(y > x, y, x)


@private
def unsigned_sinpi(x: Lanes) -> Lanes:
    """±sin πx, for formulas that square it."""
    r = x - rint(x)
    return r * _polynomial(_SINE, r * r)


@private
def sinpi_squared(x: Lanes) -> Lanes:
    s = unsigned_sinpi(x)
    return s * s


@private
def sinpi(x: Lanes) -> Lanes:
    half = 0.5 * rint(x)
    return unsigned_sinpi(x) * (1.0 - 4.0 * (half - floor(half)))


@private
def sin(x: Lanes) -> Lanes:
    return sinpi(x * (1 / math.pi))


@private
def sin_squared(x: Lanes) -> Lanes:
    return sinpi_squared(x * (1 / math.pi))


@private
def cos(x: Lanes) -> Lanes:
    return 1.0 - 2.0 * sinpi_squared(x * (0.5 / math.pi))


@private
def exp2(x: Lanes) -> Lanes:
    x = minimum(maximum(x, -1023.0), 1024.0)
    k = rint(x)
    return two_to(k) * _polynomial(_POWER, x - k)


@private
def exp(x: Lanes) -> Lanes:
    return exp2(x * (1 / LN2))


@private
def log2(x: Lanes) -> Lanes:
    """For 0 < x < 10³⁰⁷."""
    k = exponent(x * math.sqrt(2))
    m = x * two_to(0.0 - k)
    s = (m - 1.0) / (m + 1.0)
    return k + s * _polynomial(_ARTANH, s * s)


@private
def power(x: Lanes, y: Lanes) -> Lanes:
    """For x ≥ 0 and y > 0."""
    return where(x == 0.0, 0.0, exp2(y * log2(x)))
