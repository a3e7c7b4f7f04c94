"""Random instances that are the same on every machine."""

import numpy as np

from rlde.jobshop.instance import Instance, Operation
from rlde.numerics.random import below, shuffle, stream


def generate(name: str, jobs: int, machines: int, steps: int, options: int, longest: int) -> Instance:
    """The name is the seed. A job has up to a quarter fewer operations than `steps`; an operation has from 1 to
    `options` machines, and on each a time from 1 to `longest`."""
    rng, order = stream("jobshop", name), np.arange(1, machines + 1)

    def operation() -> Operation:
        shuffle(rng, order)
        return {machine: 1 + below(rng, longest) for machine in order[: 1 + below(rng, options)].tolist()}

    return Instance(name, [[operation() for _ in range(steps - below(rng, steps // 4 + 1))] for _ in range(jobs)])
