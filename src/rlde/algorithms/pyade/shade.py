"""pyade's SHADE and L-SHADE, whose mutation never reads the archive."""

from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from rlde.algorithms.base import Count, FinalSize, Rate, Shrinking
from rlde.algorithms.pyade.common import Pyade, clip, compete
from rlde.engine.adaptation import ANY_STRATEGY, TERMINAL, new_memory, successes
from rlde.engine.meter import Meter, remaining
from rlde.engine.mutation import archive_of, current_to_pbest_1, pbest
from rlde.engine.population import Population, archive_parents, reduce_linearly, select
from rlde.numerics.arrays import Record, Records
from rlde.numerics.compiler import inline, kernel
from rlde.numerics.random import Stream, below, cauchy, normal, uniform


class PyadeSHADE(Pyade, Shrinking):
    name, title = "pyade_shade", "SHADE (pyade)"
    lehmer_CR: ClassVar[bool] = False

    final_population: FinalSize = None
    memory: Count = 100
    p: Annotated[float, Field(gt=0, le=1)] | None = None  # None draws it from U(2/N, 0.2) for each trial
    archive_rate: Rate = 0.0
    redraw_large_F: bool = True  # an F above 1 is drawn again, and then stands however large it is
    zero_full_CR: bool = True  # a CR of 1 becomes 0: a trial's in SHADE, and a slot's in L-SHADE
    unweighted_F: bool = True  # the mean of the successful F ignores their gains

    def run(self, meter: Meter, rng: Stream) -> None:
        pop, final_size = self.start(meter, rng, self.archive_rate), self.final_size(meter.tally.dimension)
        faults = Faults(self.force_members, self.redraw_large_F, self.zero_full_CR, self.unweighted_F)
        _evolve(pop, meter, rng, new_memory(self.memory), (self.p or 0.0, self.lehmer_CR, final_size), faults)


class PyadeLSHADE(PyadeSHADE):
    name, title = "pyade_lshade", "L-SHADE (pyade)"
    lehmer_CR = True

    final_population: FinalSize = 4
    memory: Count = 6
    p: Annotated[float, Field(gt=0, le=1)] | None = 0.11
    unweighted_F: bool = False


class Faults(NamedTuple):
    force_members: bool
    redraw_large_F: bool
    zero_full_CR: bool
    unweighted_F: bool


@inline
def recall(trial: Record, memory: Records, rng: Stream, redraw_large_F: bool) -> None:
    """Sample around a random slot. Each further draw of F picks a slot anew."""
    slot = memory[below(rng, len(memory))]
    trial.CR = 0.0 if slot.CR < 0.0 else clip(normal(rng, slot.CR, 0.1), 0.0, 1.0)
    F = cauchy(rng, slot.F, 0.1)
    if redraw_large_F and F > 1.0:
        F = 0.0
    while F <= 0.0:
        F = cauchy(rng, memory[below(rng, len(memory))].F, 0.1)
    trial.F = F if redraw_large_F else min(F, 1.0)


@kernel
def _evolve(
    pop: Population, meter: Meter, rng: Stream, memory: Records, recipe: tuple[float, bool, int], faults: Faults
) -> None:
    (p, lehmer_CR, final_size), k = recipe, 0
    while remaining(meter):
        n = pop.state.n
        for i, trial in enumerate(pop.trials[:n]):
            recall(trial, memory, rng, faults.redraw_large_F)
            if trial.CR == 1.0 and faults.zero_full_CR and not lehmer_CR:
                trial.CR = 0.0
            leader = pbest(rng, n, p if p else 2 / n + (0.2 - 2 / n) * uniform(rng))
            current_to_pbest_1(trial, pop.members[:n], i, rng, leader, trial.F, archive_of(pop.state))
        compete(pop, meter, rng, faults.force_members)
        found = successes(pop, True, ANY_STRATEGY)
        if found.number:
            CR = found.lehmer_CR if lehmer_CR else found.mean_CR
            memory[k].CR = TERMINAL if CR == 1.0 and faults.zero_full_CR else CR
            memory[k].F = successes(pop, False, ANY_STRATEGY).lehmer_F if faults.unweighted_F else found.lehmer_F
            k = (k + 1) % len(memory)
        archive_parents(pop, rng)
        select(pop)
        reduce_linearly(pop, meter, final_size)
