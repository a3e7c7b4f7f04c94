"""CEC2014 (Liang, Qu and Suganthan)."""

from rlde.problems.cec import base as g
from rlde.problems.cec.data import frames
from rlde.problems.cec.formula import composition, hybrid, rotated, single, unrotated
from rlde.problems.cec.program import assemble
from rlde.problems.problem import Problem

HYBRIDS = {
    17: hybrid((g.schwefel, 3), (g.rastrigin, 3), (g.elliptic, 4)),
    18: hybrid((g.bent_cigar, 3), (g.hgbat, 3), (g.rastrigin, 4)),
    19: hybrid((g.griewank, 2), (g.weierstrass, 2), (g.rosenbrock, 3), (g.schaffer_f6, 3)),
    20: hybrid((g.hgbat, 2), (g.discus, 2), (g.griewank_rosenbrock, 3), (g.rastrigin, 3)),
    21: hybrid((g.schaffer_f6, 1), (g.hgbat, 2), (g.rosenbrock, 2), (g.schwefel, 2), (g.elliptic, 3)),
    22: hybrid((g.katsuura, 1), (g.happy_cat, 2), (g.griewank_rosenbrock, 2), (g.schwefel, 2), (g.ackley, 3)),
}

FUNCTIONS = {
    1: single(rotated(g.elliptic)),
    2: single(rotated(g.bent_cigar)),
    3: single(rotated(g.discus)),
    4: single(rotated(g.rosenbrock)),
    5: single(rotated(g.ackley)),
    6: single(rotated(g.weierstrass)),
    7: single(rotated(g.griewank)),
    8: single(unrotated(g.rastrigin)),
    9: single(rotated(g.rastrigin)),
    10: single(unrotated(g.schwefel)),
    11: single(rotated(g.schwefel)),
    12: single(rotated(g.katsuura)),
    13: single(rotated(g.happy_cat)),
    14: single(rotated(g.hgbat)),
    15: single(rotated(g.griewank_rosenbrock)),
    16: single(rotated(g.schaffer_f6)),
    **{number: single(formula) for number, formula in HYBRIDS.items()},
    23: composition(
        (rotated(g.rosenbrock), 1, 10),
        (rotated(g.elliptic), 1e-6, 20),
        (rotated(g.bent_cigar), 1e-26, 30),
        (rotated(g.discus), 1e-6, 40),
        (unrotated(g.elliptic), 1e-6, 50),
    ),
    24: composition((unrotated(g.schwefel), 1, 20), (rotated(g.rastrigin), 1, 20), (rotated(g.hgbat), 1, 20)),
    25: composition((rotated(g.schwefel), 0.25, 10), (rotated(g.rastrigin), 1, 30), (rotated(g.elliptic), 1e-7, 50)),
    26: composition(
        (rotated(g.schwefel), 0.25, 10),
        (rotated(g.happy_cat), 1, 10),
        (rotated(g.elliptic), 1e-7, 10),
        (rotated(g.weierstrass), 2.5, 10),
        (rotated(g.griewank), 10, 10),
    ),
    27: composition(
        (rotated(g.hgbat), 10, 10),
        (rotated(g.rastrigin), 10, 10),
        (rotated(g.schwefel), 2.5, 10),
        (rotated(g.weierstrass), 25, 20),
        (rotated(g.elliptic), 1e-6, 20),
    ),
    28: composition(
        (rotated(g.griewank_rosenbrock), 2.5, 10),
        (rotated(g.happy_cat), 10, 20),
        (rotated(g.schwefel), 2.5, 30),
        (rotated(g.schaffer_f6), 5e-4, 40),
        (rotated(g.elliptic), 1e-6, 50),
    ),
    29: composition((HYBRIDS[17], 1, 10), (HYBRIDS[18], 1, 30), (HYBRIDS[19], 1, 50)),
    30: composition((HYBRIDS[20], 1, 10), (HYBRIDS[21], 1, 30), (HYBRIDS[22], 1, 50)),
}


def build(name: str, function: int, dimension: int, variant: str) -> Problem:
    definition = FUNCTIONS[function]
    return assemble(name, definition, frames(2014, function, dimension, len(definition)), 100 * function)
