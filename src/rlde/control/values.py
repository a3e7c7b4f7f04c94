"""Action values, as the compiled loops use them: a Q-network, or a table."""

import math
from typing import NamedTuple

import numpy as np

from rlde.control.network import Sizes, forward
from rlde.numerics.arrays import Floats, Records, structure
from rlde.numerics.compiler import kernel
from rlde.numerics.random import Stream, below, uniform

ACTIONS = 3

# One decision of a training run. The next one holds the state that followed.
DECISION = structure(state=("f8", 5), action="i8", reward="f8")


def sizes_of(inputs: int) -> Sizes:
    return inputs, 10, 10, ACTIONS


class QNetwork(NamedTuple):
    weights: Floats
    sizes: Sizes
    units: Floats
    epsilon: float


def q_network(arrays: dict[str, np.ndarray], epsilon: float = 0.0) -> QNetwork:
    sizes = sizes_of(int(arrays["inputs"]))
    return QNetwork(arrays["weights"], sizes, np.zeros(sum(sizes)), float(epsilon))


@kernel
def choose(network: QNetwork, state: Floats, rng: Stream) -> int:
    """The action of the largest value or, with probability ε, a random one (RLDEFLA, Eq. 12)."""
    if uniform(rng) < network.epsilon:
        return below(rng, ACTIONS)
    for k in range(network.sizes[0]):
        network.units[k] = state[k]
    forward(network.weights, network.sizes, network.units)
    values, best = network.units[-ACTIONS:], 0
    for action in range(1, ACTIONS):
        best = action if values[action] > values[best] else best
    return best


@kernel
def softmax_choice(values: Floats, rng: Stream) -> int:
    """An action, with the weight exp(value)."""
    total = 0.0
    for value in values:
        total += math.exp(value - values[0])
    mark = total * uniform(rng)
    for action in range(len(values) - 1):
        mark -= math.exp(values[action] - values[0])
        if mark < 0.0:
            return action
    return len(values) - 1


@kernel
def record_decision(log: Records, t: int, state: Floats, action: int, reward: float) -> int:
    """Keep decision t, if the log has room; outside training it has none. Returns how many it holds."""
    if t == len(log):
        return t
    for k, value in enumerate(state):
        log[t].state[k] = value
    log[t].action, log[t].reward = action, reward
    return t + 1


def learn_table(table: Floats, decisions: Records, rate: float, gamma: float) -> None:
    """Q-learning (Eq. 20) over one run, whose states are rows of the table."""
    states = decisions["state"][:, 0].astype(int)
    for t, (action, reward) in enumerate(zip(decisions["action"], decisions["reward"], strict=True)):
        future = table[states[t + 1]].max() if t + 1 < len(states) else 0.0
        table[states[t], action] += rate * (reward + gamma * future - table[states[t], action])
