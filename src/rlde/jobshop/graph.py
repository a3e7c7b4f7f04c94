"""A schedule as a graph of precedences, kept up to date as operations move.

Side 0 looks towards the start of the schedule and side 1 towards its end, so one function serves both ways.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rlde.jobshop.shop import Shop
from rlde.numerics.arrays import Ints, Record, Records, structure
from rlde.numerics.compiler import kernel, private

Operations: TypeAlias = NDArray[np.uint32]  # unsigned, which spares kernels the test for a negative index

_NODE = structure(
    span=("i8", 2),  # the longest path from each side, its own time included
    time="i8",
    job=("u4", 2),  # its neighbours in its job
    mate=("u4", 2),  # and on its machine
    option="i4",
    slot="i4",  # in `queues`
    rank="i4",  # in `order`
    delayed="?",
)


class Graph(NamedTuple):
    nodes: Records  # the operations, then one without time that stands for no neighbour
    order: Operations  # every operation comes after all that it waits for
    queues: Operations  # each machine's operations, in its range of slots
    queued: Ints  # how many each has
    times: Ints  # of each option, in ticks
    tick: int  # ticks in a unit of time
    spare: Operations


def new_graph(shop: Shop) -> Graph:
    n = len(shop.operations)
    nodes = np.zeros(n + 1, _NODE)
    nodes["job"][:n] = np.arange(n)[:, None] + [-1, 1]
    nodes["job"][shop.jobs["first"], 0] = nodes["job"][shop.jobs["end"] - 1, 1] = n
    # Moves are proved free of cycles for positive times only. A zero becomes one tick: all of them make no unit.
    times = np.maximum(shop.options["time"] * (n + 1), 1)
    order, queues, spare = (np.zeros(size, np.uint32) for size in (n, len(times), n))
    return Graph(nodes, order, queues, np.zeros(len(shop.machines), np.int64), times, n + 1, spare)


def adopt(graph: Graph, shop: Shop) -> None:
    """Take over the schedule that was decoded last."""
    starts = shop.operations["start"]
    graph.order[:] = np.lexsort((shop.options["time"][shop.operations["option"]], starts))
    _build(graph, shop)


@kernel
def _build(graph: Graph, shop: Shop) -> None:
    for k in range(len(graph.queued)):
        graph.queued[k] = 0
    for rank, v in enumerate(graph.order):
        option = shop.operations[v].option
        k = shop.options[option].machine
        graph.nodes[v].rank = rank
        _insert(graph, shop, v, option, shop.machines[k].first + graph.queued[k])
    _measure(graph, 0, len(graph.order) - 1)


@private
def _span(nodes: Records, node: Record, side: int) -> None:
    node.span[side] = node.time + max(nodes[node.job[side]].span[side], nodes[node.mate[side]].span[side])


@private
def _measure(graph: Graph, low: int, high: int) -> None:
    """Renew the spans after a change among the ranks from `low` to `high`."""
    nodes, order = graph.nodes, graph.order
    for rank in range(low, len(order)):
        _span(nodes, nodes[order[np.uint64(rank)]], 0)
    for rank in range(high, -1, -1):
        _span(nodes, nodes[order[np.uint64(rank)]], 1)


@private
def _remove(graph: Graph, shop: Shop, v: int) -> None:
    nodes, node = graph.nodes, graph.nodes[v]
    k = shop.options[node.option].machine
    nodes[node.mate[0]].mate[1], nodes[node.mate[1]].mate[0] = node.mate[1], node.mate[0]
    graph.queued[k] -= 1
    for slot in range(node.slot, shop.machines[k].first + graph.queued[k]):
        graph.queues[slot] = graph.queues[slot + 1]
        nodes[graph.queues[slot]].slot = slot


@private
def _insert(graph: Graph, shop: Shop, v: int, option: int, slot: int) -> None:
    nodes, node, none, k = graph.nodes, graph.nodes[v], len(graph.order), shop.options[option].machine
    first = shop.machines[k].first
    end = first + graph.queued[k]
    node.mate[0] = graph.queues[slot - 1] if slot > first else none
    node.mate[1] = graph.queues[slot] if slot < end else none
    nodes[node.mate[0]].mate[1] = nodes[node.mate[1]].mate[0] = v
    for later in range(end, slot, -1):
        graph.queues[later] = graph.queues[later - 1]
        nodes[graph.queues[later]].slot = later
    graph.queues[slot], graph.queued[k] = v, graph.queued[k] + 1
    node.option, node.slot, node.time = option, slot, graph.times[option]


@private
def _reorder(graph: Graph, v: int, far: int, side: int) -> None:
    """Carry v, and what follows it when seen from `side`, beyond the rank `far`."""
    nodes, order, step = graph.nodes, graph.order, 1 - 2 * side
    free, held = np.int64(nodes[v].rank), 0
    for rank in range(free, far + step, step):
        u = order[rank]
        node = nodes[u]
        if u == v or nodes[node.job[side]].delayed or nodes[node.mate[side]].delayed:
            node.delayed, graph.spare[held], held = True, u, held + 1
        else:
            order[free], node.rank, free = u, free, free + step
    for u in graph.spare[:held]:
        order[free], nodes[u].rank, nodes[u].delayed, free = u, free, False, free + step


@kernel
def move(graph: Graph, shop: Shop, v: int, option: int, slot: int) -> None:
    """Put operation v in this slot of the option's machine. The caller knows that no cycle results."""
    _remove(graph, shop, v)
    _insert(graph, shop, v, option, slot)
    node, none = graph.nodes[v], len(graph.order)
    before, after = graph.nodes[node.mate[0]], graph.nodes[node.mate[1]]
    low = high = node.rank
    if node.mate[0] != none and before.rank > high:
        high = before.rank
        _reorder(graph, v, high, 0)
    elif node.mate[1] != none and after.rank < low:
        low = after.rank
        _reorder(graph, v, low, 1)
    _measure(graph, low, high)
