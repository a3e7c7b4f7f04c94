import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from populations import meter_of, population_of
from scipy import stats

from rlde.engine import mutation
from rlde.engine.crossover import breed, compete_some
from rlde.engine.population import REPAIRS, archive_parents, reduce_linearly, select
from rlde.engine.ranking import MEMBER, rerank
from rlde.numerics.random import stream

N = 8


def mutant(strategy, *extra, seed, archived=0):
    """Member k is the k-th unit vector, so a mutant's coordinates are the weights of its donors."""
    size = N + archived
    pop, rng = population_of(np.eye(size)[:N], archive_rate=1.0), stream(seed)
    pop.x[N:size, :size] = np.eye(size)[N:]
    pop.trials["F"], pop.trials["CR"] = 0.25, 1.0
    strategy(pop.trials[0], pop.members, 5, rng, *extra)
    breed(pop, meter_of(size), rng, 0, 1)
    return pop.u[0, :size]


@given(st.integers(0, 2**32))
def test_mutations_weigh_distinct_donors_as_their_formulas_say(seed):
    def weights(v):
        return v[5], sorted(np.delete(v, 5)[np.delete(v, 5) != 0])

    assert weights(mutant(mutation.rand_1, seed=seed)) == (0, [-0.25, 0.25, 1])
    assert weights(mutant(mutation.rand_2, seed=seed)) == (0, [-0.25, -0.25, 0.25, 0.25, 1])
    assert weights(mutant(mutation.current_to_rand_1, 0.125, seed=seed)) == (0.875, [-0.25, 0.125, 0.25])
    best = mutant(mutation.current_to_best_2, seed=seed) - 0.25 * np.eye(N)[0]
    assert weights(best) == (0.75, [-0.25, -0.25, 0.25, 0.25])
    led = mutant(mutation.current_to_pbest_1, 2, 0.125, (N, 4), seed=seed, archived=4) - 0.125 * np.eye(N + 4)[2]
    assert weights(led) == (0.875, [-0.25, 0.25])
    assert led.argmax() < N


def test_the_last_donor_is_uniform_over_population_and_archive():
    drawn = [mutant(mutation.current_to_pbest_1, 5, 0.0, (N, 4), seed=s, archived=4).argmin() for s in range(1500)]
    assert np.mean(np.array(drawn) >= N) == pytest.approx(4 / (N - 2 + 4), abs=0.04)


@pytest.mark.parametrize(("n", "p", "elite"), [(100, 0.11, 11), (10, 0.05, 2), (10, 0.25, 3)])
def test_pbest_covers_the_elite(n, p, elite):
    rng = stream(0)
    assert {mutation.pbest(rng, n, p) for _ in range(500)} == set(range(elite))


def cross(parent, donor, CR, repair="midpoint", bounds=(-100, 100), seed=0, copies=1):
    pop = population_of([parent, donor, *[parent] * copies], repair=repair)
    pop.trials["origin"], pop.trials["CR"], pop.state.count_crossed = 1, CR, True
    breed(pop, meter_of(len(parent), bounds), stream(seed), 0, copies)
    return pop.u[:copies, : len(parent)], pop.trials["crossed"][:copies]


@pytest.mark.parametrize("dimension", [1, 7, 8, 19])
def test_crossover_forces_one_uniform_coordinate(dimension):
    u, _ = cross([0] * dimension, [1] * dimension, CR=0, copies=2000)
    assert (u.sum(axis=1) == 1).all()
    assert dimension == 1 or stats.chisquare(u.sum(axis=0)).pvalue > 1e-3


def test_crossover_is_binomial():
    u, crossed = cross([0] * 19, [1] * 19, CR=0.3, copies=20_000)
    assert (crossed == u.sum(axis=1)).all()
    assert crossed.mean() == pytest.approx(1 + 18 * 0.3, rel=0.01)
    assert crossed.var() == pytest.approx(18 * 0.3 * 0.7, rel=0.04)


@pytest.mark.parametrize(
    ("rule", "expected"), [("midpoint", [1, 7, 8, 5]), ("clip", [0, 10, 10, 5]), ("reflect", [3, 8, 0, 5])]
)
def test_repairs(rule, expected):
    assert cross([2, 4, 6, 8], [-3, 12, 35, 5], 1, rule, (0, 10))[0].tolist() == [expected]


def test_redrawing_is_uniform():
    u, _ = cross([2, 4], [-3, 5], 1, "redraw", (0, 10), copies=2000)
    assert (u[:, 1] == 5).all()
    assert stats.kstest(u[:, 0], stats.uniform(0, 10).cdf).pvalue > 1e-3


@given(st.sampled_from(REPAIRS), st.lists(st.floats(-1e300, 1e300), min_size=4, max_size=4), st.integers(0, 99))
def test_every_repair_lands_in_the_box(rule, numbers, seed):
    low, parent, high = sorted(numbers[:3])
    assert low <= cross([parent], numbers[3:], 1, rule, (low, high), seed)[0].item() <= high


@given(st.lists(st.tuples(st.integers(0, 9) | st.just(np.inf), st.booleans()), max_size=70))
def test_reranking_sorts(entries):
    kept = iter(sorted(f for f, changed in entries if not changed))
    before = [(f if changed else next(kept), row, changed) for row, (f, changed) in enumerate(entries)]
    rerank(members := np.array(before, MEMBER), np.zeros(2 * len(before), MEMBER))
    assert members["f"].tolist() == sorted(f for f, _ in entries)
    assert sorted(members.tolist()) == sorted((f, row, 0) for f, row, _ in before)


@pytest.mark.parametrize("ties_win", [True, False])
def test_selection_and_archive(ties_win):
    pop, rng = population_of([[1], [2], [3], [4], [0], [3], [9]], [1, 2, 3, 4, 0, 3, 9], archive_rate=1.0), stream(0)
    pop.state.n, trials = 4, pop.trials[:4]
    trials["parent"] = trials["rank"] = range(4)
    trials["parent_f"], trials["origin"] = [1, 2, 3, 4], [6, 4, 5, 5]  # worse, better, equal, better
    compete_some(pop, meter_of(1), rng, 0, 4, ties_win)
    assert pop.winners[: pop.state.accepted].tolist() == ([1, 2, 3] if ties_win else [1, 3])
    assert trials["gain"].tolist() == [0, 2, 0, 1]
    archive_parents(pop, rng)
    select(pop)
    assert pop.members["f"][:4].tolist() == pop.x[pop.members["row"][:4], 0].tolist() == [0, 1, 3, 3]
    assert pop.x[7 : 7 + pop.state.archived, 0].tolist() == [2, 4]


@pytest.mark.parametrize(("spent", "size", "archived"), [(0, 180, 400), (250, 136, 354), (999, 4, 10)])
def test_linear_reduction(spent, size, archived):
    pop, meter = population_of(np.zeros((180, 1)), archive_rate=2.6), meter_of(1, budget=1000)
    meter.tally.spent, pop.state.archived = spent, 400
    reduce_linearly(pop, meter, 4)
    assert (pop.state.n, pop.state.archived) == (size, archived)
