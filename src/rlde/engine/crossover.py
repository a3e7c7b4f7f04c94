"""From chosen donors to evaluated trials: mutation's arithmetic, binomial crossover and bound repair."""

import math

from rlde.engine.meter import LOWER, TRIALS, UPPER, Meter, evaluate
from rlde.engine.population import MIDPOINT, REDRAW, REFLECT, Population, anywhere
from rlde.numerics.arrays import WIDTH
from rlde.numerics.compiler import inline, kernel, private
from rlde.numerics.elementary import maximum, minimum
from rlde.numerics.lanes import Lanes, count, iota, load, store, where
from rlde.numerics.random import Stream, below, coarse_lanes


@private
def _repair(rule: int, u: Lanes, parent: Lanes, lower: Lanes, upper: Lanes, rng: Stream) -> Lanes:
    """Done for every coordinate: a test of which need it would cost as much, and mispredict."""
    bound = minimum(maximum(u, lower), upper)
    if rule == MIDPOINT:
        mended = 0.5 * (bound + parent)
    elif rule == REFLECT:
        mended = minimum(maximum(bound + (bound - u), lower), upper)
    elif rule == REDRAW and count(u == bound) < WIDTH:
        mended = anywhere(rng, lower, upper)
    else:
        mended = bound
    return where(u == bound, u, mended)


@inline
def breed(pop: Population, meter: Meter, rng: Stream, first: int, end: int) -> None:
    """Write the points of these trials into `pop.u`."""
    x, stride, dimension = pop.x, pop.x.shape[1], meter.tally.dimension
    rule = pop.state.repair
    for i in range(first, end):
        trial = pop.trials[i]
        CR, w1, w2, w3 = trial.CR, trial.w1, trial.w2, trial.w3
        own, origin = trial.parent * stride, trial.origin * stride
        a1, b1, a2, b2 = trial.a1 * stride, trial.b1 * stride, trial.a2 * stride, trial.b2 * stride
        forced, crossed, index = below(rng, dimension), 0, iota()
        for j in range(0, stride, WIDTH):
            v = load(x, origin + j) + w1 * (load(x, a1 + j) - load(x, b1 + j))
            v += w2 * (load(x, a2 + j) - load(x, b2 + j))
            if w3 != 0.0:
                v += w3 * (load(x, trial.a3 * stride + j) - load(x, trial.b3 * stride + j))
            draw = where(index == forced, -1.0, coarse_lanes(rng))
            parent = load(x, own + j)
            lower, upper = load(meter.points, LOWER * stride + j), load(meter.points, UPPER * stride + j)
            store(pop.u, i * stride + j, _repair(rule, where(draw < CR, v, parent), parent, lower, upper, rng))
            if pop.state.count_crossed:
                crossed += count(draw < where(index < dimension, CR, 0.0))
            index += WIDTH
        trial.crossed = crossed


@kernel
def compete_some(pop: Population, meter: Meter, rng: Stream, first: int, end: int, ties_win: bool) -> None:
    """Breed and evaluate these trials, as far as the budget goes, and add to the generation's winners."""
    breed(pop, meter, rng, first, end)
    accepted = pop.state.accepted if first else 0
    for i in range(first, first + evaluate(meter, pop.u[first:], pop.f[first:end], TRIALS)):
        trial, f = pop.trials[i], pop.f[i]
        gain = trial.parent_f - f
        trial.gain = gain if (gain > 0.0) & (gain < math.inf) else 0.0  # infinities teach the memories nothing
        pop.winners[accepted] = i
        accepted += (f < trial.parent_f) | (ties_win & (f == trial.parent_f))
    pop.state.accepted = accepted


@private
def compete(pop: Population, meter: Meter, rng: Stream) -> None:
    """A whole generation. A trial wins if it is no worse than its parent."""
    compete_some(pop, meter, rng, 0, pop.state.n, True)
