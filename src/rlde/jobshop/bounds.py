"""Makespans that no schedule can beat."""

import numpy as np

from rlde.jobshop.instance import Instance
from rlde.jobshop.shop import Shop, new_shop
from rlde.numerics.arrays import Floats, Ints

_ROUNDS = 400
_EFFORT = 10**7  # rounds × options, which keeps the largest instances to a tenth of a second


def lower_bound(instance: Instance) -> int:
    return bound_and_prices(new_shop(instance))[0]


def bound_and_prices(shop: Shop) -> tuple[int, Floats]:
    """The best of three bounds, and how scarce each machine's time is, with a mean of 1."""
    operations, options = shop.operations, shop.options
    fastest = options[operations["first"]]
    times, jobs = fastest["time"], shop.jobs[operations["job"]]
    total = np.concatenate([[0], times.cumsum()])
    heads, tails = total[:-1] - total[jobs["first"]], total[jobs["end"]] - total[1:]  # the job's work before and after
    shared, prices = _shared_work(shop, heads, tails)
    bounds = [(heads + times + tails).max(), shared]
    fixed = operations["end"] - operations["first"] == 1
    for machine in np.unique(fastest["machine"][fixed]):
        own = fixed & (fastest["machine"] == machine)
        bounds += [_one_machine(heads[own], times[own], tails[own]), _one_machine(tails[own], times[own], heads[own])]
    return int(max(bounds)), prices


def _one_machine(heads: Ints, times: Ints, tails: Ints) -> int:
    """The operations that cannot start before some moment run after it, and one of their tails follows."""
    late = np.argsort(-heads)
    return (heads[late] + times[late].cumsum() + np.minimum.accumulate(tails[late])).max()


def _shared_work(shop: Shop, heads: Ints, tails: Ints) -> tuple[int, Floats]:
    """At any prices that sum to 1, the makespan covers each operation's least cost and the idle time's.

    The prices of overloaded machines are raised step by step, towards those of the linear relaxation.
    """
    first, machine, time = shop.operations["first"], shop.options["machine"].copy(), shop.options["time"].copy()
    counts, size = shop.operations["end"] - first, len(shop.machines)
    margins = np.full((2, size), np.inf)
    for margin, lengths in zip(margins, (heads, tails), strict=True):
        np.minimum.at(margin, machine, lengths.repeat(counts).astype(float))
    idle, prices = margins.sum(axis=0), np.full(size, 1 / size)
    best, best_prices = 0.0, prices
    for step in range(min(_ROUNDS, _EFFORT // len(time))):
        costs = prices[machine] * time
        least = np.minimum.reduceat(costs, first)
        if (bound := least.sum() + prices @ idle) > best:
            best, best_prices = bound, prices
        cheapest = costs == least.repeat(counts)
        shares = cheapest / np.add.reduceat(cheapest, first).repeat(counts)
        loads = idle + np.bincount(machine, shares * time, size)
        prices = prices * np.exp(0.985**step * loads / max(loads.max(), 1))
        prices /= prices.sum()
    return int(np.ceil(best * (1 - 1e-11))), size * best_prices  # the margin covers rounding in the sums
