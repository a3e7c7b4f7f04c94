"""RL-DE (Cao, Wu and Wen, 2026), as the paper describes it.

Each generation a policy, PG-Tuner, looks at the population's values and sets six parameters. The first
half of a run explores with rand/2 and the second closes in with current-to-pbest/1, both nudged by a
spread-out archive. Near the end, L-BFGS polishes the elite. The policy keeps learning throughout.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from rlde.algorithms.base import Algorithm, Count, Repair, Share
from rlde.control import tuner
from rlde.control.checkpoint import Checkpoint, find
from rlde.control.tuner import Trajectory, act, finite_values, front, new_trajectory, observe, reward
from rlde.engine.crossover import compete_some
from rlde.engine.meter import GENERATIONS, Meter, note, progress, remaining
from rlde.engine.mutation import NO_ARCHIVE, add_term, current_to_pbest_1, other, rand_2
from rlde.engine.population import Population, select
from rlde.engine.refiner import refine
from rlde.engine.spread import new_neighbours, offer
from rlde.numerics.arrays import Floats, Record, Records, padded, record, structure
from rlde.numerics.compiler import kernel, private
from rlde.numerics.random import Stream, below, uniform

PARAMETERS = ("F", "CR", "p", "F_w", "archF", "archP")
# The paper allows each [0, 1]; these are the ranges of its authors' program.
RANGES = ((0.5, 1.0), (0.4, 1.0), (0.05, 0.2), (0.4, 1.0), (0.2, 0.4), (0.05, 0.2))

_PLAN = structure(
    stage_switch="f8",
    refine_from="f8",
    refine_probability="f8",
    generation="i8",
    refine_now="?",
)


class Episode(NamedTuple):
    """What a run keeps between its visits to Python."""

    plan: Record
    neighbours: Records
    values: Floats
    units: Floats


class RLDE(Algorithm):
    name, title, fewest = "rlde", "RL-DE", 7
    decides = PARAMETERS

    repair: Repair = "reflect"
    policy: str | None = None  # a checkpoint or a folder of them; None is the shipped ones
    stage_switch: Share = 0.5
    fine_tune_every: Annotated[int, Field(ge=2, le=10**5)] | None = 10  # generations; None freezes the policy
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 1e-3
    gamma: Share = 0.9
    refine_from: Share = 0.9
    refine_probability: Share = 0.2
    refine_iterations: Count = 30
    refine_tolerance: Annotated[float, Field(ge=0)] = 1e-5

    def checkpoint(self, dimension: int) -> Checkpoint:
        return find(self.name, dimension, self.policy)

    def begin(self, meter: Meter, rng: Stream) -> tuple[Population, Episode]:
        dimension = meter.tally.dimension
        size = self.size(dimension)
        plan = record(
            _PLAN,
            stage_switch=self.stage_switch,
            refine_from=self.refine_from,
            refine_probability=self.refine_probability,
        )
        episode = Episode(plan, new_neighbours(dimension), padded(1, size)[0], np.zeros(sum(tuner.SIZES)))
        return self.start(meter, rng, archive_rate=dimension / size), episode

    def run(self, meter: Meter, rng: Stream) -> None:
        policy = self.checkpoint(meter.tally.dimension).arrays["policy"].copy()
        pop, episode = self.begin(meter, rng)
        recent = new_trajectory(self.fine_tune_every or 1000)
        if self.fine_tune_every:
            from rlde.control.reinforce import Reinforce  # torch is slow to import

            learner = Reinforce(policy, self.learning_rate, self.gamma)
        while remaining(meter):
            evolve(pop, meter, rng, episode, policy, recent)
            if self.fine_tune_every and episode.plan.generation % self.fine_tune_every == 0:
                learner.update(recent)
            if episode.plan.refine_now:
                self._refine(pop, meter, rng, episode)

    def _refine(self, pop: Population, meter: Meter, rng: Stream, episode: Episode) -> None:
        """Descend from the best member or, as often, from one of the best 5%. A new best replaces the old."""
        dimension, best = meter.tally.dimension, pop.members[0]
        chosen = pop.members[below(rng, 2) * below(rng, math.ceil(0.05 * pop.state.n))]
        x, f = refine(meter, pop.x[chosen.row, :dimension], self.refine_iterations, self.refine_tolerance)
        if f < best.f:
            offer(pop, episode.neighbours, np.uint32(best.row), rng)
            pop.x[best.row, :dimension], best.f = x, f


@private
def _parameter(action: Floats, k: int) -> float:
    low, high = RANGES[k]
    return low + (high - low) * min(max(action[k], 0.0), 1.0)


@private
def _mutate(pop: Population, rng: Stream, action: Floats, exploring: bool) -> None:
    """Eq. 16 in the first stage, Eq. 17 in the second."""
    F, CR, p = _parameter(action, 0), _parameter(action, 1), _parameter(action, 2)
    F_w, archF, archP = _parameter(action, 3), _parameter(action, 4), _parameter(action, 5)
    state, members = pop.state, pop.members
    elite = max(1, int(p * state.n))
    for i, trial in enumerate(pop.trials):
        trial.F, trial.CR = F, CR
        if exploring:
            anchor = other(rng, state.n, rand_2(trial, members, i, rng))
        else:
            current_to_pbest_1(trial, members, i, rng, below(rng, elite), F_w, NO_ARCHIVE)
            anchor = below(rng, elite)
        if state.archived and uniform(rng) < archP:
            add_term(trial, archF, members[anchor].row, state.archive + below(rng, state.archived))


@kernel
def evolve(pop: Population, meter: Meter, rng: Stream, episode: Episode, policy: Floats, log: Trajectory) -> None:
    """Run generations until the log is full, refinement is due or the budget is spent."""
    plan, values = episode.plan, episode.values
    n = finite_values(pop.members, values)
    while remaining(meter):
        t, tau, before = plan.generation % len(log.rewards), progress(meter), front(values[:n])
        plan.generation += 1
        observe(values, n, tau, log.states[t])
        act(policy, log.states[t], episode.units, rng, log.actions[t])
        note(meter, GENERATIONS, 1.0)
        for k in range(len(RANGES)):
            note(meter, k, _parameter(log.actions[t], k))
        _mutate(pop, rng, log.actions[t], tau <= plan.stage_switch)
        compete_some(pop, meter, rng, 0, pop.state.n, ties_win=False)
        save_probability = 0.01 + 0.99 * 0.98 ** float(plan.generation)  # Eq. 18
        for winner in pop.winners[: pop.state.accepted]:
            if uniform(rng) < save_probability:
                offer(pop, episode.neighbours, pop.trials[winner].parent, rng)
        select(pop)
        n = finite_values(pop.members, values)
        log.rewards[t] = reward(before, front(values[:n]))
        plan.refine_now = tau >= plan.refine_from and uniform(rng) < plan.refine_probability
        if plan.refine_now or t + 1 == len(log.rewards):
            return
