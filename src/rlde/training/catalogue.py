"""The training of each learned algorithm, by the algorithm's name."""

from rlde.training.base import Training
from rlde.training.rlde import TunerTraining

TRAININGS: dict[str, type[Training]] = {training.algorithm: training for training in (TunerTraining,)}
