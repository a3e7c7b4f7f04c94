import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from rlde.cli.main import main
from rlde.problems.opfunu import opfunu_problem
from rlde.results import load_results

pytestmark = pytest.mark.usefixtures("in_process")
EXAMPLES = Path(__file__).parents[2] / "examples"


def run(line, status=0):
    assert main(f"run {line} report=false output=out".split()) == status
    return None if status == 2 else load_results("out")


def test_the_examples_run_on_the_exact_budget_and_an_edit_reruns_only_its_cells(capsys):
    shutil.copytree(EXAMPLES, "mine")
    line = "config=mine/my_study.yaml functions=[1,2] seeds=2 max_evals=2345"
    first = run(line)
    assert first["label"].unique().tolist() == ["My DE", "SciPy", "L-SHADE"]
    assert set(first["evaluations"]) == {2345}
    assert json.loads(first["settings"][0]) == {"population": 100, "p": 0.1, "patience": 50}
    with Path("mine/my_de.py").open("a") as file:
        file.write("# edited\n")
    capsys.readouterr()
    assert run(line)["error"].tolist() == first["error"].tolist()
    assert "12 runs, 8 cached, 4 to compute" in capsys.readouterr().err


def test_a_file_that_the_algorithm_imports_is_watched_too(capsys):
    Path("watched_a.py").write_text("import watched_b\ndef one(objective, rng):\n    objective(objective.lower)\n")
    for text in ("x = 1", "x = 2"):
        Path("watched_b.py").write_text(text)
        run("algorithm=a algorithm.a.function=watched_a.py:one functions=1 seeds=1")
        assert "0 cached" in capsys.readouterr().err


def test_own_and_opfunu_problems():
    runs = run(
        f"algorithm=lshade problems=[{EXAMPLES}/my_problem.py:ridge,opfunu:Booth] dimension=2 seeds=1 max_evals=5000"
    )
    assert runs["error"].abs().max() < 1e-8
    assert runs["function"].tolist() == [1, 2]


def test_opfunus_functions_work_without_pkg_resources():
    assert opfunu_problem("booth", 2)([0, 0]) == 7**2 + 5**2
    assert np.isfinite(opfunu_problem("F12017", 10)(np.zeros(10)))


def test_values_below_zero_are_not_ties():
    Path("low.py").write_text("import rlde\ndef slope(d):\n    return rlde.define(sum, [(-1, 1)] * d)\n")
    line = "run algorithm=[de,lshade] problems=low.py:slope dimension=10 seeds=4 max_evals=1000 output=out"
    assert main(line.split()) == 0
    assert "First places</th>" in Path("out/index.html").read_text(encoding="utf-8")
    assert ",-" in next(Path("out/tables").glob("*means_10.csv")).read_text()


@pytest.mark.parametrize(
    ("body", "message"),
    [("objective(objective.upper + 1)", "outside the bounds"), ("pass", "never called"), ("1 / 0", "ZeroDivision")],
)
def test_a_faulty_algorithm_fails_alone(body, message, capsys):
    Path("bad.py").write_text(f"def bad(objective, rng):\n    {body}\n")
    runs = run("algorithm=[bad,de] algorithm.bad.function=bad.py:bad functions=1 seeds=1 max_evals=200", status=1)
    assert runs["label"].tolist() == ["DE"]
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("algorithm=a algorithm.a.function=nowhere.py:f", "Cannot read"),
        (f"algorithm=a algorithm.a.function={EXAMPLES}/my_de.py", "FILE.py:FUNCTION"),
        (f"algorithm=a algorithm.a.function={EXAMPLES}/my_de.py:mine", "Choose from: my_de"),
        (f"algorithm=a algorithm.a.function={EXAMPLES}/my_de.py:my_de algorithm.a.patients=3", "Did you mean patience"),
        ("problems=opfunu:Booth dimension=10", "use dimension=2"),
        ("problems=opfunu:Bouth dimension=2", "Did you mean booth"),
    ],
)
def test_mistakes_are_named_before_any_work(line, message, capsys):
    run(line, status=2)
    assert message in capsys.readouterr().err


def test_a_dry_run_counts_and_computes_nothing(capsys):
    run("algorithm=de F=0.77 functions=1 seeds=2 max_evals=500")
    for _ in range(2):
        assert main("run algorithm=de F=0.77 functions=[1,3] seeds=3 max_evals=500 dry_run=true".split()) == 0
        assert "6 runs, 2 cached, 4 to compute; about 0:00:00" in capsys.readouterr().out
    assert not Path("outputs").exists()
