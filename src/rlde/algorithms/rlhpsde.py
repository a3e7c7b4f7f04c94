"""RLHPSDE (Tan et al., 2022): before every generation, a Q-table reads a walk and picks the strategy and F's law."""

from rlde.algorithms.strategies import NO_LOG, Rival, Search, generation
from rlde.control.values import record_decision, softmax_choice
from rlde.engine.meter import Meter, note_choice, remaining
from rlde.engine.mutation import CURRENT_TO_BEST_1, CURRENT_TO_RAND_1
from rlde.engine.population import Population, copy_row, reduce_linearly
from rlde.landscape.measures import CORRELATION, RUGGEDNESS
from rlde.landscape.walks import (
    ANCHOR,
    Walker,
    start_anywhere,
    survey,
)
from rlde.numerics.arrays import Floats, Records
from rlde.numerics.compiler import kernel
from rlde.numerics.random import Stream

STATES = 4


class RLHPSDE(Rival):
    name, title = "rlhpsde", "RLHPSDE"

    @property
    def decides(self) -> tuple[str, ...]:
        return tuple(f"current-to-{to}/1, {law}" for to in ("rand", "best") for law in ("Cauchy", "Lévy"))

    def run(self, meter: Meter, rng: Stream) -> None:
        self.play(meter, rng, self.trained(meter.tally.dimension).arrays["table"], NO_LOG)

    def play(self, meter: Meter, rng: Stream, table: Floats, log: Records) -> Records:
        pop, search = self.begin(meter, rng)
        return log[: _evolve(pop, meter, rng, search, self.walker(meter), table, log)]


@kernel
def _evolve(
    pop: Population, meter: Meter, rng: Stream, search: Search, walker: Walker, table: Floats, log: Records
) -> int:
    logged, measures = 0, walker.measures
    while True:
        copy_row(pop.x, pop.members[0].row, walker.rows, ANCHOR)
        start_anywhere(walker, rng)
        survey(walker, meter, rng, len(walker.values), True, True)
        if not remaining(meter):
            return logged
        state = 2 * (measures[CORRELATION] > 0.15) + (measures[RUGGEDNESS] >= 0.5)
        action, successes = softmax_choice(table[state], rng), 0
        note_choice(meter, action)
        generation(pop, meter, rng, search, CURRENT_TO_BEST_1 if action // 2 else CURRENT_TO_RAND_1, action % 2 == 1)
        for winner in pop.winners[: pop.state.accepted]:
            successes += pop.trials[winner].gain > 0.0
        measures[-1] = state
        logged = record_decision(log, logged, measures[-1:], action, successes / pop.state.n)
        reduce_linearly(pop, meter, search.recipe.final_size)
