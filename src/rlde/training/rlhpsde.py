"""RLHPSDE's training: tabular Q-learning over whole runs of the algorithm."""

from concurrent.futures import Executor

import numpy as np

from rlde.algorithms.base import Share
from rlde.algorithms.rlhpsde import RLHPSDE, STATES
from rlde.control.values import DECISION, learn_table
from rlde.numerics.arrays import Records
from rlde.problems.problem import Problem
from rlde.training.base import log_error
from rlde.training.landscapes import LandscapeTraining
from rlde.training.progress import Arrays, Points


class RLHPSDETraining(LandscapeTraining):
    algorithm, title = "rlhpsde", "RLHPSDE training"

    learning_rate: Share = 0.8
    gamma: Share = 0.5

    def initial_state(self, problems: list[Problem]) -> Arrays:
        return {"table": np.zeros((STATES, len(RLHPSDE().decides)))}

    def train_epoch(self, state: Arrays, epoch: int, problems: list[Problem], threads: Executor) -> Points:
        algorithm, table = RLHPSDE(), state["table"]

        def run(problem: Problem) -> tuple[Records, float]:
            meter, rng = self.begin(problem, epoch)
            room = np.zeros(meter.tally.budget // algorithm.walk_steps, DECISION)
            return algorithm.play(meter, rng, table, room), log_error(meter)

        runs, errors = zip(*threads.map(run, problems), strict=True)
        for decisions in runs:
            learn_table(table, decisions, self.learning_rate, self.gamma)
        return {"reward": np.concatenate(runs)["reward"].mean(), "log10_error": np.mean(errors)}

    def policy(self, state: Arrays) -> Arrays:
        return state
