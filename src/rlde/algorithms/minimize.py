"""`rlde.minimize`: any algorithm on a benchmark function or on one's own."""

import math
import secrets
from collections.abc import Callable
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field
from scipy.optimize import OptimizeResult

from rlde.algorithms.catalogue import configure
from rlde.algorithms.solve import solve
from rlde.errors import InputError
from rlde.problems.callable import as_problem
from rlde.problems.problem import Problem
from rlde.settings import Settings


class _Call(Settings):
    title: ClassVar[str] = "minimize"

    max_evals: int
    seed: Annotated[int, Field(ge=0)]


def minimize(
    objective: Problem | Callable[..., Any],
    bounds: Any = None,
    *,
    algorithm: str = "lshade",
    max_evals: float | None = None,
    seed: int | None = None,
    vectorized: bool = False,
    **settings: Any,
) -> OptimizeResult:
    """Minimise `objective` within `bounds`, in exactly `max_evals` evaluations (by default 10,000·D).

    `objective` is an `rlde.problem`, which brings its own bounds, or a function of one point. With
    `vectorized` it takes a batch whose rows are points. Other keywords are the algorithm's settings.
    The result has `x`, `fun`, `nfev`, the `seed` that replays it, and `trace`: rows of (evaluations,
    best value so far).
    """
    problem = as_problem(objective, bounds, vectorized)
    budget: Any = 10_000 * problem.dimension if max_evals is None else max_evals  # 1e5 is a whole number too
    call = _Call(max_evals=budget, seed=secrets.randbits(63) if seed is None else seed)
    outcome = solve(problem, configure(algorithm, **settings), call.max_evals, call.seed)
    if outcome.fun == math.inf:
        raise InputError(f"The objective gave NaN or +inf at all {outcome.nfev:,} points that were tried.")
    return OptimizeResult(
        x=outcome.x,
        fun=outcome.fun,
        nfev=outcome.nfev,
        success=True,
        message="The budget is spent.",
        seed=call.seed,
        spent=outcome.spent,
        decisions=outcome.decisions,
        trace=np.column_stack([outcome.checkpoints, outcome.trace]),
    )
