import numpy as np
import pytest
from populations import population_of
from scipy import stats

from rlde.engine.adaptation import ANY_STRATEGY, TERMINAL, learn, new_memory, sample, successes
from rlde.numerics.random import stream


def after(F, CR, gain, strategy=0):
    pop = population_of(np.zeros((len(F), 1)))
    pop.trials["F"], pop.trials["CR"], pop.trials["gain"], pop.trials["strategy"] = F, CR, gain, strategy
    pop.winners[:], pop.state.accepted = range(len(F)), len(F)
    return pop


@pytest.mark.parametrize("scale", [1, 1e-300, 5e307])
def test_means_over_successes(scale):
    pop = after([0.5, 1.0, 0.1], [0.2, 0.6, 0.9], np.array([1, 3, 0]) * scale)  # the third only tied
    # Weights ¼ and ¾: F = (1/16 + ¾)/(⅛ + ¾), CR = (0.01 + 0.27)/(0.05 + 0.45).
    assert successes(pop, True, ANY_STRATEGY) == pytest.approx((2, 13 / 14, 0.56, 0.5))
    assert successes(pop, False, ANY_STRATEGY) == pytest.approx((2, 1.25 / 1.5, 0.5, 0.4))


def test_successes_of_one_strategy():
    pop = after([0.5, 1.0], [0.2, 0.0], [1, 3], strategy=[0, 1])
    assert successes(pop, True, 0) == pytest.approx((1, 0.5, 0.2, 0.2))
    assert successes(pop, True, 1).lehmer_CR == TERMINAL
    assert successes(pop, True, 2).number == 0


def test_learning_moves_part_of_the_way():
    learn(slot := new_memory(1)[0], 1.0, 0.0, 0.1)
    assert pytest.approx((0.55, 0.45)) == (slot.F, slot.CR)


def draws(F, CR):
    trials, slot, rng = np.zeros(20_000, after([0], [0], [0]).trials.dtype), new_memory(1, F, CR)[0], stream(3)
    for trial in trials:
        sample(trial, slot, rng)
    return trials["F"], trials["CR"]


def test_sampling_redraws_low_f_and_cuts_high_f():
    F, CR = draws(0.2, 0.95)
    law = stats.cauchy(0.2, 0.1)
    assert 0 < F.min() < F.max() == 1
    assert np.mean(F == 1) == pytest.approx(law.sf(1) / law.sf(0), abs=0.006)
    assert np.mean(F > 0.2) == pytest.approx(0.5 / law.sf(0), abs=0.012)
    assert np.mean(CR == 1) == pytest.approx(stats.norm.sf(0.5), abs=0.012)


def test_a_terminal_slot_yields_no_crossover():
    assert not draws(0.5, TERMINAL)[1].any()
