"""`rlde.problem`: a benchmark function by name."""

from typing import Any

from rlde.problems import suites
from rlde.problems.opfunu import opfunu_problem
from rlde.problems.problem import Problem


def problem(suite: str, function: Any, dimension: int, variant: str = "") -> Problem:
    """A function of a suite, by the organisers' number. Call it on a point or on a batch of rows.

    Only CEC2021 has variants; its default is "bias_shift_rot". The suite "opfunu" takes the name of a class.
    """
    if suite == "opfunu" and not variant:
        return opfunu_problem(function, dimension)
    return suites.problem(suite, function, dimension, variant)
