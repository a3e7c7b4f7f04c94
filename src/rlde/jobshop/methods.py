"""What a job-shop study can run, beside the ordinary algorithms."""

from abc import abstractmethod
from typing import Annotated, Any, Self

from pydantic import Field, PrivateAttr

from rlde.algorithms.base import Algorithm, Count, Share
from rlde.algorithms.rlde import RLDE
from rlde.engine.meter import TRIALS, Meter, remaining
from rlde.engine.population import Population, scatter
from rlde.jobshop import exact, rules, scheduler, swaps
from rlde.jobshop.decoders import ShopProblem
from rlde.jobshop.instance import Instance, Schedule
from rlde.numerics.arrays import Floats
from rlde.numerics.random import Stream

Seconds = Annotated[float, Field(gt=0, le=86_400)]


class ShopRLDE(RLDE):
    """RL-DE on the job shop (its section 5.3): swaps on critical machines replace L-BFGS."""

    name, title = "rlde_jobshop", "RL-DE"

    refine_iterations: Count = 30  # swaps
    refine_patience: Count = 5
    _problem: Any = PrivateAttr(None)

    def usual_size(self, dimension: int) -> int:
        return 60

    def on(self, problem: ShopProblem) -> Self:
        bound = self.model_copy()
        bound._problem = problem
        return bound

    def descend(self, pop: Population, rank: int, meter: Meter, rng: Stream) -> tuple[Floats, float]:
        start = pop.x[pop.members[rank].row, : meter.tally.dimension]
        return swaps.refine(self._problem, meter, rng, start, self.refine_iterations, self.refine_patience)


class RandomSearch(Algorithm):
    """A control: uniform points, a population at a time."""

    name, title = "random_search", "Random search"

    def run(self, meter: Meter, rng: Stream) -> None:
        pop = self.start(meter, rng)
        while remaining(meter):
            scatter(pop, meter, rng, pop.state.n, TRIALS)


class Solver(Algorithm):
    """Builds a schedule itself, without keys or a budget of evaluations."""

    @abstractmethod
    def solve(self, instance: Instance, seed: int) -> Schedule | None: ...

    def run(self, meter: Meter, rng: Stream) -> None:
        raise TypeError(f"{self.title} has no use for an objective")


class SPT(Solver):
    name, title = "spt", "SPT"

    def solve(self, instance: Instance, seed: int) -> Schedule:
        return rules.spt(instance)


class CPSAT(Solver):
    name, title = "cp_sat", "CP-SAT"

    seconds: Seconds = 60
    weight: Share = 1.0  # of the makespan in what it minimises, against the largest load

    def solve(self, instance: Instance, seed: int) -> Schedule | None:
        return exact.cp_sat(instance, self.seconds, seed, weight=self.weight).schedule


class MILP(CPSAT):
    name, title = "milp", "MILP"

    def solve(self, instance: Instance, seed: int) -> Schedule | None:
        return exact.milp(instance, self.seconds, seed, weight=self.weight).schedule


class Tabu(Solver):
    """What `rlde schedule` runs."""

    name, title = "de_tabu", "DE with tabu search"

    seconds: Seconds = 60

    def solve(self, instance: Instance, seed: int) -> Schedule:
        return scheduler.schedule(instance, self.seconds, seed)


_ALL: list[type[Algorithm]] = [ShopRLDE, RandomSearch, SPT, CPSAT, MILP, Tabu]
METHODS = {method.name: method for method in _ALL}
