"""What the trainings of the landscape-based algorithms share: runs on CEC2013 at 10D, and deep Q-learning."""

from abc import abstractmethod
from concurrent.futures import Executor
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from rlde.algorithms.base import Count, Share
from rlde.control.network import initial_weights
from rlde.control.values import DECISION, QNetwork, choose, q_network, sizes_of
from rlde.engine.meter import Meter, new_meter
from rlde.numerics.arrays import Records
from rlde.numerics.random import Stream, stream
from rlde.problems.problem import Problem
from rlde.training.base import Training, log_error
from rlde.training.progress import Arrays, Points


class LandscapeTraining(Training):
    """An epoch is one run on each function. Its policy serves every dimension."""

    dimensions: ClassVar[tuple[int, ...]] = (10,)

    suite: str = "cec2013"
    epochs: Count = 30
    evals_per_dimension: Annotated[int, Field(ge=200, le=10**5)] = 10_000

    def begin(self, problem: Problem, *keys: int) -> tuple[Meter, Stream]:
        meter = new_meter(problem, self.evals_per_dimension * problem.dimension, stop_when_solved=True)
        return meter, stream("training", self.seed, problem.name, *keys)


class DQNTraining(LandscapeTraining):
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 1e-4
    gamma: Share = 0.8
    epsilon: Share = 0.05
    batch: Count = 64
    replay: Count = 10_000
    sync: Count = 100  # transitions between copies to the target network

    @property
    def inputs(self) -> int:
        return 4

    @abstractmethod
    def play(self, meter: Meter, rng: Stream, network: QNetwork) -> Records:
        """The decisions of one run."""

    def initial_state(self, problems: list[Problem]) -> Arrays:
        return {"weights": initial_weights(sizes_of(self.inputs), self.seed), "inputs": np.array(self.inputs)}

    def train_epoch(self, state: Arrays, epoch: int, problems: list[Problem], threads: Executor) -> Points:
        from rlde.control.dqn import DQN  # torch is slow to import

        options = self.model_dump(include={"gamma", "batch", "replay", "sync", "seed"})
        learner = DQN(state["weights"], sizes_of(self.inputs), state, rate=self.learning_rate, **options)

        def run(problem: Problem) -> tuple[Records, float]:
            meter, rng = self.begin(problem, epoch)
            return self.play(meter, rng, q_network(state, self.epsilon)), log_error(meter)

        runs, errors = zip(*threads.map(run, problems), strict=True)
        losses = [loss for decisions in runs for loss in learner.learn(decisions)]
        seen = np.concatenate(runs, dtype=DECISION)
        state["observations"] = seen["state"]
        return {"reward": seen["reward"].mean(), "loss": np.mean(losses or [0]), "log10_error": np.mean(errors)}

    def policy(self, state: Arrays) -> Arrays:
        greedy, rng = q_network(state), stream()
        advice = [choose(greedy, observation.copy(), rng) for observation in state["observations"]]  # the last epoch's
        shares = np.bincount(advice, minlength=greedy.sizes[-1]) / len(advice)
        return {"weights": state["weights"], "inputs": state["inputs"], "advice": shares}
