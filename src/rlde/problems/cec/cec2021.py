"""CEC2021 (Mohamed, Hadi, Mohamed et al.): CEC2020's formulas, with bias, shift and rotation on or off."""

import numpy as np

from rlde.problems.cec.cec2020 import FUNCTIONS, OPTIMA
from rlde.problems.cec.data import frames
from rlde.problems.cec.formula import with_biases
from rlde.problems.cec.program import assemble
from rlde.problems.problem import Problem


def build(name: str, function: int, dimension: int, variant: str) -> Problem:
    definition = FUNCTIONS[function]
    constants = frames(2021, function, dimension, len(definition))
    if "shift" not in variant:  # the components' heights go with it
        constants = [frame._replace(shift=np.zeros(dimension)) for frame in constants]
        definition = with_biases(definition, [0] * len(definition))
    if "rot" not in variant:
        constants = [frame._replace(rotation=np.eye(dimension)) for frame in constants]
    return assemble(name, definition, constants, OPTIMA[function] if "bias" in variant else 0)
