"""DEDQN's training: whole runs of the algorithm, with ε-greedy choices."""

import numpy as np

from rlde.algorithms.base import Count, Share
from rlde.algorithms.dedqn import DEDQN
from rlde.control.values import DECISION, QNetwork
from rlde.engine.meter import Meter
from rlde.numerics.arrays import Records
from rlde.numerics.random import Stream
from rlde.training.landscapes import DQNTraining


class DEDQNTraining(DQNTraining):
    algorithm, title = "dedqn", "DEDQN training"

    epochs: Count = 10  # each has 25 times as many decisions as one of RLDEFLA's
    epsilon: Share = 0.1

    def play(self, meter: Meter, rng: Stream, network: QNetwork) -> Records:
        algorithm = DEDQN()
        return algorithm.play(meter, rng, network, np.zeros(meter.tally.budget // algorithm.walk_steps, DECISION))
