"""Mutation with donors from among the members that use the same strategy."""

from rlde.engine.mutation import CURRENT_TO_BEST_1, MUTATIONS, mutate, towards
from rlde.engine.population import Population
from rlde.numerics.compiler import kernel
from rlde.numerics.random import Stream


@kernel
def mutate_in_groups(pop: Population, rng: Stream, p: float, apart: bool) -> None:
    """Each trial's `strategy` is one of MUTATIONS. Unless the groups stay `apart`, any member can be a donor.

    In a group too small for its strategy, the mutant is the parent.
    """
    ranks = pop.winners  # free until the trials compete, as is `spare`
    for strategy in range(len(MUTATIONS)):
        size = 0
        for rank, trial in enumerate(pop.trials):
            ranks[size], pop.spare[size] = rank, pop.members[rank]
            size += trial.strategy == strategy
        donors = pop.spare[:size] if apart else pop.members
        for i, rank in enumerate(ranks[:size]):
            trial, row = pop.trials[rank], pop.members[rank].row
            if len(donors) < (3 if strategy == CURRENT_TO_BEST_1 else 4):
                towards(trial, pop.members, rank, 0.0, row, row, row)
            else:
                mutate(trial, donors, i if apart else rank, rng, strategy, p, pop.state)
            trial.rank = rank
