"""CEC2020 (Yue, Price, Suganthan et al.), in its final release of January 2020."""

from dataclasses import replace

from rlde.problems.cec import base as g
from rlde.problems.cec import cec2014, cec2017
from rlde.problems.cec.data import frames
from rlde.problems.cec.formula import hybrid, rotated, single
from rlde.problems.cec.program import assemble
from rlde.problems.problem import Problem

FUNCTIONS = {
    1: single(rotated(g.bent_cigar)),
    2: single(rotated(g.schwefel)),
    3: single(cec2017.lunacek),
    4: single(rotated(g.griewank_rosenbrock)),
    5: single(replace(cec2014.HYBRIDS[17], remainder=0)),
    6: single(replace(cec2017.HYBRIDS[16], remainder=0)),
    7: single(replace(cec2014.HYBRIDS[21], remainder=0)),
    8: cec2017.FUNCTIONS[22],
    9: cec2017.FUNCTIONS[24],
    10: cec2017.FUNCTIONS[25],
}
_F6_AT_5D = single(hybrid((g.schaffer_f6, 2), (g.hgbat, 2), (g.rosenbrock, 2), (g.schwefel, 4)))

OPTIMA = dict(enumerate((100, 1100, 700, 1900, 1700, 1600, 2100, 2200, 2400, 2500), start=1))
_FILES = dict(enumerate((1, 2, 3, 7, 4, 16, 6, 22, 24, 25), start=1))


def build(name: str, function: int, dimension: int, variant: str) -> Problem:
    definition = _F6_AT_5D if (function, dimension) == (6, 5) else FUNCTIONS[function]
    return assemble(name, definition, frames(2020, _FILES[function], dimension, len(definition)), OPTIMA[function])
