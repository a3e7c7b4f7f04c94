import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rlde.analysis.samples import count_verdicts, rank_sum, welch

pytestmark = pytest.mark.filterwarnings("error")


def table(*problems):
    """Each problem is the reference's sample and a rival's."""
    index = pd.MultiIndex.from_product(
        [range(len(problems)), [""], ["ours", "rival"]], names=["function", "variant", "label"]
    )
    return pd.DataFrame([sample for problem in problems for sample in problem], index, dtype=float)


@pytest.mark.parametrize("seeds", [6, 30])
def test_batches_agree_with_scipy_on_each_pair(seeds):
    samples = np.random.default_rng(seeds).lognormal(size=(12, 2, seeds)) * [[1], [2]]
    samples[::2] = samples[::2].round()  # ties in some problems must not affect the others
    errors = table(*samples)
    expected = [stats.ttest_ind(*pair, equal_var=False).pvalue for pair in samples]
    assert welch(errors, "ours")["p"].tolist() == pytest.approx(expected, rel=1e-6)
    found = rank_sum(errors, "ours")
    assert found["p"].tolist() == pytest.approx([stats.mannwhitneyu(*pair).pvalue for pair in samples])
    wins = [np.mean([(a < b) + (a == b) / 2 for a in ours for b in theirs]) for ours, theirs in samples]
    assert found["a12"].tolist() == pytest.approx(wins)


@pytest.mark.parametrize("test", [welch, rank_sum])
def test_samples_that_agree_tie(test):
    errors = table(
        ([0] * 5, [0] * 5),
        ([1e-12] * 5, [9e-9] * 5),
        ([300] * 5, [300 + 5e-13] * 5),
        ([1, 2, 3, 4, 5], [5, 4, 3, 2, 1]),
    )
    assert test(errors, "ours")[["p", "verdict"]].to_numpy().tolist() == [[1, "tie"]] * 4


@pytest.mark.parametrize("test", [welch, rank_sum])
def test_verdicts_speak_of_the_reference(test):
    low, high = [1, 2, 3, 4, 5], [11, 12, 13, 14, 15]
    found = test(table((low, high), (high, low), (low, low), ([0] * 5, [100] * 5)), "ours")
    assert found["verdict"].tolist() == ["better", "worse", "tie", "better"]
    assert count_verdicts(found).loc["rival"].to_dict() == {"better": 2, "tie": 1, "worse": 1}


def test_three_seeds_cannot_be_significant_by_ranks():
    # Two of the 20 ways to split six runs are this extreme; the normal approximation would say 0.047.
    assert rank_sum(table(([0, 0, 0], [1, 1, 1])), "ours").iloc[0].tolist() == [0.1, 1, "too few runs to test"]
