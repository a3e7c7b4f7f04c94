"""From keys to a schedule: operations are placed one at a time, each as early as it can be."""

import math

import numpy as np

from rlde.engine.ranking import MEMBER, rerank
from rlde.jobshop.shop import JOB, MACHINE, OPERATION, OPTION, SLOT, Shop
from rlde.numerics.arrays import Floats, Record, structure
from rlde.numerics.compiler import kernel, private
from rlde.numerics.pointers import view

# How an operation's machine is chosen.
GREATEST_WEIGHT, LEAST_WEIGHT, REPAIRED_WEIGHT, EARLIEST_FINISH, BY_KEY = range(5)

# The first `priorities` keys order the jobs or the operations. The rest, if any, choose machines.
RULE = structure(
    whole_jobs="?",
    choice="i8",
    fills_gaps="?",
    priorities="i8",
    weight="f8",
    addresses=("i8", len(Shop._fields)),
    lengths=("i8", len(Shop._fields)),
)


@private
def _earliest(shop: Shop, option: Record, ready: int, fills_gaps: bool) -> tuple[int, int]:
    """When the option can start, and the slot that it would take."""
    machine = shop.machines[option.machine]
    start, slot, limit = 0, 0, 2**62
    for k in range(machine.first + machine.queued, machine.first - 1, -1):
        free = max(shop.slots[k - 1].end, ready) if k > machine.first else ready
        if free + option.time <= limit:
            start, slot = free, k
        if free == ready or not fills_gaps:
            break
        limit = shop.slots[k - 1].start
    return start, slot


@private
def _choose(shop: Shop, rule: Record, keys: Floats, o: int, ready: int) -> int:
    first, end = shop.operations[o].first, shop.operations[o].end
    key = 0.0 if rule.choice == EARLIEST_FINISH else keys[rule.priorities + o]
    if rule.choice == BY_KEY:
        return min(first + int(key * (end - first)), end - 1)
    chosen, greatest = first, -math.inf
    for k in range(first, end):
        option = shop.options[k]
        lightness = 1 / (1 + shop.machines[option.machine].load)
        if rule.choice == EARLIEST_FINISH:
            merit = -float(_earliest(shop, option, ready, rule.fills_gaps)[0] + option.time)
        elif rule.choice == REPAIRED_WEIGHT:
            merit = key / max(option.time, 1e-9) + lightness
        else:  # Eq. 32
            merit = key + lightness if rule.choice == GREATEST_WEIGHT else -(key + lightness)
        if merit > greatest:
            chosen, greatest = k, merit
    return chosen


@private
def _place_next(shop: Shop, rule: Record, keys: Floats, job: Record, key: int) -> None:
    operation = shop.operations[job.waiting]
    operation.option, operation.key = _choose(shop, rule, keys, job.waiting, job.ready), key
    option = shop.options[operation.option]
    machine = shop.machines[option.machine]
    operation.start, slot = _earliest(shop, option, job.ready, rule.fills_gaps)
    job.waiting, job.ready = job.waiting + 1, operation.start + option.time
    for k in range(machine.first + machine.queued, slot, -1):
        shop.slots[k] = shop.slots[k - 1]
    shop.slots[slot].start, shop.slots[slot].end = operation.start, job.ready
    machine.queued, machine.load = machine.queued + 1, machine.load + option.time


@kernel
def place(shop: Shop, rule: Record, keys: Floats) -> float:
    """Write the schedule into `shop.operations`, and give its fitness."""
    for job in shop.jobs:
        job.waiting, job.ready = job.first, 0
    for machine in shop.machines:
        machine.queued, machine.load = 0, 0
    n = rule.priorities
    for k in range(n):
        entry = shop.ranking[n - 1 - k]  # backwards, so that equal keys keep their order
        entry.f, entry.row, entry.changed = keys[k], k, 1
    rerank(shop.ranking[:n], shop.ranking[n:])
    makespan, load = 0, 0
    for entry in shop.ranking[:n]:
        job = shop.jobs[entry.row if rule.whole_jobs else shop.operations[entry.row].job]
        for _ in range(job.end - job.first if rule.whole_jobs else 1):
            _place_next(shop, rule, keys, job, entry.row)
        makespan = max(makespan, job.ready)
    for machine in shop.machines:
        load = max(load, machine.load)
    return rule.weight * makespan + (1 - rule.weight) * load


def objective(data: int, first: int, count: int, stride: int, out: int) -> int:
    rule = view(data, 1, RULE)[0]
    at, length = rule.addresses, rule.lengths
    shop = Shop(
        view(at[0], length[0], JOB),
        view(at[1], length[1], OPERATION),
        view(at[2], length[2], MACHINE),
        view(at[3], length[3], OPTION),
        view(at[4], length[4], SLOT),
        view(at[5], length[5], MEMBER),
    )
    values = view(out, count, np.float64)
    for i in range(count):
        values[i] = place(shop, rule, view(first + 8 * i * stride, stride, np.float64))
    return 0
