"""DEDQN (Tan and Li, 2021): before every generation, a Q-network reads a walk and picks the strategy."""

from rlde.algorithms.base import Count, FinalSize, Share
from rlde.algorithms.strategies import (
    NO_LOG,
    Rival,
    Search,
    evolve,
)
from rlde.control.values import QNetwork, choose, q_network, record_decision
from rlde.engine.meter import Meter, remaining
from rlde.engine.population import Population
from rlde.landscape.walks import (
    Walker,
    start_anywhere,
    survey,
)
from rlde.numerics.arrays import Records
from rlde.numerics.compiler import kernel
from rlde.numerics.random import Stream


class DEDQN(Rival):
    name, title = "dedqn", "DEDQN"

    final_population: FinalSize = 7
    memory: Count = 8
    p: Share = 0.14

    def usual_size(self, dimension: int) -> int:
        return 20 * dimension

    def run(self, meter: Meter, rng: Stream) -> None:
        self.play(meter, rng, q_network(self.trained(meter.tally.dimension).arrays), NO_LOG)

    def play(self, meter: Meter, rng: Stream, network: QNetwork, log: Records) -> Records:
        pop, search = self.begin(meter, rng)
        return log[: _evolve(pop, meter, rng, search, self.walker(meter), network, log)]


@kernel
def _evolve(
    pop: Population, meter: Meter, rng: Stream, search: Search, walker: Walker, network: QNetwork, log: Records
) -> int:
    logged = 0
    while True:
        start_anywhere(walker, rng)
        survey(walker, meter, rng, len(walker.values), False, False)
        if not remaining(meter):
            return logged
        strategy, youth = choose(network, walker.measures, rng), 0.0
        evolve(pop, meter, rng, search, strategy, 1)
        for member in pop.members[: pop.state.n]:  # a member's age is 1 when new, and grows with each rejection
            youth += 1 / (1 - min(search.streaks[member.row], 0))
        logged = record_decision(log, logged, walker.measures, strategy, youth / pop.state.n)
