"""The faults of pyade's baselines. The test sees every trial or point, and the faults' formulas say what follows."""

import numpy as np
import pytest
from algorithms.test_variants import extremes_win, generations, lehmer, winners
from scipy import stats

import rlde
from rlde.engine.mutation import CURRENT_TO_BEST_1, CURRENT_TO_RAND_1, RAND_1

NAMES = [name for name in rlde.list_algorithms() if name.startswith("pyade_")]
MANY = 20_000  # members, so that one generation shows the laws of F and CR


def batches(name, count, bounds, population=100, **settings):
    """The first population, and the trials of some generations, none of which wins."""
    seen, size = [], {"population": population, "max_evals": population * count}
    objective = lambda X: seen.append(X) or np.arange(len(X)) + len(seen) * population  # noqa: E731
    rlde.minimize(objective, bounds, algorithm=name, seed=1, vectorized=True, **size, **settings)
    return seen


def trials_of(name, count, gain=lambda trials, g: 1.0, population=MANY, **settings):
    steady = {"final_population": None} if "shade" in name or "jso" in name else {}
    settings = {"population": population, "start_near_origin": False} | steady | settings
    return [each.trials for each in generations(name, population * (count + 1), gain, **settings)]


@pytest.mark.parametrize("name", NAMES)
def test_the_start_is_standard_normal_and_clipped_to_the_box(name):
    [first] = batches(name, 1, [(-100, 100), (0, 100)], population=2000)
    assert stats.kstest(first[:, 0], "norm").pvalue > 1e-4
    assert (first[:, 1] == 0).mean() == pytest.approx(0.5, abs=0.05)


def test_crossover_forces_every_dth_member_and_no_coordinate_of_the_others():
    def changed(**settings):
        first, *later = batches("pyade_de", 40, [(-100, 100)] * 10, **settings)
        return (np.array(later) != first).sum(axis=2)

    assert (np.sort(changed(CR=0)) == [0] * 90 + [10] * 10).all()
    assert changed(CR=0.4).mean() == pytest.approx(0.1 * 10 + 0.9 * 4, abs=0.1)
    assert (changed(CR=0, force_members=False) == 1).all()


def test_a_tie_keeps_the_parent():
    seen = []
    flat = lambda X: seen.append(X) or np.zeros(len(X))  # noqa: E731
    rlde.minimize(flat, [(-9, 9)] * 50, algorithm="pyade_de", CR=0, max_evals=3000, seed=1, vectorized=True)
    assert len({tuple(x) for x in seen[-1]} & {tuple(x) for x in seen[0]}) == 98


@pytest.mark.parametrize("name", ["pyade_shade", "pyade_lshade", "pyade_ilshade", "pyade_jso", "pyade_mpede"])
def test_no_donor_comes_from_an_archive(name):
    assert np.max([trials["b2"] for trials in trials_of(name, 4, population=100)]) < 100
    assert np.max([trials["b2"] for trials in trials_of(name, 4, population=100, archive_rate=1)]) >= 100


def test_a_large_F_is_drawn_again_and_then_stands():
    [trials], law = trials_of("pyade_lshade", 1), stats.cauchy(0.5, 0.1)
    again = law.sf(1) + law.cdf(0)
    assert (trials["F"] > 1).mean() == pytest.approx(again * law.sf(1) / law.sf(0), rel=0.3)
    assert not (trials["F"] == 1).any()
    [mended] = trials_of("pyade_lshade", 1, redraw_large_F=False)
    assert (mended["F"] == 1).mean() == pytest.approx(law.sf(1) / law.sf(0), rel=0.1)


def highest_CR_wins(trials, g):
    return np.where(trials["CR"] == trials["CR"].max(), 1.0, -1.0)


def test_a_CR_of_1_becomes_0_in_shades_trials_and_in_lshades_memory():
    first, second = trials_of("pyade_shade", 2, highest_CR_wins, memory=1)
    assert second["CR"].max() < 1
    assert (second["CR"] == 0).mean() == pytest.approx(stats.norm(first["CR"].max(), 0.1).sf(1), abs=0.015)
    _, second, third = trials_of("pyade_lshade", 3, highest_CR_wins, memory=1)
    assert (second["CR"].max(), third["CR"].max()) == (1, 0)
    assert trials_of("pyade_lshade", 3, highest_CR_wins, memory=1, zero_full_CR=False)[2]["CR"].min() > 0.4


def mode(F):
    """Where a Cauchy law of scale 0.1 lies, whatever was done with its tails."""
    grid = np.linspace(0.2, 0.95, 301)
    return grid[np.argmax([np.exp(-(((F - centre) / 0.06) ** 2)).sum() for centre in grid])]


@pytest.mark.parametrize(("name", "weighted"), [("pyade_shade", False), ("pyade_lshade", True)])
def test_only_shades_mean_of_F_ignores_the_gains(name, weighted):
    first, second = trials_of(name, 2, extremes_win, memory=1, redraw_large_F=False)
    won = winners(first)
    assert lehmer(won["F"]) - lehmer(won["F"], won["gain"]) > 0.08
    assert mode(second["F"][second["F"] < 1]) == pytest.approx(lehmer(won["F"], won["gain"] ** weighted), abs=0.02)


@pytest.mark.parametrize("name", ["pyade_ilshade", "pyade_jso"])
def test_a_slots_CR_is_averaged_with_09_and_its_F_with_nothing(name):
    def small_F_wins(trials, g):
        return np.where((trials["F"] < 0.35) & (trials["CR"] < 0.2), 1.0, -1.0)

    first, second = trials_of(name, 2, small_F_wins, memory=2, initial_CR=0.1, least_CR=(), most_F=())
    won, from_first_slot = winners(first), second[second["CR"] < 0.65]
    assert np.quantile(second["CR"], 0.25) == pytest.approx((lehmer(won["CR"]) + 0.9) / 2, abs=0.01)
    assert mode(from_first_slot["F"]) == pytest.approx(lehmer(won["F"]), abs=0.025)


def test_the_elite_grows_and_the_limits_follow_the_generations():
    history = generations("pyade_jso", 40_000, lambda trials, g: -1.0, population=400, start_near_origin=False)
    shares = [(each.tau, (each.leaders.max() + 1) / len(each.trials)) for each in history[1:] if len(each.trials) > 150]
    assert np.polyfit(*np.transpose(shares), 1) == pytest.approx([0.125, 0.125], abs=0.01)
    # A quarter of the generations takes about 70% of the evaluations, since the early ones are large.
    held = [each.trials["CR"].min() >= 0.7 for each in history]
    assert held.index(False) == pytest.approx(len(history) / 4, abs=3)
    assert history[held.index(False)].tau > 0.6
    trials = np.concatenate([each.trials for each in history if each.tau > 0.4])
    assert trials["F"].max() == 1
    assert trials["w1"] == pytest.approx(np.minimum(1.2 * trials["F"], 1))


def test_sades_members_keep_their_F_and_draw_donors_from_their_group():
    history = trials_of("pyade_sade", 26, population=200)
    first, *_, before, after = (np.sort(trials, order="parent") for trials in history)
    assert (first["F"] == after["F"]).all()
    assert (first["CR"] == before["CR"]).all()
    assert (before["CR"] != after["CR"]).all()
    assert set(after["strategy"]) == {RAND_1, CURRENT_TO_BEST_1}
    for donor in ("origin", "a1", "b1", "a2", "b2"):
        assert (after["strategy"][after[donor]] == after["strategy"]).all()


@pytest.mark.parametrize(("faulty", "expected"), [(True, 1 / 2), (False, 1 / 3)])
def test_sades_probability_is_the_ratio_of_the_success_rates(faulty, expected):
    def rand_1_wins_half_as_often(trials, g):
        return np.where((trials["strategy"] == RAND_1) & (trials["rank"] % 2 == 0), -1.0, 1.0)

    history = trials_of("pyade_sade", 60, rand_1_wins_half_as_often, population=1000, odds_as_probability=faulty)
    assert (np.concatenate(history[50:])["strategy"] == RAND_1).mean() == pytest.approx(expected, abs=0.02)


def test_mpede_rewards_a_random_strategy_with_a_quarter():
    def only_rand_1_wins(trials, g):
        return np.where(trials["strategy"] == RAND_1, 1.0, -1.0)

    def sizes(**settings):
        history = trials_of("pyade_mpede", 320, only_rand_1_wins, population=100, **settings)
        return np.array([np.bincount(trials["strategy"]) for trials in history[20:]])

    assert (np.sort(found := sizes()) == [25, 25, 50]).all()
    assert (found == 50).mean(axis=0) == pytest.approx([1 / 3] * 3, abs=0.1)
    assert (sizes(random_reward=False, equal_groups=False)[:, RAND_1] == 60).all()


def test_mpedes_current_to_rand_lands_near_the_origin():
    """Without x_i the mutant is a sum of differences, which lies below this box and is clipped to its corner."""
    far = {"bounds": [(100, 101)] * 8, "start_near_origin": False}
    assert {(X == 100).all(axis=1).sum() for X in batches("pyade_mpede", 20, **far)[1:]} <= {25, 26, 50, 51}
    assert max((X == 100).all(axis=1).sum() for X in batches("pyade_mpede", 20, without_base=False, **far)) < 3
    [trials] = trials_of("pyade_mpede", 1, population=100)
    trials = trials[trials["strategy"] == CURRENT_TO_RAND_1]
    assert trials["w1"] == pytest.approx(1 + trials["F"] / 2)
