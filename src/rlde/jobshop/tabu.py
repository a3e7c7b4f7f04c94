"""Tabu search on a critical path.

An operation moves to another machine, into one of the slots that Mastrolilli and Gambardella (2000) show to be
free of cycles, or to or from an end of its critical block. A move is judged by the longest path through the
operations that it shifts, as Balas and Vazacopoulos (1998) estimate it, plus the change in the
cost of the machine time that it uses.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rlde.jobshop.graph import Graph, Operations, adopt, move, new_graph
from rlde.jobshop.shop import Shop
from rlde.numerics.arrays import Floats, Ints, Record, record, structure
from rlde.numerics.compiler import kernel, private
from rlde.numerics.random import Stream, below, uniform

_ARCS = 2**14  # hashed, so that memory does not grow with the square of the instance
_REACH = 40  # the most operations that one may overtake
_SLOTS = 64  # the most that are tried on another machine
_BANNED = 2.0**80  # the score of a tabu move, which wins only if all are tabu

_STATE = structure(
    clock="i8",  # moves made
    gained_at="i8",
    best="i8",  # makespan, in ticks
    thrift="f8",  # how much costs count in this search
    score="f8",  # of the move chosen so far
    ties="i8",
    operation="i8",
    option="i8",
    slot="i8",
)


class Tabu(NamedTuple):
    state: Record
    graph: Graph
    path: Operations
    costs: Floats  # of each option: its time, dearer on a scarce machine
    options: Ints  # the clock until which an operation may not go back to an option
    arcs: Ints  # or come before another again


def new_tabu(shop: Shop, prices: Floats) -> Tabu:
    graph = new_graph(shop)
    costs = (prices[shop.options["machine"]] + 0.25) * graph.times
    options, arcs = np.zeros(len(costs), np.int64), np.zeros(_ARCS, np.int64)
    return Tabu(record(_STATE), graph, np.zeros_like(graph.order), costs, options, arcs)


def begin(tabu: Tabu, shop: Shop, rng: Stream) -> None:
    """Start from the schedule that was decoded last."""
    adopt(tabu.graph, shop)
    tabu.state.best = np.iinfo(np.int64).max
    tabu.state.thrift = 1.5 * uniform(rng) ** 2  # crowded shops want much of it, and others little
    tabu.state.clock += 10**6  # which ends every ban


@private
def _arc(a: Any, b: Any, side: int) -> int:
    """Where the ban is kept on a coming before b, seen from `side`."""
    return ((b * 1237 + a) if side else (a * 1237 + b)) & (_ARCS - 1)


@private
def _critical_path(tabu: Tabu, shop: Shop, rng: Stream) -> int:
    """Write a random one into `tabu.path`, and give its length."""
    nodes, v, longest, ties = tabu.graph.nodes, 0, 0, 0
    for job in shop.jobs:
        span = nodes[job.first].span[1]
        if span >= longest:
            ties, longest = 1 + ties * (span == longest), span
            v = job.first if below(rng, ties) == 0 else v
    length = 0
    while v < len(tabu.path):
        tabu.path[length], length, node = v, length + 1, nodes[v]
        lead = nodes[node.job[1]].span[1] - nodes[node.mate[1]].span[1]
        v = node.job[1] if lead > 0 or (lead == 0 and below(rng, 2)) else node.mate[1]
    return length


@private
def _offer(state: Record, rng: Stream, estimate: int, cost: float, banned: bool, what: tuple[Any, ...]) -> None:
    """Keep the move with the least score, and a random one of equals."""
    score = _BANNED if banned and estimate >= state.best else estimate + cost
    if score <= state.score:
        state.ties, state.score = 1 + state.ties * (score == state.score), score
        if below(rng, state.ties) == 0:
            state.operation, state.option, state.slot = what


@private
def _offer_machines(tabu: Tabu, shop: Shop, rng: Stream, v: Any) -> None:
    graph, state, nodes, node = tabu.graph, tabu.state, tabu.graph.nodes, tabu.graph.nodes[v]
    ready, rest = nodes[node.job[0]].span[0], nodes[node.job[1]].span[1]
    for option in range(shop.operations[v].first, shop.operations[v].end):
        time, cost = graph.times[option], state.thrift * (tabu.costs[option] - tabu.costs[node.option])
        if option == node.option or ready + time + rest + cost > state.score:
            continue
        k, banned = shop.options[option].machine, tabu.options[option] > state.clock
        first = shop.machines[k].first
        queue = graph.queues[first : first + graph.queued[k]]
        # Skip those that both end before v is ready and have more ahead of them than v has.
        slot, end = 0, len(queue)
        while slot < end:
            middle = (slot + end) >> 1
            other = nodes[queue[middle]]
            skipped = (other.span[0] <= ready) & (other.span[1] > rest)
            slot, end = (middle + 1, end) if skipped else (slot, middle)
        head, least, best = ready, 2**62, slot
        for _ in range(_SLOTS):
            other = nodes[queue[slot] if slot < len(queue) else len(graph.order)]
            estimate = head + time + max(rest, other.span[1])
            least, best = (estimate, slot) if estimate < least else (least, best)
            if other.span[1] <= rest:
                break
            head, slot = max(ready, other.span[0]), slot + 1
        _offer(state, rng, least, cost, banned, (v, option, first + best))


@private
def _offer_shifts(tabu: Tabu, rng: Stream, i: int, far: int, side: int, anywhere: bool) -> None:
    """Move the path's i-th operation away from `side`: to the end `far` of its block, or anywhere up to there."""
    state, nodes, v, step = tabu.state, tabu.graph.nodes, np.int64(tabu.path[i]), 1 - 2 * side
    node, ahead = nodes[v], 1 - side
    ready, successor = nodes[node.job[side]].span[side], nodes[node.job[ahead]]
    free, longest, banned = nodes[node.mate[side]].span[side], 0, False
    for j in range(i + step, i + step * (min(abs(far - i), _REACH) + 1), step):
        u = np.int64(tabu.path[j])
        other = nodes[u]
        may_wait = other.span[ahead] <= successor.span[ahead] - successor.time
        if u == node.job[ahead] or (may_wait and other.span[side] - other.time >= successor.span[side]):
            break  # it may wait for v's successor, which would close a cycle
        free = max(free, nodes[other.job[side]].span[side]) + other.time
        longest = max(longest, free + nodes[other.job[ahead]].span[ahead])
        if longest > state.score:
            break
        banned |= tabu.arcs[_arc(u, v, side)] > state.clock
        if anywhere or j == far:
            own = max(free, ready) + node.time + max(successor.span[ahead], nodes[other.mate[ahead]].span[ahead])
            _offer(state, rng, max(longest, own), 0.0, banned, (v, np.int64(node.option), np.int64(other.slot)))


@private
def _choose(tabu: Tabu, shop: Shop, rng: Stream, length: int) -> None:
    path, nodes, first = tabu.path, tabu.graph.nodes, 0
    tabu.state.score = math.inf
    for last in range(length):
        if last + 1 < length and nodes[path[last]].mate[1] == path[last + 1]:
            continue
        # Nothing is gained at the path's own two ends.
        opens, closes = first > 0, last + 1 < length
        for i in range(first, last + 1):
            _offer_machines(tabu, shop, rng, np.int64(path[i]))
            if i < last and (closes or (opens and i == first)):
                _offer_shifts(tabu, rng, i, last, 0, opens and i == first)
            if i > first and (opens or (closes and i == last)):
                _offer_shifts(tabu, rng, i, first, 1, closes and i == last)
        first = last + 1


@private
def _ban_return(tabu: Tabu, rng: Stream, length: int) -> None:
    state, node = tabu.state, tabu.graph.nodes[tabu.state.operation]
    if state.option != node.option:
        tabu.options[node.option] = state.clock + int((1 + 0.3 * length) * (1 + uniform(rng)))
        return
    until = state.clock + int((2 + 0.1 * length) * (1 + uniform(rng)))
    side = int(state.slot < node.slot)
    for slot in range(state.slot, node.slot, 2 * side - 1):
        tabu.arcs[_arc(state.operation, np.int64(tabu.graph.queues[slot]), side)] = until


@private
def _encode(tabu: Tabu, shop: Shop, rng: Stream, keys: Floats) -> None:
    """An operation's priority is the middle of its run, and its second key names its option."""
    n = len(shop.operations)
    for v, operation in enumerate(shop.operations):
        node = tabu.graph.nodes[v]
        keys[v] = (node.span[0] - 0.5 * node.time) / tabu.state.best
        within = 0.25 + 0.5 * uniform(rng)  # so that equal schedules still differ enough to mutate
        keys[n + v] = (node.option - operation.first + within) / (operation.end - operation.first)


@kernel
def advance(tabu: Tabu, shop: Shop, rng: Stream, keys: Floats, moves: int, patience: int, bound: int) -> bool:
    """Make so many moves, with the best schedule kept in `keys`. False once the search is over."""
    state, graph = tabu.state, tabu.graph
    for _ in range(moves):
        length = _critical_path(tabu, shop, rng)
        makespan = graph.nodes[tabu.path[0]].span[1]
        if makespan < state.best:
            state.best, state.gained_at = makespan, state.clock
            _encode(tabu, shop, rng, keys)
        _choose(tabu, shop, rng, length)
        if state.score == math.inf or state.clock - state.gained_at >= patience or makespan // graph.tick <= bound:
            return False
        state.clock += 1
        _ban_return(tabu, rng, length)
        move(graph, shop, state.operation, state.option, state.slot)
    return True
