"""RLDEFLA's offline phase (Algorithm 1): walk, choose, evolve for an interval, and shrink the analysis box."""

from typing import Literal

import numpy as np

from rlde.algorithms.rldefla import RLDEFLA, step_share
from rlde.algorithms.strategies import Steps, evolve
from rlde.control.values import DECISION, QNetwork, choose
from rlde.engine.meter import Meter, progress, remaining
from rlde.landscape.walks import enclose, new_walker, start_anywhere, survey
from rlde.numerics.arrays import Records
from rlde.numerics.random import Stream
from rlde.training.landscapes import DQNTraining


class RLDEFLATraining(DQNTraining):
    algorithm, title = "rldefla", "RLDEFLA training"

    walk_steps: Steps = 1000
    step_rule: Literal["tenth", "tenth_absolute"] = "tenth"
    see_progress: bool = False  # whether τ is a fifth input

    @property
    def inputs(self) -> int:
        return 4 + self.see_progress

    def play(self, meter: Meter, rng: Stream, network: QNetwork) -> Records:
        algorithm, decisions = RLDEFLA(charge_walks=False), []
        pop, search = algorithm.begin(meter, rng)
        walker = new_walker(meter, self.walk_steps, step_share(self.step_rule, meter))
        while remaining(meter):
            start_anywhere(walker, rng)
            survey(walker, meter, rng, self.walk_steps, False, False)
            walker.measures[-1], search.streaks[:] = progress(meter), 0
            strategy = choose(network, walker.measures, rng)
            reward = evolve(pop, meter, rng, search, strategy, algorithm.interval)
            decisions.append((walker.measures.copy(), strategy, reward))
            enclose(walker, pop)
        return np.array(decisions, DECISION)
