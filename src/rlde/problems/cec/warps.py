"""CEC2013's nonlinear transforms, as the organisers' code computes them."""

from rlde.numerics.compiler import private
from rlde.numerics.elementary import LN2, exp, log2, power, sin
from rlde.numerics.lanes import ZERO, Lanes, Tile, fabs, floor, sqrt, where
from rlde.problems.cec.formula import warp


@warp
def oscillate(z: Tile) -> Lanes:
    """T_osz. It alters only the first and the last coordinate."""
    for i in (0, len(z) - 1):
        h, positive = LN2 * log2(fabs(z[i])), z[i] > 0.0
        z[i] = z[i] * exp(0.049 * (sin(where(positive, 10.0, 5.5) * h) + sin(where(positive, 7.9, 3.1) * h)))
    return ZERO


@private
def _asymmetric(both: Tile, beta: float) -> Lanes:
    """T_asy of the first vector. Where that is not positive, the code keeps the second, not the first."""
    n = len(both) // 2
    for i, v in enumerate(both[:n]):
        size = fabs(v)
        both[i] = where(v > 0.0, v * power(size, beta * i / (n - 1) * sqrt(size)), both[n + i])
    return ZERO


@warp
def asymmetric_02(both: Tile) -> Lanes:
    return _asymmetric(both, 0.2)


@warp
def asymmetric_05(both: Tile) -> Lanes:
    return _asymmetric(both, 0.5)


@warp
def stepped(z: Tile) -> Lanes:
    for i, t in enumerate(z):
        z[i] = where(fabs(t) > 0.5, 0.5 * floor(2.0 * t + 0.5), t)
    return ZERO
