import numpy as np
import pytest
from analysis.synthetic import arms_of, copied, make_study
from scipy import stats

from rlde.analysis.comparison import comparisons
from rlde.analysis.contrasts import contrasts
from rlde.analysis.ranks import signed_rank
from rlde.analysis.samples import rank_sum, welch
from rlde.results import Study

pytestmark = pytest.mark.filterwarnings("error")


def identical(study, **columns):
    cells = comparisons(Study(study.record, study.runs.assign(**columns)))[0].cells
    return cells.index[cells["identical"]].droplevel("variant").tolist()


def test_one_optimum_by_different_paths_is_a_sample():
    study = make_study(lambda *_: 300.0, functions={10: [1]})
    assert identical(study) == []
    assert identical(copied(study, "B")) == [(1, "B")]
    assert identical(copied(study, "B"), solved_at=study.runs["seed"] + 1) == []


def test_without_curves_it_takes_the_same_error_on_every_problem():
    errors = {"A": lambda f, seed: 7.0, "B": lambda f, seed: 7.0 + seed * (f == 3), "C": lambda f, seed: 0.0}
    study = make_study(lambda label, f, _, seed: errors[label](f, seed), functions={10: [1, 3]})
    assert identical(study, curve=None) == [(1, "A"), (3, "A")]


def test_runs_that_all_found_nothing_are_no_copies():
    assert identical(make_study(lambda *_: np.inf)) == []


def test_two_constants_are_tested_only_over_the_problems():
    arms = arms_of("x")
    study = make_study(lambda label, f, *_: f * len(label), labels=list(arms), functions={10: list(range(1, 9))})
    (each,) = comparisons(copied(study, *arms))
    for test in (rank_sum, welch):
        assert set(test(each.errors, "A")["verdict"]) == {"identical runs"}
        assert test(each.errors, "A")["p"].isna().all()
    assert signed_rank(each.means, "A").loc["A x", ["p", "verdict"]].tolist() == [2 / 2**8, "better"]
    row = contrasts(each, arms, pooled=True).loc["A x"]
    assert (np.isnan(row.low), row.no_interval, row.verdict) == (True, "identical runs", "worse")


@pytest.mark.parametrize("reference", ["A", "B"])
def test_a_sample_is_tested_against_a_constant(reference):
    sample = np.random.default_rng(0).normal(11, 1, 20)
    fields = {"labels": ["A", "B"], "functions": {10: [1]}, "seeds": list(range(20))}
    study = make_study(lambda label, f, _, seed: 10.0 if label == "A" else sample[seed], **fields)
    (each,) = comparisons(copied(study, "A"))
    assert welch(each.errors, reference)["p"].item() == pytest.approx(stats.ttest_1samp(sample, 10).pvalue)
    assert rank_sum(each.errors, reference)["p"].item() == pytest.approx(stats.binomtest(sum(sample > 10), 20).pvalue)
