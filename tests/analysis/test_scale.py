"""Errors of any size: tiny ones on one's own problems, and runs that found no finite value."""

from math import inf

import numpy as np
import pandas as pd
import pytest
from analysis.synthetic import arms_of, make_study
from scipy import stats

from rlde.analysis.change import relative_change
from rlde.analysis.comparison import comparisons
from rlde.analysis.contrasts import contrasts
from rlde.analysis.convergence import featured_problems, summarise_curves
from rlde.analysis.ranks import friedman, nemenyi, ranks, signed_rank
from rlde.analysis.samples import rank_sum, welch
from rlde.analysis.scores import score_2021
from rlde.results import Study

pytestmark = pytest.mark.filterwarnings("error")

ARMS = arms_of("x", "y")


def compared(errors, suite="own"):
    """From an array of algorithms × problems × seeds."""
    labels, (_, problems, seeds) = list(ARMS)[: len(errors)], np.shape(errors)
    fields = {"labels": labels, "functions": {10: list(range(problems))}, "seeds": list(range(seeds)), "suite": suite}
    return comparisons(make_study(lambda label, f, _, seed: errors[labels.index(label)][f][seed], **fields))[0]


def findings(each):
    tables = [ranks(each.means), nemenyi(each.means)[0], signed_rank(each.means, "A"), contrasts(each, ARMS, True)]
    tables += [rank_sum(each.errors, "A"), welch(each.errors, "A")]
    return [*(table.to_dict() for table in tables), friedman(each.means), featured_problems(each.means, [])]


@pytest.mark.parametrize("power", [-43, -664, 900])
def test_a_power_of_two_changes_nothing(power):
    errors = np.random.default_rng(abs(power)).lognormal([[[0]], [[1]], [[2]]], size=(3, 15, 6))
    errors[:, 0], errors[1, 1, 0] = 0, inf
    plain, scaled = compared(errors), compared(errors * 2.0**power)
    assert findings(scaled) == findings(plain)
    assert scaled.cells.loc[(2, "", "A"), "std"] / 2.0**power == pytest.approx(errors[0, 2].std(ddof=1))
    assert welch(scaled.errors, "A")["p"].iloc[-1] == pytest.approx(
        stats.ttest_ind(errors[0, -1], errors[2, -1], equal_var=False).pvalue
    )


def test_only_rounding_noise_ties():
    values = 10 ** np.random.default_rng(0).uniform(-200, 12, (100, 1)) * [1, 1]
    each = compared([values, values * (1 + 2e-13), values * (1 + 1e-11)])
    assert (ranks(each.means) == [1.5, 1.5, 3]).all(axis=None)
    assert signed_rank(each.means, "A")["equal"].tolist() == [100, 0]
    assert rank_sum(each.errors, "A")["a12"].tolist() == [0.5, 1] * 100
    assert welch(each.errors, "A")["p"].tolist() == [1, 0] * 100


def test_noise_is_relative_to_the_value_and_not_to_the_error():
    study = make_study(lambda label, *_: {"A": 0, "B": 6e-14, "C": 1e-9}[label], suite="own")
    (each,) = comparisons(Study(study.record, study.runs.assign(value=300 + study.runs["error"])))
    assert ranks(each.means).mean().tolist() == [1.5, 1.5, 3]


@pytest.mark.parametrize("floor", [0, 1e-8])
def test_changes_to_and_from_infinity(floor):
    assert relative_change([inf, 5, inf, inf], [5, inf, inf, 0], floor).tolist() == [1, -1, 0, 1]
    assert relative_change([1e-200], [4e-200], floor).tolist() == [0 if floor else -0.75]


@pytest.mark.parametrize("suite", ["own", "cec2021"])
def test_a_run_without_a_finite_value_ranks_last(suite):
    errors = np.random.default_rng(0).uniform(1, 2, (3, 15, 6)) * [[[1]], [[10]], [[inf]]]
    each = compared(errors, suite)
    assert each.cells["no_finite_value"].tolist() == [0, 0, 6] * 15
    assert ranks(each.means).mean().tolist() == [1, 2, 3]
    assert friedman(each.means)[0] == pytest.approx(30)
    for tests in (signed_rank(each.means, "A"), rank_sum(each.errors, "A"), welch(each.errors, "A")):
        assert set(tests["verdict"]) == {"better"}
    assert contrasts(each, ARMS, True).loc["A y", ["change", "low", "high"]].tolist() == [1, 1, 1]
    assert score_2021([each])["S21"].rank(ascending=False).tolist() == [1, 2, 3]


def test_quartiles_beside_infinite_errors():
    curves = [[inf, 1e-20], [inf, 2e-20], [inf, 3e-20], [inf, 4e-20], [1.0, inf]]
    runs = pd.DataFrame({"function": 1, "variant": "", "label": "A", "checkpoints": [[5, 9]] * 5, "curve": curves})
    found = summarise_curves(runs, 0).iloc[0]
    assert [found[name].tolist() for name in ("mean", "median", "upper")] == [[inf, inf], [inf, 3e-20], [inf, 4e-20]]
