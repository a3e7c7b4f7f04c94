"""Mutation strategies. Each chooses donors among `members`, the best first, for the trial of member i.

They only write the choice into the trial, whose F is already set; `crossover.breed` does the arithmetic.
"""

from rlde.engine.population import nearest
from rlde.numerics.arrays import Record, Records
from rlde.numerics.compiler import inline, private
from rlde.numerics.random import Stream, below


@private
def other(rng: Stream, n: int, taken: tuple[int, ...]) -> int:
    """One of 0, …, n − 1 that is not yet taken."""
    while True:
        r, clash = below(rng, n), False
        for k in range(len(taken)):
            clash |= r == taken[k]
        if not clash:
            return r


@inline
def pbest(rng: Stream, n: int, p: float) -> int:
    """The rank of one of the best max(2, round(p·n))."""
    return below(rng, max(2, nearest(p * n)))


@private
def aim(trial: Record, members: Records, i: int, base: int) -> None:
    """Start the trial of member i from the member `base`."""
    parent = members[i]
    trial.rank, trial.parent, trial.parent_f, trial.origin = i, parent.row, parent.f, members[base].row
    trial.w3 = 0.0


@private
def _two_terms(trial: Record, w1: float, a1: int, b1: int, w2: float, a2: int, b2: int) -> None:
    trial.w1, trial.a1, trial.b1, trial.w2, trial.a2, trial.b2 = w1, a1, b1, w2, a2, b2


@private
def add_term(trial: Record, weight: float, plus: int, minus: int) -> None:
    """Add weight·(x_plus − x_minus), for two rows, to a mutation of two terms."""
    trial.w3, trial.a3, trial.b3 = weight, plus, minus


@private
def _three_others(rng: Stream, n: int, i: int) -> tuple[int, int, int]:
    r1 = other(rng, n, (i,))
    r2 = other(rng, n, (i, r1))
    return r1, r2, other(rng, n, (i, r1, r2))


@inline
def rand_1(trial: Record, members: Records, i: int, rng: Stream) -> None:
    """x_r1 + F(x_r2 − x_r3)."""
    r1, r2, r3 = _three_others(rng, len(members), i)
    aim(trial, members, i, r1)
    _two_terms(trial, trial.F, members[r2].row, members[r3].row, 0.0, trial.origin, trial.origin)


@inline
def rand_2(trial: Record, members: Records, i: int, rng: Stream) -> tuple[int, ...]:
    """x_r1 + F(x_r2 − x_r3) + F(x_r4 − x_r5). Returns the ranks that it used."""
    r1, r2, r3 = _three_others(rng, len(members), i)
    r4 = other(rng, len(members), (i, r1, r2, r3))
    r5 = other(rng, len(members), (i, r1, r2, r3, r4))
    aim(trial, members, i, r1)
    _two_terms(trial, trial.F, members[r2].row, members[r3].row, trial.F, members[r4].row, members[r5].row)
    return i, r1, r2, r3, r4, r5


@private
def towards(trial: Record, members: Records, i: int, K: float, leader: int, plus: int, minus: int) -> None:
    """x_i + K(x_leader − x_i) + F(x_plus − x_minus), for three rows."""
    aim(trial, members, i, i)
    _two_terms(trial, K, leader, trial.parent, trial.F, plus, minus)


@inline
def current_to_rand_1(trial: Record, members: Records, i: int, rng: Stream, K: float) -> None:
    """x_i + K(x_r1 − x_i) + F(x_r2 − x_r3)."""
    r1, r2, r3 = _three_others(rng, len(members), i)
    towards(trial, members, i, K, members[r1].row, members[r2].row, members[r3].row)


@inline
def current_to_best_2(trial: Record, members: Records, i: int, rng: Stream) -> None:
    """x_i + F(x_best − x_i) + F(x_r1 − x_r2) + F(x_r3 − x_r4)."""
    r1, r2, r3 = _three_others(rng, len(members), i)
    towards(trial, members, i, trial.F, members[0].row, members[r1].row, members[r2].row)
    add_term(trial, trial.F, members[r3].row, members[other(rng, len(members), (i, r1, r2, r3))].row)


@inline
def current_to_pbest_1(
    trial: Record, members: Records, i: int, rng: Stream, leader: int, F_w: float, archive: tuple[int, int]
) -> None:
    """x_i + F_w(x_leader − x_i) + F(x_r1 − y_r2), where y may come from `archive`: (first row, length)."""
    n = len(members)
    r1 = other(rng, n, (i,))
    r2 = other(rng, n + archive[1], (i, r1))
    y = members[min(r2, n - 1)].row * (r2 < n) + (archive[0] + r2 - n) * (r2 >= n)  # a branch would mispredict
    towards(trial, members, i, F_w, members[leader].row, members[r1].row, y)


@private
def archive_of(state: Record) -> tuple[int, int]:
    return state.archive, state.archived


NO_ARCHIVE = (0, 0)
MUTATIONS = ("rand/1", "current-to-rand/1", "current-to-pbest/1", "current-to-best/1")
RAND_1, CURRENT_TO_RAND_1, CURRENT_TO_PBEST_1, CURRENT_TO_BEST_1 = range(len(MUTATIONS))


@private
def mutate(trial: Record, members: Records, i: int, rng: Stream, mutation: int, p: float, state: Record) -> None:
    """One of MUTATIONS, with F as every weight."""
    if mutation == RAND_1:
        rand_1(trial, members, i, rng)
    elif mutation == CURRENT_TO_RAND_1:
        current_to_rand_1(trial, members, i, rng, trial.F)
    else:
        leader = pbest(rng, len(members), p) if mutation == CURRENT_TO_PBEST_1 else 0
        current_to_pbest_1(trial, members, i, rng, leader, trial.F, archive_of(state))
