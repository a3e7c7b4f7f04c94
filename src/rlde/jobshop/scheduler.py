"""The scheduler: differential evolution in which a tabu search improves every trial.

A member's keys are its operations' times and machines, so a step towards another member keeps what the two
schedules agree on. The improved schedule is written back into the trial's keys.
"""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from rlde.engine.crossover import breed
from rlde.engine.meter import BEST, TRIALS, evaluate, new_meter
from rlde.engine.mutation import current_to_rand_1
from rlde.engine.population import new_population, select
from rlde.jobshop import tabu
from rlde.jobshop.bounds import bound_and_prices
from rlde.jobshop.checker import check
from rlde.jobshop.decoders import Decoder, assemble
from rlde.jobshop.instance import Instance, Schedule
from rlde.jobshop.placement import BY_KEY, EARLIEST_FINISH, place
from rlde.jobshop.reader import read
from rlde.numerics.random import stream, uniform
from rlde.settings import Settings

K, F, CR = 0.5, 0.3, 0.7  # of DE/current-to-rand/1/bin
_PATIENCE = 15  # moves without gain that end a tabu search, for each operation
_SLICE = 300_000  # work between looks at the clock: a few milliseconds

Ending = Literal["optimal", "time", "interrupted"]


class Limits(Settings):
    title: ClassVar[str] = "Schedule"

    seconds: Annotated[float, Field(gt=0, le=10**7)] = 10
    seed: Annotated[int, Field(ge=0)] = 1


@dataclass(frozen=True)
class Result(Schedule):
    lower_bound: int
    seconds: float
    stopped: Ending


def schedule(source: str | Path | Instance, seconds: float = 10, seed: int = 1) -> Result:
    """The shortest schedule found for a file or an instance, checked.

    The search ends when the time is up, at the lower bound or on Ctrl-C, and `stopped` says which.
    """
    limits = Limits(seconds=seconds, seed=seed)
    instance = source if isinstance(source, Instance) else read(source)
    _warm_up()
    began = perf_counter()
    search, deadline = Search(instance, limits), began + limits.seconds
    stopped: Ending
    try:
        while not search.solved and perf_counter() < deadline:
            search.step(deadline)
        stopped = "optimal" if search.solved else "time"
    except KeyboardInterrupt:
        stopped = "interrupted"
    return Result(check(instance, search.best()).tasks, search.bound, perf_counter() - began, stopped)


class Search:
    """One trial at a time, so that each can learn from the last."""

    def __init__(self, instance: Instance, limits: Limits) -> None:
        self.problem = assemble(instance.name, instance, Decoder(False, BY_KEY, True), weight=1.0)
        self.greedy = self.problem.rule.copy()
        self.greedy.choice = EARLIEST_FINISH
        self.bound, prices = bound_and_prices(self.problem.shop)
        self.tabu, self.rng = tabu.new_tabu(self.problem.shop, prices), stream(limits.seed, "schedule")
        self.meter = new_meter(self.problem, 2**62)
        size = min(max(round(math.sqrt(5000 * limits.seconds / len(instance.operations))), 4), 50)
        self.pop, self.steps = new_population(size, self.problem.dimension, "clip"), 0
        self.pop.members["f"] = math.inf
        self.step(deadline=-math.inf)  # so that there is a best schedule from now on

    @property
    def solved(self) -> bool:
        return self.meter.tally.best <= self.bound

    def best(self) -> Schedule:
        return self.problem.decode(self.meter.row(BEST))

    def step(self, deadline: float) -> None:
        """Make a trial, improve it and let it compete."""
        pop, shop, rng = self.pop, self.problem.shop, self.rng
        trial, keys, n = pop.trials[0], pop.u[0], len(shop.operations)
        if self.steps <= pop.state.n:  # the first members: a random order, and the machines that finish first
            trial.rank = pop.state.n - 1
            place(shop, self.greedy, np.array([uniform(rng) for _ in range(n)]))
        else:
            trial.F, trial.CR = F, CR
            current_to_rand_1(trial, pop.members, self.steps % pop.state.n, rng, K)
            breed(pop, self.meter, rng, 0, 1)
            place(shop, self.problem.rule, keys)
        tabu.begin(self.tabu, shop, rng)
        moves = max(1, _SLICE // (len(shop.options) + 10 * n))
        try:
            while tabu.advance(self.tabu, shop, rng, keys, moves, _PATIENCE * n, self.bound):
                if perf_counter() > deadline:
                    break
        finally:  # Ctrl-C too leaves the search's best with the meter
            evaluate(self.meter, pop.u, pop.f[:1], TRIALS)
        pop.state.accepted = pop.f[0] <= pop.members[trial.rank].f
        select(pop)
        self.steps += 1


@cache
def _warm_up() -> None:
    """Compile or load all that a search needs, before its clock starts."""
    search = Search(Instance("warm-up", [[{1: 1}]]), Limits(seconds=1e-3))
    for _ in range(search.pop.state.n + 1):
        search.step(math.inf)
