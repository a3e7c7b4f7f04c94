"""REINFORCE (RL-DE, Eqs. 28–30), for training and for fine-tuning during a run."""

import numpy as np
import torch

from rlde.control.gradients import Trainable, learning
from rlde.control.tuner import ACTIONS, SIZES, STATES, Trajectory
from rlde.numerics.arrays import Floats
from rlde.numerics.compiler import kernel


@kernel
def _discount(rewards: Floats, gamma: float) -> None:
    for row in rewards:
        for t in range(len(row) - 2, -1, -1):
            row[t] += gamma * row[t + 1]


def advantages(rewards: Floats, gamma: float) -> Floats:
    """Standardised discounted returns, a row a trajectory.

    With several trajectories the baseline is their mean return at each step; with one, its mean over steps.
    """
    returns = rewards.copy()
    _discount(returns, gamma)
    returns -= returns.mean(axis=0 if len(returns) > 1 else 1, keepdims=True)
    return returns / (np.sqrt(np.vdot(returns, returns) / returns.size) + 1e-12)


class Reinforce:
    """Improves `policy` in place."""

    def __init__(self, policy: Floats, rate: float, gamma: float) -> None:
        self.network, self.gamma = Trainable(policy, SIZES, rate), gamma

    def update(self, *trajectories: Trajectory) -> None:
        states, actions, rewards = (np.array(parts) for parts in zip(*trajectories, strict=True))
        advantage = torch.from_numpy(advantages(rewards, self.gamma).reshape(-1) / rewards.size)
        with learning():
            mean, log_sigma = (
                self.network(torch.from_numpy(states.reshape(-1, STATES))).sigmoid(),
                self.network.extra,
            )
            deviation = (torch.from_numpy(actions.reshape(-1, ACTIONS)) - mean) / log_sigma.exp()
            surprise = torch.add(log_sigma, deviation * deviation, alpha=0.5)  # −log π, but for a constant
            self.network.descend((advantage @ surprise).sum(), max_norm=1.0)
