"""pyade's SaDE: rand/1 or current-to-best/1, chosen by their recent success, as in SaDE's first version of 2005."""

from typing import NamedTuple

import numpy as np

from rlde.algorithms.pyade.common import Pyade, clip, compete
from rlde.algorithms.pyade.groups import mutate_in_groups
from rlde.engine.adaptation import new_memory
from rlde.engine.meter import Meter, remaining
from rlde.engine.mutation import CURRENT_TO_BEST_1, MUTATIONS, RAND_1
from rlde.engine.population import Population, select
from rlde.numerics.arrays import Records, structure
from rlde.numerics.compiler import kernel, private
from rlde.numerics.random import Stream, normal, uniform

CR_PERIOD, LEARNING_PERIOD = 25, 50  # generations

_STRATEGY = structure(tried="f8", accepted="f8")  # counts over one learning period


class PyadeSaDE(Pyade):
    name, title = "pyade_sade", "SaDE (pyade)"

    keep_F: bool = True  # each member draws its F once a run, not for each trial
    odds_as_probability: bool = True  # rand/1 is chosen with probability s₁/s₂, not s₁/(s₁ + s₂), for success rates s
    donors_from_group: bool = True  # only members that use the same strategy are donors

    def run(self, meter: Meter, rng: Stream) -> None:
        pop = self.start(meter, rng)
        faults = Faults(self.force_members, self.keep_F, self.odds_as_probability, self.donors_from_group)
        _evolve(pop, meter, rng, new_memory(pop.state.n), np.zeros(len(MUTATIONS), _STRATEGY), faults)


class Faults(NamedTuple):
    force_members: bool
    keep_F: bool
    odds_as_probability: bool
    donors_from_group: bool


@private
def _probability(strategies: Records, odds_as_probability: bool) -> float:
    """Of rand/1 in the learning period that now starts; 0.99 where the counts give 0/0."""
    rand, best = strategies[RAND_1], strategies[CURRENT_TO_BEST_1]
    ours, theirs = rand.accepted * best.tried, best.accepted * rand.tried
    rand.tried = rand.accepted = best.tried = best.accepted = 0.0
    return ours / (theirs if odds_as_probability else ours + theirs) if ours + theirs else 0.99


@kernel
def _evolve(pop: Population, meter: Meter, rng: Stream, own: Records, strategies: Records, faults: Faults) -> None:
    """`own` holds each member's F and CR, by its row."""
    probability, mean_CR, sum_CR, wins, generation = 0.5, 0.5, 0.0, 0, 0
    while remaining(meter):
        for i, trial in enumerate(pop.trials):
            pair = own[pop.members[i].row]
            if generation == 0 or not faults.keep_F:
                pair.F = clip(normal(rng, 0.5, 0.3), 0.0, 2.0)
            if generation % CR_PERIOD == 0:
                pair.CR = clip(normal(rng, mean_CR, 0.1), 0.0, 1.0)
            trial.F, trial.CR = pair.F, pair.CR
            trial.strategy = RAND_1 if uniform(rng) < probability else CURRENT_TO_BEST_1
            strategies[trial.strategy].tried += 1
        mutate_in_groups(pop, rng, 0.0, faults.donors_from_group)
        compete(pop, meter, rng, faults.force_members)
        for winner in pop.winners[: pop.state.accepted]:
            strategies[pop.trials[winner].strategy].accepted += 1
            sum_CR, wins = sum_CR + pop.trials[winner].CR, wins + 1
        select(pop)
        generation += 1
        if generation % CR_PERIOD == 0 and wins:
            mean_CR, sum_CR, wins = sum_CR / wins, 0.0, 0
        if generation % LEARNING_PERIOD == 0:
            probability = _probability(strategies, faults.odds_as_probability)
