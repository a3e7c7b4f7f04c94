"""Deep Q-learning (Mnih et al., 2015), with a replay buffer and a target network."""

import json

import numpy as np
import torch

from rlde.control.gradients import State, Trainable, learning
from rlde.control.network import Sizes
from rlde.numerics.arrays import Floats, Records


class DQN:
    """Improves `weights` in place. A later learner with the same `state` goes on where this one stopped."""

    def __init__(
        self,
        weights: Floats,
        sizes: Sizes,
        state: State,
        *,
        rate: float,
        gamma: float,
        batch: int,
        replay: int,
        sync: int,
        seed: int,
    ) -> None:
        self.network = Trainable(weights, sizes, rate, state)
        self.target = Trainable(state.setdefault("target", weights.copy()), sizes, rate)
        self.inputs, self.gamma, self.batch, self.sync, self.state = sizes[0], gamma, batch, sync, state
        self.replay = np.zeros((replay, 2 * self.inputs + 3))  # state, next state, action, reward, discount
        self.generator, self.seen = np.random.default_rng(seed), 0
        if "seen" in state:
            self.seen = int(state["seen"])
            self.replay[: self.seen] = state["replay"]
            self.generator.bit_generator.state = json.loads(str(state["generator"]))

    def learn(self, decisions: Records) -> list[float]:
        """Store each transition of one run, and take a step on a random batch after it. Returns the losses."""
        states, losses = decisions["state"][:, : self.inputs], []
        discounts = self.gamma * (np.arange(1, len(states) + 1) < len(states))  # nothing follows the last
        columns = states, np.roll(states, -1, axis=0), decisions["action"], decisions["reward"], discounts
        with learning():
            for transition in np.column_stack(columns):
                self.replay[self.seen % len(self.replay)] = transition
                self.seen += 1
                if self.seen >= self.batch:
                    losses.append(self._step())
                if self.seen % self.sync == 0:
                    self.target.flat.copy_(self.network.flat)
        generator = np.array(json.dumps(self.generator.bit_generator.state))  # its integers have 128 bits
        self.state.update(seen=np.array(self.seen), replay=self.replay[: self.seen], generator=generator)
        return losses

    def _step(self) -> float:
        rows = self.generator.integers(min(self.seen, len(self.replay)), size=self.batch)
        state, following, action, reward, discount = torch.from_numpy(self.replay[rows]).split(
            [self.inputs, self.inputs, 1, 1, 1], dim=1
        )
        with torch.no_grad():
            target = reward + discount * self.target(following).amax(dim=1, keepdim=True)
        loss = torch.nn.functional.mse_loss(self.network(state).gather(1, action.long()), target)
        self.network.descend(loss, np.ones(()))
        return float(loss.detach())
