"""A report claims only what its data supports."""

import re
from math import inf

import pandas as pd
import pytest
from analysis.synthetic import arms_of, copied, make_study

from rlde.reports import build
from rlde.results import Study

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def report(tmp_path, monkeypatch):
    """The page, and each table's file by name. Figures are slow, so they are drawn only on request."""

    def report(*studies, drawn=False):
        if not drawn:
            monkeypatch.setattr(build, "render", lambda chart, caption, name: (f"<svg>{caption}</svg>", b""))
        page = build.write_report(studies, tmp_path).read_text(encoding="utf-8")
        return page, {path.name.removeprefix("demo_"): path.read_text("utf-8") for path in tmp_path.glob("tables/*")}

    return report


def test_tiny_and_infinite_errors_are_shown_and_drawn(report):
    def error(label, function, variant, seed):
        return inf if function == 3 or (label == "C" and seed < 2) else 1e-200 * seed * (1 + (label == "B"))

    study = make_study(error, suite="own", functions={10: [1, 3]})
    curves = study.runs["error"].map(lambda final: [inf, *[final] * 49])
    page, files = report(Study(study.record, study.runs.assign(curve=curves, solved_at=study.runs["seed"])), drawn=True)
    assert r"F1 & \textbf{2.00e-200} & 4.00e-200 & $\infty$" in files["means_10.tex"]
    assert "2 of 5 runs found no finite value" in files["means_10.tex"]
    assert ">no finite value</text>" in page
    assert not re.search(r"\b(nan|inf|1e-8|Missing)\b", page)


def test_identical_runs_are_named_and_not_tested(report, tmp_path):
    page, files = report(copied(make_study(labels=["A", "B"], seeds=list(range(30))), "A", "B"))
    assert "The runs of A and B are identical" in page
    for name in ("welch", "rank_sum", "performance_cost"):
        assert "10D & identical runs" in files[f"{name}.tex"]
        assert "identical runs" in files[f"{name}.csv"]
    assert pd.read_csv(tmp_path / "tables/demo_means_10.csv")[["welch_p", "rank_sum_p"]].isna().all(axis=None)


def test_a_test_that_cannot_tell_says_so_in_its_cell(report):
    page, files = report(make_study(functions={10: [1, 3]}, seeds=[1, 2, 3]))
    for name, what, times in (("wilcoxon_10", "problems", 2), ("friedman", "problems", 2), ("rank_sum", "runs", 2)):
        assert files[f"{name}.tex"].count(f"& too few {what} to test") == times
        assert f"too few {what} to test" in files[f"{name}.csv"]
    assert "no clear difference" not in page
    assert "critical_difference_10" not in page


def test_an_ablation_is_tested_against_its_base_alone(report, tmp_path):
    arms = arms_of("x", "y")
    page, files = report(make_study(labels=list(arms), arms=arms, design="ablation", reference="A y"))
    means = pd.read_csv(tmp_path / "tables/demo_means_10.csv").dropna(subset="rank_sum_p")
    assert (set(means["label"]), set(means["reference"])) == ({"A x", "A y"}, {"A"})
    assert "<dt>Base</dt><dd>A</dd>" in page
    assert "A y is" not in page
    assert files["contrasts_10.tex"].count("& too few problems to test") == 2


def test_one_seed_gives_no_interval(report):
    arms = arms_of("x")
    _, files = report(make_study(labels=list(arms), arms=arms, design="ablation", seeds=[1]), drawn=True)
    assert "& too few runs to test &" in files["contrasts_10.tex"]
    assert ",,,too few runs to test," in files["contrasts_10.csv"]
