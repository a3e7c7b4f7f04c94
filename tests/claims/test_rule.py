"""The rule, on made-up figures and samples whose answers are known."""

from math import nan

import numpy as np
import pytest
from analysis.synthetic import make_study
from claims.made_up import PAPERS, finding, worked

from rlde.claims import rule

pytestmark = pytest.mark.filterwarnings("error")

SPREAD = np.array([-1, 1] * 10) * 19**0.5  # twenty runs whose mean is 0, with a standard error of 1


@pytest.mark.parametrize(
    ("lead", "error", "as_printed", "verdict"),
    [
        (0.2, 0.1, True, "reproduced"),
        (0.2, 0.1, False, "same direction"),
        (0.19, 0.1, True, "inconclusive"),
        (-0.19, 0.1, False, "inconclusive"),
        (-0.2, 0.1, True, "not reproduced"),
        (0.0, 0.0, True, "inconclusive"),
        (-1e-15, 0.0, True, "inconclusive"),
        (1.0, 0.0, True, "reproduced"),
        (1.0, nan, True, "inconclusive"),
    ],
)
def test_only_a_clear_lead_counts(lead, error, as_printed, verdict):
    assert rule.verdict(lead, error, as_printed) == verdict


@pytest.mark.parametrize(
    ("value", "error", "reached"),
    [(2.71, 0, True), (2.69, 0, False), (2.5, 0.2, True), (2.4, 0.2, False), (30, 0, True)],  # 1.96 · √2 · 0.2 = 0.55
)
def test_a_value_reaches_the_printed_one_within_a_tenth_or_the_noise(value, error, reached):
    assert rule.reaches(value, error, 3.0) == reached


def against(**rivals):
    """A's errors are all 100. Each rival is given by its mean's excess over that, and its standard error."""

    def error(label, function, variant, seed):
        excess, noise = rivals.get(label, (0, 0))
        return 100 + excess + noise * SPREAD[seed]

    return make_study(error, **PAPERS | {"labels": ["A", *rivals], "functions": {10: [1]}, "seeds": list(range(20))})


@pytest.mark.parametrize(
    ("rivals", "verdict", "rival"),
    [
        ({"B": (3, 1), "C": (5, 1)}, "reproduced", "B"),
        ({"B": (1, 1)}, "inconclusive", "B"),
        ({"B": (-1, 1)}, "inconclusive", "B"),
        ({"B": (0, 0)}, "inconclusive", "B"),
        ({"B": (-3, 1), "C": (5, 1)}, "not reproduced", "B"),
        ({"B": (1, 0.1), "C": (2, 3)}, "inconclusive", "C"),  # the least lead is clear, but a larger one is not
        ({"B": (-2, 3), "C": (-1, 0.1)}, "not reproduced", "C"),  # and the reverse
    ],
)
def test_each_rival_is_judged_by_its_own_noise(rivals, verdict, rival):
    found = finding(against(**rivals), measure="change")
    assert (found.verdict, found.rival) == (verdict, rival)


def test_an_excused_rival_decides_nothing():
    study = against(B=(-3, 1), C=(5, 1))
    assert finding(study, measure="change", excused=["B"]).verdict == "reproduced"
    assert finding(study, measure="change", rivals=["B"], excused=["B"]).verdict == "not testable"


def test_equal_algorithms_seldom_get_a_verdict():
    random, sizes = np.random.default_rng(0), PAPERS | {"labels": ["A", "B"]}
    studies = (make_study(lambda *_: random.lognormal(), **sizes) for _ in range(30))
    assert [finding(study, measure="change").verdict for study in studies].count("inconclusive") >= 26


def test_two_runs_that_do_not_overlap_are_no_certainty():
    found = finding(worked(seeds=[1, 2]), measure="mean_rank")
    assert (found.lead, found.verdict) == (1 / 4, "inconclusive")
    assert finding(worked(), measure="mean_rank").verdict == "reproduced"


@pytest.mark.parametrize(
    ("measure", "printed", "verdict"),
    [
        ("change", 0.1, "reproduced"),  # ours is 50%
        ("change", (0.1, 0.2), "reproduced"),
        ("change", (0.5, 0.9), "reproduced"),
        ("change", 0.7, "same direction"),
        ("mean_rank", 1.5, "reproduced"),  # ours is 1, and lower is better
        ("mean_rank", 0.5, "same direction"),
    ],
)
def test_an_effect_larger_than_printed_reproduces(measure, printed, verdict):
    assert finding(against(B=(100, 1)), measure=measure, printed=printed).verdict == verdict


def test_never_losing_is_judged_on_losses():
    fields = {"measure": "welch_losses", "rivals": ["B"], "printed": 0}
    runs = PAPERS | {"labels": ["A", "B"], "functions": {10: [1, 2, 3]}, "seeds": list(range(20))}

    def verdict(*excesses):
        study = make_study(lambda label, f, _, seed: 100 + (label == "B") * (excesses[f - 1] + SPREAD[seed]), **runs)
        return finding(study, **fields).verdict

    assert verdict(50, 50, 50) == "reproduced"
    assert verdict(50, 50, -50) == "not reproduced"  # though it wins more often than it loses
    assert verdict(50, 50, -2) == verdict(50, 50, -2.2) == "inconclusive"  # either side of significance


def test_a_claim_of_significance_needs_it():
    def verdict(measure, lost):
        sizes = PAPERS | {"labels": ["A", "B"], "functions": {10: list(range(1, 9))}}
        study = make_study(lambda label, f, *_: 10.0 + (label == "B") * (-f if f == lost else f), **sizes)
        return finding(study, measure=measure, printed=1).verdict

    for measure in ("signed_rank", "signed_rank_p"):  # with eight problems, R− may be 3 at most
        assert (verdict(measure, 3), verdict(measure, 4)) == ("reproduced", "same direction")


def test_scores_on_other_totals_are_compared_as_shares():
    fields = {"measure": "S22", "printed": 1250}  # A has 125 of our 300 points
    assert finding(worked(), **fields, out_of=3000).verdict == "reproduced"
    assert finding(worked(), **fields, out_of=2000).verdict == "same direction"
