"""CEC2017 as opfunu 1.0.4 computes and numbers it. The RL-DE paper's results are on these functions."""

from rlde.problems.cec import base as g
from rlde.problems.cec import cec2017, dialect
from rlde.problems.cec.data import frames
from rlde.problems.cec.dialect import around_first, scaled, unscaled, unscaled_parts
from rlde.problems.cec.formula import composition, hybrid, rotated, single, unrotated
from rlde.problems.cec.program import assemble
from rlde.problems.problem import Problem

HYBRIDS = {number - 1: unscaled_parts(official) for number, official in cec2017.HYBRIDS.items()}
HYBRIDS[19] = unscaled_parts(hybrid((g.happy_cat, 1), *cec2017.HYBRIDS[20].parts[1:]))

_RASTRIGIN, _GRIEWANK = rotated(unscaled(g.rastrigin)), rotated(unscaled(g.griewank))
_SCHAFFER_F6 = rotated(scaled(g.schaffer_f6, 1, plus=1))

FUNCTIONS = {
    1: single(rotated(g.bent_cigar)),
    2: single(rotated(dialect.zakharov)),
    3: single(rotated(g.rosenbrock)),
    4: single(_RASTRIGIN),
    5: single(rotated(scaled(dialect.schaffer_f7, 0.005))),
    6: single(rotated(lambda z: dialect.lunacek(6 * z))),
    7: single(rotated(dialect.stepped_rastrigin)),
    8: single(rotated(dialect.levy)),
    9: single(rotated(g.schwefel)),
    **{number: single(formula) for number, formula in HYBRIDS.items()},
    20: composition((rotated(g.rosenbrock), 1, 10), (rotated(g.elliptic), 1e-6, 20), (_RASTRIGIN, 1, 30)),
    21: composition((_RASTRIGIN, 1, 10), (_GRIEWANK, 10, 20), (unrotated(g.schwefel), 1, 30)),
    22: composition(
        (rotated(g.rosenbrock), 1, 10),
        (rotated(g.ackley), 10, 20),
        (rotated(unscaled(g.schwefel)), 1, 30),
        (_RASTRIGIN, 1, 40),
    ),
    23: composition(
        (rotated(g.ackley), 10, 10), (rotated(g.elliptic), 1e-6, 20), (_GRIEWANK, 10, 30), (_RASTRIGIN, 1, 40)
    ),
    24: composition(
        (_RASTRIGIN, 10, 10),
        (rotated(scaled(g.happy_cat, 1, plus=1)), 1, 20),
        (rotated(g.ackley), 10, 30),
        (rotated(g.discus), 1e-6, 40),
        (rotated(g.rosenbrock), 1, 50),
    ),
    25: composition(
        (_SCHAFFER_F6, 1e-26, 10),
        (rotated(g.schwefel), 10, 20),
        (rotated(g.griewank), 1e-6, 20),
        (rotated(g.rosenbrock), 10, 30),
        (_RASTRIGIN, 5e-4, 40),
    ),
    26: [*cec2017.FUNCTIONS[27][:5], cec2017.FUNCTIONS[27][5]._replace(formula=_SCHAFFER_F6)],
    27: composition(
        (rotated(g.ackley), 10, 10),
        (rotated(g.griewank), 10, 20),
        (rotated(g.discus), 1e-6, 30),
        (rotated(g.rosenbrock), 1, 40),
        (rotated(scaled(g.happy_cat, 0.05, plus=1)), 1, 50),
        (_SCHAFFER_F6, 5e-4, 60),
    ),
    28: composition((HYBRIDS[14], 1, 10), (HYBRIDS[15], 1, 30), (HYBRIDS[16], 1, 50)),
    29: composition((HYBRIDS[14], 1, 10), (HYBRIDS[17], 1, 30), (HYBRIDS[18], 1, 50)),
}


def build(name: str, function: int, dimension: int, variant: str) -> Problem:
    definition = FUNCTIONS[function]
    # Only the compositions skip the files of the withdrawn F2, so F2–19 have the constants of their predecessors.
    constants = frames(2017, function + (function >= 20), dimension, len(definition))
    if function >= 24:
        definition = around_first(definition, constants)
    return assemble(name, definition, constants, 100 * function)
