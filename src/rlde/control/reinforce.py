"""REINFORCE (RL-DE, Eqs. 28–30), for training and for fine-tuning during a run."""

import numpy as np
import torch

from rlde.control import released
from rlde.control.gradients import Residual, Trainable, learning
from rlde.control.tuner import ACTIONS, SIZES, STATES, Trajectory
from rlde.numerics.arrays import Floats
from rlde.numerics.compiler import kernel


@kernel
def _discount(rewards: Floats, gamma: float) -> None:
    for row in rewards:
        for t in range(len(row) - 2, -1, -1):
            row[t] += gamma * row[t + 1]


def advantages(rewards: Floats, gamma: float, floor: float = 1e-12) -> Floats:
    """Standardised discounted returns, a row a trajectory.

    With several trajectories the baseline is their mean return at each step; with one, its mean over steps.
    """
    returns = rewards.copy()
    _discount(returns, gamma)
    returns -= returns.mean(axis=0 if len(returns) > 1 else 1, keepdims=True)
    return returns / (np.sqrt(np.vdot(returns, returns) / returns.size) + floor)


class Reinforce:
    """Improves `policy` in place."""

    floor = 1e-12  # returns that differ by less teach nothing

    def __init__(self, policy: Floats, rate: float, gamma: float) -> None:
        self.network, self.gamma = Trainable(policy, SIZES, rate), gamma

    def surprise(self, states: torch.Tensor, actions: torch.Tensor) -> torch.Tensor:
        """−log π, but for a constant."""
        mean, log_sigma = self.network(states).sigmoid(), self.network.extra
        deviation = (actions - mean) / log_sigma.exp()
        return torch.add(log_sigma, deviation * deviation, alpha=0.5)

    def update(self, *trajectories: Trajectory) -> None:
        states, actions, rewards = (np.array(parts) for parts in zip(*trajectories, strict=True))
        advantage = torch.from_numpy(advantages(rewards, self.gamma, self.floor).reshape(-1) / rewards.size)
        with learning():
            surprise = self.surprise(
                torch.from_numpy(states.reshape(-1, STATES)), torch.from_numpy(actions.reshape(-1, ACTIONS))
            )
            self.network.descend((advantage @ surprise).sum(), max_norm=1.0)


class ReleasedReinforce(Reinforce):
    """As in the authors' program: σ stays as it is, and the likelihood is that of the clipped action."""

    floor = 1e-8

    def __init__(self, policy: Floats, rate: float, gamma: float) -> None:
        self.network, self.gamma = Residual(policy, released.SIZES, rate), gamma

    def surprise(self, states: torch.Tensor, actions: torch.Tensor) -> torch.Tensor:
        mean = (self.network(states) / released.TEMPERATURE).sigmoid()
        return 0.5 * ((actions.clip(0, 1) - mean) / self.network.extra.detach().exp()).square()
