"""The ways to read keys in [0, 1] as a schedule, each as a problem for the engine."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rlde.errors import InputError, unknown
from rlde.jobshop.instance import Instance, Schedule
from rlde.jobshop.placement import (
    EARLIEST_FINISH,
    GREATEST_WEIGHT,
    LEAST_WEIGHT,
    REPAIRED_WEIGHT,
    RULE,
    objective,
    place,
)
from rlde.jobshop.shop import Shop, new_shop, schedule_in
from rlde.numerics.arrays import Record
from rlde.numerics.compiler import address_of
from rlde.problems.problem import OBJECTIVE, Problem


class Decoder(NamedTuple):
    whole_jobs: bool  # a priority for each job, which is placed whole, or else one for each operation
    choice: int
    fills_gaps: bool


DECODERS = {
    "printed": Decoder(True, GREATEST_WEIGHT, True),
    "printed_append": Decoder(True, GREATEST_WEIGHT, False),  # the paper's Algorithm 4
    "printed_least": Decoder(True, LEAST_WEIGHT, True),  # its text and example
    "printed_least_append": Decoder(True, LEAST_WEIGHT, False),
    "repaired": Decoder(True, REPAIRED_WEIGHT, True),
    "earliest_finish": Decoder(False, EARLIEST_FINISH, True),
}


@dataclass(frozen=True, eq=False)
class ShopProblem(Problem):
    """It decodes in its own `shop`, so each thread needs a problem of its own."""

    instance: Instance = field(repr=False)
    shop: Shop = field(repr=False)
    rule: Record = field(repr=False)

    def decode(self, keys: ArrayLike) -> Schedule:
        point = np.array(keys, np.float64)
        if point.shape != (self.dimension,) or not ((point >= 0) & (point <= 1)).all():
            raise InputError(f"{self.name} takes {self.dimension} keys, each between 0 and 1.")
        place(self.shop, self.rule, point)
        return schedule_in(self.shop, self.instance)


def assemble(name: str, instance: Instance, decoder: Decoder, weight: float) -> ShopProblem:
    shop, rules = new_shop(instance), np.zeros(1, RULE)
    priorities = len(shop.jobs if decoder.whole_jobs else shop.operations)
    rules[0] = *decoder, priorities, weight, [array.ctypes.data for array in shop], [len(array) for array in shop]
    dimension = priorities + (0 if decoder.choice == EARLIEST_FINISH else len(shop.operations))
    box, function = np.broadcast_to([0.0, 1.0], (dimension, 2)), address_of(objective, OBJECTIVE)
    remake = partial(assemble, name, instance, decoder, weight)
    return ShopProblem(name, box, None, function, rules.ctypes.data, rules, instance, shop, rules[0], remake=remake)


def as_problem(instance: Instance, decoder: str, weight: float = 0.5) -> ShopProblem:
    """The fitness is weight·makespan + (1 − weight)·largest load."""
    if decoder not in DECODERS:
        raise unknown("decoder", decoder, DECODERS)
    if not 0 <= weight <= 1:
        raise InputError(f"weight={weight} must lie between 0 and 1.")
    return assemble(f"{instance.name}/{decoder}", instance, DECODERS[decoder], weight)


def decode(instance: Instance, decoder: str, keys: ArrayLike) -> Schedule:
    return as_problem(instance, decoder).decode(keys)
