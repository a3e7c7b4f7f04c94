"""CEC2022 as opfunu 1.0.4 computes it. The RL-DE paper's results are on these functions."""

from typing import cast

import numpy as np

from rlde.problems.cec import base as g
from rlde.problems.cec import cec2022, dialect
from rlde.problems.cec.data import frames
from rlde.problems.cec.dialect import around_first, scaled, unscaled, unscaled_parts
from rlde.problems.cec.formula import Definition, Formula, Hybrid, composition, rotated, single, with_biases
from rlde.problems.cec.program import assemble
from rlde.problems.problem import Problem


def _permuted_first(number: int) -> Formula:
    parts = unscaled_parts(cast(Hybrid, cec2022.FUNCTIONS[number][0].formula))
    return lambda y, frame: parts(y[frame.permutation], frame._replace(permutation=np.arange(len(y))))


def _composition(number: int, *parts: tuple[Formula, float, float]) -> Definition:
    return with_biases(composition(*parts), [part.bias for part in cec2022.FUNCTIONS[number]])


_SCHAFFER_F6 = rotated(scaled(g.schaffer_f6, 0.005))

FUNCTIONS = {
    1: single(rotated(dialect.zakharov)),
    2: cec2022.FUNCTIONS[2],
    3: single(_SCHAFFER_F6),
    4: single(rotated(dialect.stepped_rastrigin)),
    5: single(rotated(dialect.levy)),
    **{number: single(_permuted_first(number)) for number in (6, 7, 8)},
    9: _composition(
        9,
        (rotated(g.rosenbrock), 1, 10),
        (rotated(g.elliptic), 1e-6, 20),
        (rotated(g.bent_cigar), 1e-6, 30),
        (rotated(g.discus), 1e-6, 40),
        (rotated(g.elliptic), 1e-6, 50),
    ),
    10: _composition(10, (rotated(g.schwefel), 1, 20), (rotated(g.rastrigin), 1, 10), (rotated(g.hgbat), 1, 10)),
    11: _composition(
        11,
        (_SCHAFFER_F6, 1e-26, 20),
        (rotated(g.schwefel), 10, 20),
        (rotated(g.griewank), 1e-6, 30),
        (rotated(scaled(g.rosenbrock, 0.02048, plus=-1)), 10, 30),
        (rotated(unscaled(g.rastrigin)), 5e-4, 20),
    ),
    12: cec2022.FUNCTIONS[12],
}


def build(name: str, function: int, dimension: int, variant: str) -> Problem:
    constants = frames(2022, function, dimension, len(FUNCTIONS[function]))
    return assemble(name, around_first(FUNCTIONS[function], constants), constants, cec2022.OPTIMA[function])
