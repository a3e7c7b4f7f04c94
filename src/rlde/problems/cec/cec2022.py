"""CEC2022 (Kumar, Price, Mohamed, Hadi and Suganthan). It inherits CEC2017's quirks."""

from rlde.problems.cec import base as g
from rlde.problems.cec import cec2014, cec2017
from rlde.problems.cec.data import frames
from rlde.problems.cec.formula import composition, hybrid, rotated, single, unrotated, with_biases
from rlde.problems.cec.program import assemble
from rlde.problems.problem import Problem

FUNCTIONS = {
    1: single(rotated(g.zakharov)),
    2: single(rotated(g.rosenbrock)),
    3: single(unrotated(g.schaffer_f7)),
    4: single(rotated(g.rastrigin)),
    5: single(rotated(g.centred_levy)),
    6: single(hybrid((g.bent_cigar, 4), (g.hgbat, 4), (g.rastrigin, 2))),
    7: single(
        hybrid(
            (g.hgbat, 1),
            (g.katsuura, 2),
            (g.ackley, 2),
            (g.rastrigin, 2),
            (g.schwefel, 1),
            (cec2017.SCHAFFER_F7, 2),
        )
    ),
    8: single(hybrid((g.katsuura, 3), (g.happy_cat, 2), (g.griewank_rosenbrock, 2), (g.schwefel, 1), (g.ackley, 2))),
    9: with_biases(cec2014.FUNCTIONS[23], (0, 200, 300, 100, 400)),
    10: with_biases(
        composition((unrotated(g.schwefel), 1, 20), (rotated(g.rastrigin), 1, 10), (rotated(g.hgbat), 1, 10)),
        (0, 200, 100),
    ),
    11: with_biases(
        composition(
            (rotated(g.schaffer_f6), 5e-4, 20),
            (rotated(g.schwefel), 1, 20),
            (rotated(g.griewank), 10, 30),
            (rotated(g.rosenbrock), 1, 30),
            (rotated(g.rastrigin), 10, 20),
        ),
        (0, 200, 300, 400, 200),
    ),
    12: with_biases(cec2017.FUNCTIONS[27], (0, 300, 500, 100, 400, 200)),
}

OPTIMA = dict(enumerate((300, 400, 600, 800, 900, 1800, 2000, 2200, 2300, 2400, 2600, 2700), start=1))


def build(name: str, function: int, dimension: int, variant: str) -> Problem:
    definition = FUNCTIONS[function]
    return assemble(name, definition, frames(2022, function, dimension, len(definition)), OPTIMA[function])
