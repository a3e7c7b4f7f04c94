"""The engine's operators, a generation at a time, for writing one's own variant in plain Python."""

import numpy as np
from numpy.typing import ArrayLike

from rlde.algorithms.metered import Objective
from rlde.engine import population
from rlde.engine.adaptation import new_memory, recall, remember
from rlde.engine.crossover import compete
from rlde.engine.meter import RESTARTS, Meter
from rlde.engine.mutation import MUTATIONS, mutate
from rlde.errors import InputError, unknown
from rlde.numerics.arrays import Floats, Records
from rlde.numerics.compiler import kernel
from rlde.numerics.random import Stream


class Population:
    """Uniform in the box at first, and always in order of value, the best first."""

    def __init__(self, objective: Objective, size: int, archive_rate: float = 0.0, repair: str = "midpoint") -> None:
        if repair not in population.REPAIRS:
            raise unknown("repair", repair, population.REPAIRS)
        if not (4 <= size <= 10**6 and 0 <= archive_rate <= 10):
            raise InputError("A population has 4 to a million members, and an archive_rate from 0 to 10.")
        self._objective, self._dimension = objective, objective.dimension
        self._pop = objective.spend(population.start, self._rng, int(size), repair, archive_rate)

    @property
    def _rng(self) -> Stream:
        return self._objective.stream

    def __len__(self) -> int:
        return int(self._pop.state["n"])

    @property
    def x(self) -> Floats:
        return self._pop.x[self._pop.members["row"][: len(self)], : self._dimension]

    @property
    def f(self) -> Floats:
        return self._pop.members["f"][: len(self)].copy()

    def step(self, mutation: str, F: ArrayLike, CR: ArrayLike, p: float = 0.1) -> Floats:
        """Mutation, binomial crossover, repair, selection and archiving. F and CR are numbers, or one a member.

        Returns what each member's trial gained over it, in the order from before the step.
        """
        if mutation not in MUTATIONS:
            raise unknown("mutation", mutation, MUTATIONS)
        trials = self._pop.trials[: len(self)]
        trials["F"], trials["CR"], trials["gain"] = F, CR, 0.0
        if not (0 <= p <= 1 and np.abs(trials["F"]).max() <= 1000):
            raise InputError("p must lie between 0 and 1, and F be a number within ±1000.")
        self._objective.spend(_step, self._pop, self._rng, MUTATIONS.index(mutation), float(p))
        return trials["gain"].copy()

    def shrink(self, final_size: int = 4) -> None:
        """L-SHADE's linear reduction, to `final_size` at the end of the budget."""
        if not 4 <= final_size <= self._pop.state["initial_n"]:
            raise InputError(f"final_size={final_size} must lie between 4 and the first size.")
        before = len(self)
        population.reduce_linearly(self._pop, self._objective.meter, int(final_size))
        self._pop.state["n"] = min(before, len(self))

    def restart(self, count: int) -> None:
        """Draw the `count` worst members anew."""
        count = min(max(int(count), 0), len(self))
        self._objective.spend(lambda meter: population.scatter(self._pop, meter, self._rng, count, RESTARTS))


class Memory:
    """SHADE's history of successful F and CR, with L-SHADE's weighted Lehmer means."""

    def __init__(self, size: int = 6, F: float = 0.5, CR: float = 0.5) -> None:
        if not (size >= 1 and 0 < F <= 1 and 0 <= CR <= 1):
            raise InputError("A memory needs a slot or more, and F and CR between 0 and 1.")
        self._slots, self._turn = new_memory(size, F, CR), 0

    def sample(self, pop: Population) -> tuple[Floats, Floats]:
        """An F and a CR for each member."""
        _sample(trials := pop._pop.trials[: len(pop)], self._slots, pop._rng)
        return trials["F"].copy(), trials["CR"].copy()

    def update(self, pop: Population) -> None:
        """Learn from the population's last step."""
        self._turn = _remember(self._slots, self._turn, pop._pop)


@kernel
def _step(meter: Meter, pop: population.Population, rng: Stream, mutation: int, p: float) -> None:
    for i, trial in enumerate(pop.trials[: pop.state.n]):
        mutate(trial, pop.members[: pop.state.n], i, rng, mutation, p, pop.state)
    compete(pop, meter, rng)
    population.archive_parents(pop, rng)
    population.select(pop)


@kernel
def _sample(trials: Records, memory: Records, rng: Stream) -> None:
    for trial in trials:
        recall(trial, memory, rng)


@kernel
def _remember(memory: Records, turn: int, pop: population.Population) -> int:
    return remember(memory, turn, pop, True, 1.0)
