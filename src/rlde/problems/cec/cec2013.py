"""CEC2013 (Liang, Qu, Suganthan and Hernández-Díaz). A and B are a frame's two rotations."""

from collections.abc import Callable

import numpy as np

from rlde.problems.cec import base as g
from rlde.problems.cec.cec2017 import mirrored
from rlde.problems.cec.data import frames_2013
from rlde.problems.cec.formula import (
    Base,
    Formula,
    Frame,
    Term,
    Vector,
    composition,
    rotated,
    single,
    unrotated,
)
from rlde.problems.cec.program import assemble
from rlde.problems.cec.warps import asymmetric_02, asymmetric_05, oscillate, stepped
from rlde.problems.problem import Problem


def _stretch(alpha: float, z: Vector) -> Vector:
    """Λ^α."""
    return alpha ** np.linspace(0, 0.5, len(z)) * z


def _plain(formula: Formula) -> Formula:
    """With both rotations off."""
    return lambda y, frame: formula(y, frame._replace(rotation=np.eye(len(y)), second=np.eye(len(y))))


def _oscillating(base: Base) -> Formula:
    return lambda y, frame: base(oscillate(frame.rotation @ y))


def _skewed(base: Base, alpha: float = 1, scale: float = 1) -> Formula:
    """B·Λ·asy(A·y), where the base function's scale comes before the warp."""

    def formula(y: Vector, frame: Frame) -> list[Term]:
        z = asymmetric_05(frame.rotation @ (scale * y), scale * y)
        return base(1 / scale * (frame.second @ _stretch(alpha, z)))

    return formula


def _rastrigin(step: Callable[[Vector], Vector] = lambda a: a) -> Formula:
    def formula(y: Vector, frame: Frame) -> list[Term]:
        a = step(frame.rotation @ (g.rastrigin.scale * y))
        z = frame.rotation @ _stretch(10, frame.second @ asymmetric_02(oscillate(a), a))
        return g.rastrigin(1 / g.rastrigin.scale * z)

    return formula


def _griewank(y: Vector, frame: Frame) -> list[Term]:
    return g.griewank(_stretch(100, frame.rotation @ y))


def _schwefel(y: Vector, frame: Frame) -> list[Term]:
    return g.schwefel(_stretch(10, frame.rotation @ y))


def _katsuura(y: Vector, frame: Frame) -> list[Term]:
    return g.katsuura(frame.second @ _stretch(100, frame.rotation @ y))


def _lunacek(y: Vector, frame: Frame) -> list[Term]:
    t = mirrored(y, frame)
    return g.two_funnels(t) + g.ripples(frame.second @ _stretch(100, frame.rotation @ t))


_SPHERE, _ROSENBROCK, _RASTRIGIN = unrotated(g.sphere), rotated(g.rosenbrock), _rastrigin()
_ELLIPTIC, _DISCUS = _oscillating(g.elliptic), _oscillating(g.discus)
_BENT_CIGAR, _SCHAFFER_F6, _SCHAFFER_F7 = _skewed(g.bent_cigar), _skewed(g.schaffer_f6), _skewed(g.schaffer_f7, 10)
_WEIERSTRASS = _skewed(g.weierstrass, 10, g.weierstrass.scale)
_GRIEWANK_ROSENBROCK = unrotated(g.griewank_rosenbrock)  # the code rotates, then discards the result

FUNCTIONS = {
    1: single(_SPHERE),
    2: single(_ELLIPTIC),
    3: single(_BENT_CIGAR),
    4: single(_DISCUS),
    5: single(unrotated(g.whole_powers)),
    6: single(_ROSENBROCK),
    7: single(_SCHAFFER_F7),
    8: single(_skewed(g.ackley, 10)),
    9: single(_WEIERSTRASS),
    10: single(_griewank),
    11: single(_plain(_RASTRIGIN)),
    12: single(_RASTRIGIN),
    13: single(_rastrigin(stepped)),
    14: single(_plain(_schwefel)),
    15: single(_schwefel),
    16: single(_katsuura),
    17: single(_plain(_lunacek)),
    18: single(_lunacek),
    19: single(_GRIEWANK_ROSENBROCK),
    20: single(_SCHAFFER_F6),
    21: composition(
        (_ROSENBROCK, 1, 10),
        (rotated(g.whole_powers), 1e-6, 20),
        (_BENT_CIGAR, 1e-26, 30),
        (_DISCUS, 1e-6, 40),
        (_SPHERE, 0.1, 50),
    ),
    22: composition(*[(_plain(_schwefel), 1, 20)] * 3),
    23: composition(*[(_schwefel, 1, 20)] * 3),
    24: composition((_schwefel, 0.25, 20), (_RASTRIGIN, 1, 20), (_WEIERSTRASS, 2.5, 20)),
    25: composition((_schwefel, 0.25, 10), (_RASTRIGIN, 1, 30), (_WEIERSTRASS, 2.5, 50)),
    26: composition(
        (_schwefel, 0.25, 10), (_RASTRIGIN, 1, 10), (_ELLIPTIC, 1e-7, 10), (_WEIERSTRASS, 2.5, 10), (_griewank, 10, 10)
    ),
    27: composition(
        (_griewank, 100, 10), (_RASTRIGIN, 10, 10), (_schwefel, 2.5, 10), (_WEIERSTRASS, 25, 20), (_SPHERE, 0.1, 20)
    ),
    28: composition(
        (_GRIEWANK_ROSENBROCK, 2.5, 10),
        (_SCHAFFER_F7, 2.5e-3, 20),
        (_schwefel, 2.5, 30),
        (_SCHAFFER_F6, 5e-4, 40),
        (_SPHERE, 0.1, 50),
    ),
}


def build(name: str, function: int, dimension: int, variant: str) -> Problem:
    definition, optimum = FUNCTIONS[function], 100 * (function - 15 if function < 15 else function - 14)
    return assemble(name, definition, frames_2013(dimension, len(definition)), optimum)
