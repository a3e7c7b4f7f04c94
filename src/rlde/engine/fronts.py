"""L-SRTDE's two populations: `new`, a ring of the latest accepted trials, and `top`, the best found."""

from typing import NamedTuple

import numpy as np

from rlde.engine.adaptation import new_memory, remember
from rlde.engine.crossover import compete_some
from rlde.engine.meter import Meter
from rlde.engine.mutation import other, towards
from rlde.engine.population import Population, put, reorder
from rlde.numerics.arrays import Ints, Record, Records, record, structure
from rlde.numerics.compiler import kernel, private
from rlde.numerics.random import Stream, below, exponential, normal

ARCHIVE_RATE = 2.0  # the archive's rows hold `top` and its newcomers

_STATE = structure(
    F_spread="f8",
    CR_spread="f8",
    pressure="f8",  # the first donor has the weight exp(−pressure·rank/n)
    oldest="i8",  # its place in the ring
    slot="i8",  # of the memory, the next to be rewritten
)


class Fronts(NamedTuple):
    state: Record
    new: Population
    top: Population
    memory: Records
    ring: Ints  # the rows of `new`
    rank_of: Ints  # by row


def new_fronts(new: Population, memory: int, CR_spread: float, pressure: float) -> Fronts:
    """From a first population with room for an archive of ARCHIVE_RATE."""
    n, new.state["count_crossed"] = new.state["n"], True
    top = new._replace(state=new.state.copy(), members=np.tile(new.members, 2))
    top.members["row"] += np.repeat([n, 2 * n], n).astype(np.int32)
    new.x[n : 2 * n] = new.x[:n]
    state = record(_STATE, F_spread=0.02, CR_spread=CR_spread, pressure=pressure)
    return Fronts(state, new, top, new_memory(memory, CR=1.0), np.arange(n), np.zeros(n, np.int64))


@private
def _by_rank(rng: Stream, n: int, pressure: float) -> int:
    return int(n / pressure * exponential(rng)) % n  # the law has no memory, so its tail folds back exactly


@kernel
def advance(fronts: Fronts, meter: Meter, rng: Stream, F: float, more_CR: float, elite: int, batch: int) -> float:
    """One generation, bred `batch` trials at a time. Returns the share of them that were accepted."""
    state, new, top, memory, ring, rank_of = fronts
    n, accepted = new.state.n, 0
    for rank, member in enumerate(new.members[:n]):
        rank_of[member.row] = rank
    for first in range(0, n, batch):
        end = min(first + batch, n)
        for trial in new.trials[first:end]:
            trial.F = normal(rng, F, state.F_spread)
            trial.CR = min(max(normal(rng, memory[below(rng, len(memory))].CR + more_CR, state.CR_spread), 0.0), 1.0)
            leader = below(rng, elite)
            r1, r2 = new.members[_by_rank(rng, n, state.pressure)], top.members[other(rng, n, (leader,))]
            towards(trial, new.members, below(rng, n), trial.F, top.members[leader].row, r1.row, r2.row)
        compete_some(new, meter, rng, first, end, True)
        for winner in new.winners[accepted : new.state.accepted]:
            put(new, rank_of[ring[state.oldest]], winner)
            put(top, n + accepted, winner)
            new.trials[winner].CR = new.trials[winner].crossed / meter.tally.dimension  # the real share
            state.oldest, accepted = state.oldest + 1 if state.oldest + 1 < n else 0, accepted + 1
    top.state.n = n + accepted
    state.slot = remember(memory, state.slot, new, True, 0.5)
    reorder(new)
    reorder(top)
    return accepted / n


@private
def close_ring(fronts: Fronts, before: int) -> None:
    """After `new` has shrunk from that many members."""
    n, ring, rank_of = fronts.new.state.n, fronts.ring, fronts.rank_of
    if n < before:
        for member in fronts.new.members[n:before]:
            rank_of[member.row] = -1
        size = 0
        for row in ring[:before]:
            ring[size] = row
            size += rank_of[row] >= 0
        fronts.state.oldest %= n
