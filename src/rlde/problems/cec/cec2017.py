"""CEC2017 (Awad, Ali, Suganthan, Liang and Qu), numbered 1–30 as in the organisers' code."""

import numpy as np

from rlde.problems.cec import base as g
from rlde.problems.cec.data import frames
from rlde.problems.cec.formula import (
    Frame,
    Misread,
    Term,
    Vector,
    composition,
    hybrid,
    rotated,
    single,
    unrotated,
)
from rlde.problems.cec.program import assemble
from rlde.problems.problem import Problem


def mirrored(y: Vector, frame: Frame) -> Vector:
    """Lunacek's function flips each coordinate whose shift is negative."""
    return np.where(frame.shift[: len(y)] < 0, -1.0, 1.0) * y


def lunacek(y: Vector, frame: Frame) -> list[Term]:
    return g.two_funnels(mirrored(y, frame)) + g.ripples(frame.rotation @ mirrored(y, frame))


# In a hybrid, Lunacek's flips follow the first entries of the shift, whatever its block holds,
LUNACEK = Misread(lambda block, _, frame: g.two_funnels(t := mirrored(block, frame)) + g.ripples(t))
# and Schaffer's F7 reads the start of the whole vector in place of its block.
SCHAFFER_F7 = Misread(lambda block, whole, _: g.schaffer_f7(whole[: len(block)]))

HYBRIDS = {
    11: hybrid((g.zakharov, 2), (g.rosenbrock, 4), (g.rastrigin, 4)),
    12: hybrid((g.elliptic, 3), (g.schwefel, 3), (g.bent_cigar, 4)),
    13: hybrid((g.bent_cigar, 3), (g.rosenbrock, 3), (LUNACEK, 4)),
    14: hybrid((g.elliptic, 2), (g.ackley, 2), (SCHAFFER_F7, 2), (g.rastrigin, 4)),
    15: hybrid((g.bent_cigar, 2), (g.hgbat, 2), (g.rastrigin, 3), (g.rosenbrock, 3)),
    16: hybrid((g.schaffer_f6, 2), (g.hgbat, 2), (g.rosenbrock, 3), (g.schwefel, 3)),
    17: hybrid((g.katsuura, 1), (g.ackley, 2), (g.griewank_rosenbrock, 2), (g.schwefel, 2), (g.rastrigin, 3)),
    18: hybrid((g.elliptic, 2), (g.ackley, 2), (g.rastrigin, 2), (g.hgbat, 2), (g.discus, 2)),
    19: hybrid(
        (g.bent_cigar, 2),
        (g.rastrigin, 2),
        (g.griewank_rosenbrock, 2),
        (g.weierstrass, 2),
        (g.schaffer_f6, 2),
    ),
    20: hybrid((g.hgbat, 1), (g.katsuura, 1), (g.ackley, 2), (g.rastrigin, 2), (g.schwefel, 2), (SCHAFFER_F7, 2)),
}

FUNCTIONS = {
    1: single(rotated(g.bent_cigar)),
    2: single(rotated(g.different_powers)),  # withdrawn by the organisers
    3: single(rotated(g.zakharov)),
    4: single(rotated(g.rosenbrock)),
    5: single(rotated(g.rastrigin)),
    6: single(unrotated(g.schaffer_f7)),  # the code rotates, then reads the unrotated buffer
    7: single(lunacek),
    8: single(rotated(g.rastrigin)),  # the code rounds a buffer that it then overwrites
    9: single(rotated(g.levy)),
    10: single(rotated(g.schwefel)),
    **{number: single(formula) for number, formula in HYBRIDS.items()},
    21: composition((rotated(g.rosenbrock), 1, 10), (rotated(g.elliptic), 1e-6, 20), (rotated(g.rastrigin), 1, 30)),
    22: composition((rotated(g.rastrigin), 1, 10), (rotated(g.griewank), 10, 20), (rotated(g.schwefel), 1, 30)),
    23: composition(
        (rotated(g.rosenbrock), 1, 10),
        (rotated(g.ackley), 10, 20),
        (rotated(g.schwefel), 1, 30),
        (rotated(g.rastrigin), 1, 40),
    ),
    24: composition(
        (rotated(g.ackley), 10, 10),
        (rotated(g.elliptic), 1e-6, 20),
        (rotated(g.griewank), 10, 30),
        (rotated(g.rastrigin), 1, 40),
    ),
    25: composition(
        (rotated(g.rastrigin), 10, 10),
        (rotated(g.happy_cat), 1, 20),
        (rotated(g.ackley), 10, 30),
        (rotated(g.discus), 1e-6, 40),
        (rotated(g.rosenbrock), 1, 50),
    ),
    26: composition(
        (rotated(g.schaffer_f6), 5e-4, 10),
        (rotated(g.schwefel), 1, 20),
        (rotated(g.griewank), 10, 20),
        (rotated(g.rosenbrock), 1, 30),
        (rotated(g.rastrigin), 10, 40),
    ),
    27: composition(
        (rotated(g.hgbat), 10, 10),
        (rotated(g.rastrigin), 10, 20),
        (rotated(g.schwefel), 2.5, 30),
        (rotated(g.bent_cigar), 1e-26, 40),
        (rotated(g.elliptic), 1e-6, 50),
        (rotated(g.schaffer_f6), 5e-4, 60),
    ),
    28: composition(
        (rotated(g.ackley), 10, 10),
        (rotated(g.griewank), 10, 20),
        (rotated(g.discus), 1e-6, 30),
        (rotated(g.rosenbrock), 1, 40),
        (rotated(g.happy_cat), 1, 50),
        (rotated(g.schaffer_f6), 5e-4, 60),
    ),
    29: composition((HYBRIDS[15], 1, 10), (HYBRIDS[16], 1, 30), (HYBRIDS[17], 1, 50)),
    30: composition((HYBRIDS[15], 1, 10), (HYBRIDS[18], 1, 30), (HYBRIDS[19], 1, 50)),
}


def build(name: str, function: int, dimension: int, variant: str) -> Problem:
    definition = FUNCTIONS[function]
    return assemble(name, definition, frames(2017, function, dimension, len(definition)), 100 * function)
