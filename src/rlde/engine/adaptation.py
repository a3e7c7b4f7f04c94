"""Success-based adaptation of F and CR (Zhang and Sanderson, 2009; Tanabe and Fukunaga, 2013)."""

from typing import NamedTuple

import numpy as np

from rlde.engine.population import Population
from rlde.numerics.arrays import Record, Records, structure
from rlde.numerics.compiler import inline, kernel, private
from rlde.numerics.random import Stream, below, cauchy, normal

TERMINAL = -1.0  # a slot whose CR is negative yields CR = 0
ANY_STRATEGY = -1

_SLOT = structure(F="f8", CR="f8")


def new_memory(shape: int | tuple[int, int], F: float = 0.5, CR: float = 0.5) -> Records:
    return np.full(shape, np.array((F, CR), _SLOT))


@private
def _sample_CR(trial: Record, slot: Record, rng: Stream) -> None:
    trial.CR = 0.0 if slot.CR < 0.0 else min(max(normal(rng, slot.CR, 0.1), 0.0), 1.0)


@inline
def sample(trial: Record, slot: Record, rng: Stream) -> None:
    """CR from a normal law, clipped to [0, 1]; F from a Cauchy law, redrawn while ≤ 0 and cut to 1."""
    _sample_CR(trial, slot, rng)
    F = 0.0
    while F <= 0.0:
        F = cauchy(rng, slot.F, 0.1)
    trial.F = min(F, 1.0)


@inline
def sample_levy(trial: Record, slot: Record, rng: Stream) -> None:
    """As `sample`, with F from a Lévy law of scale 0.1."""
    _sample_CR(trial, slot, rng)
    trial.F = min(slot.F + 0.1 / normal(rng, 0.0, 1.0) ** 2, 1.0)


@private
def recall(trial: Record, memory: Records, rng: Stream) -> None:
    """Sample around a random slot."""
    sample(trial, memory[below(rng, len(memory))], rng)


class Successes(NamedTuple):
    """Means over the trials that strictly improved on their parents."""

    number: int
    lehmer_F: float
    lehmer_CR: float  # TERMINAL if every successful CR was 0
    mean_CR: float


@kernel
def successes(pop: Population, weighted: bool, strategy: int) -> Successes:
    """The last generation's, of one strategy or of any. The weights are the gains, or equal."""
    winners, largest = pop.winners[: pop.state.accepted], 0.0
    for winner in winners:
        largest = max(largest, pop.trials[winner].gain)
    number, total, F, FF, CR, CRCR = 0, 0.0, 0.0, 0.0, 0.0, 0.0
    for winner in winners:
        trial = pop.trials[winner]
        if trial.gain > 0.0 and strategy in (ANY_STRATEGY, np.int64(trial.strategy)):
            w = trial.gain / largest if weighted else 1.0  # scaled, so that huge gains cannot overflow
            number, total = number + 1, total + w
            F, FF = F + w * trial.F, FF + w * trial.F * trial.F
            CR, CRCR = CR + w * trial.CR, CRCR + w * trial.CR * trial.CR
    return Successes(number, FF / F, CRCR / CR if CR > 0.0 else TERMINAL, CR / total)


@inline
def learn(slot: Record, F: float, CR: float, rate: float) -> None:
    """Move a slot towards (F, CR); all the way at rate 1."""
    slot.F, slot.CR = (1 - rate) * slot.F + rate * F, (1 - rate) * slot.CR + rate * CR


@private
def remember(memory: Records, k: int, pop: Population, lehmer: bool, rate: float) -> int:
    """After a generation with a success, rewrite slot k. Returns the slot whose turn is next."""
    found = successes(pop, True, ANY_STRATEGY)
    if found.number == 0:
        return k
    learn(memory[k], found.lehmer_F, found.lehmer_CR if lehmer else found.mean_CR, rate)
    return (k + 1) % len(memory)


@private
def follow(slot: Record, pop: Population, strategy: int, c: float) -> None:
    """JADE's rule: move one pair by the share c towards the unweighted means."""
    found = successes(pop, False, strategy)
    if found.number:
        learn(slot, found.lehmer_F, found.mean_CR, c)
