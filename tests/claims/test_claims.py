import re

import numpy as np
import pytest
from analysis.synthetic import make_study, without

from rlde.analysis.comparison import comparisons
from rlde.claims.claim import Claim, papers
from rlde.claims.judge import judge
from rlde.claims.measures import MEASURES
from rlde.cli.conf import pipelines
from rlde.cli.search import plan_search
from rlde.cli.study import plan_study
from rlde.reports.build import write_report
from rlde.results import Arm, Study

pytestmark = pytest.mark.filterwarnings("error")

OFFSETS = {"A": [0, 0, 0, 20], "B": [10, 10, 0, 10], "C": [20, 20, 0, 0]}  # on F1 to F4; the seeds add 1 to 5
PAPERS = {"numbers": {"friedman": "Table 5"}, "seeds": [1, 2, 3, 4, 5], "functions": {10: [1, 2, 3, 4]}}


def worked(**fields):
    return make_study(lambda label, f, _, seed: OFFSETS[label][f - 1] + seed, **PAPERS | fields)


def claim(**fields):
    return Claim(**{"paper": "A", "of": "A", "says": "", "source": "", "studies": ["demo"], "table": ""} | fields)


def finding(*studies, **fields):
    return judge(claim(**fields), {study.record.name: (study.record, comparisons(study)) for study in studies})


@pytest.mark.parametrize(
    ("printed", "figures", "verdict"),
    [
        (3.0, (3.0, 0.1, 0.0, 0.1), "not reproduced"),  # the printed value, but no lead
        (None, (3.0, 0.1, -1.0, 0.1), "not reproduced"),
        (3.0, (3.29, 0.0, 1.0, 0.0), "reproduced"),
        (3.0, (3.31, 0.0, 1.0, 0.0), "same direction"),
        (3.0, (3.5, 0.2, 1.0, 0.0), "reproduced"),  # 1.96 · √2 · 0.2 = 0.55
        (3.0, (3.6, 0.2, 1.0, 0.0), "same direction"),
        ((1, 3), (2.0, 0.0, 1.0, 0.0), "reproduced"),
        ((1, 3), (0.8, 0.0, 1.0, 0.0), "same direction"),
        (None, (3.0, 0.0, 0.2, 0.1), "reproduced"),
        (None, (3.0, 0.0, 0.19, 0.1), "same direction"),
    ],
)
def test_the_rule(printed, figures, verdict):
    assert claim(printed=printed).verdict(*figures) == verdict


@pytest.mark.parametrize(
    ("fields", "value", "lead", "rival"),
    [
        ({"measure": "mean_rank"}, 7 / 4, 1 / 4, "B"),  # ranks 1 1 2 3, 2 2 2 2 and 3 3 2 1
        ({"measure": "mean_rank", "field": ["C"]}, 5.5 / 4, 1 / 4, "C"),
        ({"measure": "mean_rank", "rivals": ["C"]}, 7 / 4, 2 / 4, "C"),
        ({"measure": "mean_rank", "functions": [4]}, 3, -2, "C"),
        ({"measure": "first_places"}, 2, 1, "C"),  # F3, where all tie, is nobody's
        ({"measure": "welch_wins", "rivals": ["B"]}, 2 / 3, 1, "B"),
        ({"measure": "welch_losses", "rivals": ["B"]}, 1 / 3, 1, "B"),
        ({"measure": "wins", "of": "C", "rivals": ["A"]}, 1, -1, "A"),
        ({"measure": "change", "rivals": ["C"]}, 20 / 23 / 4, 20 / 23 / 4, "C"),
        ({"measure": "S2"}, 50, 50 - 50 * 7 / 8, "B"),
        ({"measure": "S1", "functions": [1, 2]}, 50, 50 - 50 / 11, "B"),  # the best errors are 1, 11 and 21
        ({"measure": "S22"}, 125, 25, "B"),  # 50 + 50 + 25 + 0, and B has 25 on each
    ],
)
def test_worked_measures(fields, value, lead, rival):
    found = finding(worked(), **fields)
    assert (found.value, found.lead, found.rival) == (pytest.approx(value), pytest.approx(lead), rival)
    assert not found.indicative


def test_a_claim_whose_test_cannot_reach_significance_is_not_testable():
    assert finding(worked(), measure="signed_rank").reason == "There are too few problems to test."
    assert finding(worked(seeds=[1, 2, 3]), measure="wins").reason == "There are too few runs to test."
    six = make_study(
        lambda label, f, _, seed: f * (label != "A") + seed, **PAPERS | {"functions": {10: [*range(1, 7)]}}
    )
    found = finding(six, measure="signed_rank")
    assert (found.value, found.lead) == (1, 21)


def test_errors_below_the_threshold_count_as_zero_before_any_mean():
    study = make_study(lambda label, *_: 9e-9 * (label == "A"), **PAPERS)
    assert finding(study, measure="mean_rank").value == 2


def test_the_uncertainty_of_a_mean_is_its_standard_error():
    gaps = np.random.default_rng(1).normal(0.5, 0.1, 400)
    study = make_study(**PAPERS | {"functions": {0: [1]}, "seeds": list(range(400)), "labels": ["A", "B"]})
    measures = [[("gap", gap)] for gap in (*gaps, *gaps + 0.01)]
    found = finding(Study(study.record, study.runs.assign(measures=measures)), measure="gap")
    assert (found.value, found.error) == (pytest.approx(gaps.mean()), pytest.approx(0.1 / 20, rel=0.2))
    assert (found.lead, found.lead_error) == (pytest.approx(0.01), pytest.approx(0, abs=1e-7))  # the runs are paired


def test_studies_pool_their_problems_or_their_algorithms():
    other = make_study(lambda label, *_: 1.0 + (label == "A"), name="other", suite="cec2022", **PAPERS)
    assert finding(worked(), other, studies=["demo", "other"], measure="mean_rank").value == (7 + 4 * 3) / 8
    best = make_study(lambda *_: 0.0, name="other", labels=["D"], **PAPERS | {"seeds": [1001]})
    assert finding(worked(), best, studies=["demo", "other"], measure="mean_rank").value == 11 / 4


def test_a_smaller_or_incomplete_study_is_indicative():
    assert finding(worked(caveat="Fewer runs."), measure="mean_rank").indicative
    found = finding(without(worked(), "function == 4 and label == 'B' and seed == 2"), measure="mean_rank")
    assert (found.value, found.indicative) == (pytest.approx(4 / 3), True)


@pytest.mark.parametrize(
    ("study", "fields", "reason"),
    [
        ({}, {"untestable": "No figure."}, "No figure."),
        ({}, {"dimension": 30}, "no runs at 30D"),
        ({}, {"studies": ["demo", "absent"]}, "needs the study absent"),
        ({}, {"of": "Z"}, "all the runs of Z"),
        ({}, {"rivals": ["Z"]}, "none of the rivals"),
        ({"numbers": {}}, {}, "ran on CEC2017"),
        ({"seeds": [1]}, {}, "no uncertainty"),
    ],
)
def test_what_cannot_be_tested_says_why(study, fields, reason):
    found = finding(worked(**study), measure="mean_rank", **fields)
    assert found.verdict == "not testable"
    assert reason in found.reason


def test_each_claim_names_what_the_pipelines_have():
    listed = pipelines()
    plans = {name: plan_study({"experiment": name}) for name in listed["studies"]}
    for search in (plan_search({"search": name}) for name in listed["searches"]):
        plans |= {(check := search.check_of(plan, search.initial)).name: check for plan in search.tuned_on}
    for paper in papers():
        assert f"{paper.name} constant_policy, training_seed=1" in plans[paper.controls].algorithms
        for one in (one for one in paper.claims if not one.untestable):
            labels = [label for name in one.studies for label in plans[name].algorithms]
            assert one.measure in MEASURES
            assert one.of in labels
            for pattern in (one.field or []) + (one.rivals or []):
                assert any(re.fullmatch(re.escape(pattern).replace(r"\*", ".*"), label) for label in labels), pattern


def test_a_report_opens_with_the_verdicts_and_the_controls(tmp_path):
    sizes = {"functions": {30: list(range(1, 9))}, "seeds": [1, 2, 3]}
    labels = ["RL-DE", "RL-DE no_refiner", "RL-DE no_phases", "RL-DE constant_policy", "RL-DE random_policy"]
    errors = dict(zip(labels, [2.0, 4.0, 1.0, 2.0, 4.0], strict=True))

    def study(name, labels, **fields):
        arms = {label: Arm(algorithm=label, base="RL-DE") for label in labels}
        fields |= sizes | {"name": name, "labels": labels, "design": "ablation", "arms": arms}
        return make_study(lambda label, *_: errors[label], **fields)

    ablation = study("rlde_ablation", labels[:3], numbers={"contrasts": "Table 12"}, caveat="Fewer runs.")
    page = write_report([study("rlde_controls", labels[::3] + labels[4:]), ablation], tmp_path).read_text("utf-8")
    opening = page[page.index("<section") : page.index("</section>")]
    shown = " ".join(re.sub(r"<[^>]*>", " ", opening).replace("&#39;", "'").split())
    assert "5 claims of the RL-DE paper: 1 reproduced, 0 same direction, 2 not reproduced, 2 not testable." in shown
    assert "worse without L-BFGS Table 12 – 50.0% ± 0.0% change in error" in shown
    assert "RL-DE no_refiner reproduced indicative" in shown
    assert "beat a constant choice? No, there is no clear difference." in shown
    assert "beat random choices? Yes. That control changes the error by +50.0% at 30D" in shown
    links = set(re.findall(r'href="#([^"]*)"', opening))
    assert "rlde_ablation_contrasts_30" in links
    assert all(f'id="{link}"' in page for link in links)
