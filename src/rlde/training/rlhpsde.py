"""RLHPSDE's training: tabular Q-learning over whole runs of the algorithm."""

from concurrent.futures import Executor
from functools import partial

import numpy as np

from rlde.algorithms.base import Share
from rlde.algorithms.rlhpsde import RLHPSDE, STATES
from rlde.control.values import DECISION, learn_table
from rlde.numerics.arrays import Records
from rlde.problems.problem import Problem
from rlde.training.base import Log, log_error
from rlde.training.landscapes import LandscapeTraining


class RLHPSDETraining(LandscapeTraining):
    algorithm, title = "rlhpsde", "RLHPSDE training"

    learning_rate: Share = 0.8
    gamma: Share = 0.5

    def fit(self, problems: list[Problem], threads: Executor, log: Log) -> dict[str, np.ndarray]:
        algorithm = RLHPSDE()
        table = np.zeros((STATES, len(algorithm.decides)))

        def run(epoch: int, problem: Problem) -> tuple[Records, float]:
            meter, rng = self.begin(problem, epoch)
            room = np.zeros(meter.tally.budget // algorithm.walk_steps, DECISION)
            return algorithm.play(meter, rng, table, room), log_error(meter)

        for epoch in range(self.epochs):
            runs, errors = zip(*threads.map(partial(run, epoch), problems), strict=True)
            for decisions in runs:
                learn_table(table, decisions, self.learning_rate, self.gamma)
            log({"reward": np.concatenate(runs)["reward"].mean(), "log10_error": np.mean(errors)})
        return {"table": table}
