"""Random walks in a box (RLDEFLA, Eqs. 9 and 10), evaluated through the meter.

A walk's points are not kept. The stream is a counter, so the same walk is simply taken again once its
best point, to which distances are measured, is known.
"""

import math
from typing import NamedTuple

import numpy as np

from rlde.engine.meter import LOWER, UPPER, WALKS, Meter, evaluate
from rlde.engine.population import Population, copy_row, squared_distance
from rlde.engine.ranking import MEMBER
from rlde.landscape.measures import take_measures
from rlde.numerics.arrays import WIDTH, Floats, Records, padded
from rlde.numerics.compiler import kernel, private
from rlde.numerics.elementary import maximum, minimum
from rlde.numerics.lanes import fabs, floor, load, store
from rlde.numerics.random import Stream, uniform, uniform_lanes

# The rows of `Walker.rows`. START and POSITION count from the box's low corner, in widths of the box.
LOW, HIGH, STEP, START, POSITION, ANCHOR, BATCH = range(7)
FEWEST_STEPS, MOST_STEPS = 3, 10**7
_BATCH_SIZE = 256


class Walker(NamedTuple):
    rows: Floats
    values: Floats
    distances: Floats
    order: Records
    measures: Floats  # of the last walk, then one place more for a controller's own use


def new_walker(meter: Meter, most_steps: int, step: float | Floats, batch: int = _BATCH_SIZE) -> Walker:
    """In the whole box. Each coordinate advances by up to `step`, as a share of the box's width."""
    rows = padded(BATCH + batch, meter.tally.dimension)
    rows[LOW], rows[HIGH], rows[STEP, : meter.tally.dimension] = meter.points[LOWER], meter.points[UPPER], step
    return Walker(rows, np.zeros(most_steps), np.zeros(most_steps), np.zeros(3 * most_steps, MEMBER), np.zeros(5))


@kernel
def enclose(walker: Walker, pop: Population) -> None:
    """Shrink the box to the smallest that holds the population (Eqs. 16 and 17)."""
    stride = pop.x.shape[1]
    for j in range(0, stride, WIDTH):
        low = high = load(pop.x, pop.members[0].row * stride + j)
        for member in pop.members[1 : pop.state.n]:
            x = load(pop.x, member.row * stride + j)
            low, high = minimum(low, x), maximum(high, x)
        store(walker.rows, LOW * stride + j, low)
        store(walker.rows, HIGH * stride + j, high)


@kernel
def start_anywhere(walker: Walker, rng: Stream) -> None:
    for j in range(walker.rows.shape[1]):
        walker.rows[START, j] = 2 * uniform(rng)  # beyond 1, a reflecting walk is on its way back


@kernel
def start_at(walker: Walker, point: Floats) -> None:
    """From a point, or from the nearest one in the box."""
    rows = walker.rows
    for j in range(len(point)):
        width = rows[HIGH, j] - rows[LOW, j]
        rows[START, j] = min(max((point[j] - rows[LOW, j]) / width, 0.0), 1 - 2.0**-53) if width else 0.0


@kernel
def advance(walker: Walker, rng: Stream, count: int, reflecting: bool) -> None:
    """Write the next points into the rows from BATCH on. At a bound they wrap round, or turn back."""
    rows, stride = walker.rows, walker.rows.shape[1]
    for j in range(0, stride, WIDTH):
        low, high = load(rows, LOW * stride + j), load(rows, HIGH * stride + j)
        step, position = load(rows, STEP * stride + j), load(rows, POSITION * stride + j)
        for i in range(count):
            lap = position - 2.0 * floor(0.5 * position)
            share = 1.0 - fabs(1.0 - lap) if reflecting else position - floor(position)
            store(rows, (BATCH + i) * stride + j, minimum(low + share * (high - low), high))
            position += step * uniform_lanes(rng)
        store(rows, POSITION * stride + j, position - 2.0 * floor(0.5 * position))


@private
def _rewind(walker: Walker, rng: Stream, counter: np.uint64) -> None:
    copy_row(walker.rows, START, walker.rows, POSITION)
    rng.counter = counter


@kernel
def survey(walker: Walker, meter: Meter, rng: Stream, steps: int, reflecting: bool, anchored: bool) -> float:
    """Walk, set `walker.measures`, and return the walk's least value.

    Distances are to the walk's best point or, if `anchored`, to the row ANCHOR. If the run ends on the
    way, the measures stay as they were.
    """
    rows, size, counter, least = walker.rows, len(walker.rows) - BATCH, rng.counter, math.inf
    _rewind(walker, rng, counter)
    if not anchored:
        copy_row(rows, LOW, rows, ANCHOR)  # in case no value is finite
    for first in range(0, steps, size):
        values = walker.values[first : min(first + size, steps)]
        advance(walker, rng, len(values), reflecting)
        if evaluate(meter, rows[BATCH:], values, WALKS) < len(values):
            return least
        for i, value in enumerate(values):
            if value < least:
                least = value
                if not anchored:
                    copy_row(rows, BATCH + i, rows, ANCHOR)
    again = steps > size  # else the points are still there
    if again:
        _rewind(walker, rng, counter)
    for first in range(0, steps, size):
        distances = walker.distances[first : min(first + size, steps)]
        if again:
            advance(walker, rng, len(distances), reflecting)
        for i in range(len(distances)):
            distances[i] = math.sqrt(squared_distance(rows, BATCH + i, ANCHOR))
    take_measures(walker.values[:steps], walker.distances[:steps], walker.order, walker.measures)
    return least
