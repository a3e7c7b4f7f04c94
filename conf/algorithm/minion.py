"""RDEx and ARRDE as minionpy implements them, in the form of one's own algorithm."""

from importlib.util import find_spec
from itertools import starmap
from struct import Struct

import numpy as np

from rlde.errors import InputError

if not find_spec("minionpy"):
    raise InputError("RDEx and ARRDE come from minionpy: pip install minionpy==1.9.1.")


def rdex(objective, rng):
    _run("RDEX", objective, rng, {"x_tol": -1.0})  # or it would stop before the budget is spent


def arrde(objective, rng):
    _run("ARRDE", objective, rng, {})


def _run(name, objective, rng, options):
    import minionpy

    pack = Struct(f"{objective.dimension}d").pack  # three times as fast as np.array on lists of lists

    def values(points):
        batch = np.frombuffer(b"".join(starmap(pack, points))).reshape(-1, objective.dimension)
        return objective(np.minimum(np.maximum(batch, objective.lower), objective.upper)).tolist()  # RDEx strays

    bounds, seed = list(map(tuple, objective.bounds)), int(rng.integers(2**31))
    try:
        getattr(minionpy, name)(values, bounds, maxevals=objective.budget, seed=seed, options=options).optimize()
    except RuntimeError:  # what ARRDE makes of the exception that ends the budget
        if objective.remaining:
            raise
