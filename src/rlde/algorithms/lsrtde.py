"""L-SRTDE (Stanovov and Semenkin, 2024): F and the elite's size follow the success rate.

It keeps two populations: `new`, a ring of the latest accepted trials, and `top`, the best found.
"""

import math

import numpy as np

from rlde.algorithms.base import Count, Repair, Shrinking
from rlde.engine.adaptation import new_memory, remember
from rlde.engine.crossover import compete_some
from rlde.engine.meter import Meter, remaining
from rlde.engine.mutation import other, towards
from rlde.engine.population import Population, put, reduce_linearly, reorder
from rlde.numerics.arrays import Ints, Records
from rlde.numerics.compiler import kernel, private
from rlde.numerics.random import Stream, below, exponential, normal


class LSRTDE(Shrinking):
    name, title = "lsrtde", "L-SRTDE"

    repair: Repair = "redraw"
    memory: Count = 5
    batch: Count = 8  # trials bred at a time; the original's 1 is several times slower

    def usual_size(self, dimension: int) -> int:
        return 20 * dimension

    def run(self, meter: Meter, rng: Stream) -> None:
        new = self.start(meter, rng, archive_rate=2.0)  # the archive's rows hold `top` and its newcomers
        n, new.state.count_crossed = new.state.n, True
        top = new._replace(state=new.state.copy(), members=np.tile(new.members, 2))
        top.members["row"] += np.repeat([n, 2 * n], n).astype(np.int32)
        new.x[n : 2 * n] = new.x[:n]
        final_size = self.final_size(meter.tally.dimension)
        ring, rank_of = np.arange(n), np.zeros(n, np.int64)
        _evolve(new, top, meter, rng, new_memory(self.memory, CR=1.0), ring, rank_of, self.batch, final_size)


@private
def _by_rank(rng: Stream, n: int) -> int:
    """A rank, with the weight exp(−3·rank/n)."""
    return int(n / 3 * exponential(rng)) % n  # the law has no memory, so its tail folds back exactly


@private
def _close_ring(ring: Ints, dropped: Records, rank_of: Ints) -> None:
    for member in dropped:
        rank_of[member.row] = -1
    size = 0
    for row in ring:
        ring[size] = row
        size += rank_of[row] >= 0


@kernel
def _evolve(
    new: Population,
    top: Population,
    meter: Meter,
    rng: Stream,
    memory: Records,
    ring: Ints,
    rank_of: Ints,
    batch: int,
    final_size: int,
) -> None:
    success_rate, k, oldest = 0.5, 0, 0
    while remaining(meter):
        n = new.state.n
        mean_F = 0.4 + 0.25 * math.tanh(5 * success_rate)
        elite = max(2, int(0.7 * math.exp(-7 * success_rate) * n))
        for rank, member in enumerate(new.members[:n]):
            rank_of[member.row] = rank
        accepted = 0
        for first in range(0, n, batch):
            end = min(first + batch, n)
            for trial in new.trials[first:end]:
                trial.F = normal(rng, mean_F, 0.02)
                trial.CR = min(max(normal(rng, memory[below(rng, len(memory))].CR, 0.05), 0.0), 1.0)
                leader = below(rng, elite)
                r1, r2 = new.members[_by_rank(rng, n)], top.members[other(rng, n, (leader,))]
                towards(trial, new.members, below(rng, n), trial.F, top.members[leader].row, r1.row, r2.row)
            compete_some(new, meter, rng, first, end, True)
            for winner in new.winners[accepted : new.state.accepted]:
                put(new, rank_of[ring[oldest]], winner)
                put(top, n + accepted, winner)
                new.trials[winner].CR = new.trials[winner].crossed / meter.tally.dimension  # the real share
                oldest, accepted = oldest + 1 if oldest + 1 < n else 0, accepted + 1
        success_rate, top.state.n = accepted / n, n + accepted
        k = remember(memory, k, new, True, 0.5)
        reorder(new)
        reorder(top)
        reduce_linearly(new, meter, final_size)
        if new.state.n < n:
            _close_ring(ring[:n], new.members[new.state.n : n], rank_of)
            oldest %= new.state.n
