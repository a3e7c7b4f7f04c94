import math

import pandas as pd
import pytest
from analysis.synthetic import make_study, without

from rlde.analysis.comparison import comparisons
from rlde.errors import InputError
from rlde.results import Study


def test_mean_and_deviation_count_tiny_errors_as_zero():
    errors = [-1e-13, 9e-9, 3.0, 5.0]
    (found,) = comparisons(make_study(lambda label, function, variant, seed: errors[seed], seeds=[0, 1, 2, 3]))
    cell = found.cells.loc[3, "", "B"]
    assert (cell["runs"], cell["mean"]) == (4, 2.0)
    assert cell["std"] == pytest.approx(math.sqrt((4 + 4 + 1 + 9) / 3))


def test_the_order_of_rows_does_not_matter():
    study = make_study(labels=["Z", "A", "M"], functions={30: [5, 1], 10: [1]})
    shuffled = Study(study.record, study.runs.sample(frac=1, random_state=1))
    assert [each.dimension for each in comparisons(shuffled)] == [10, 30]
    expected = study.runs.query("dimension == 30").pivot_table("error", "function", "label")
    means = comparisons(shuffled)[1].means
    assert list(means) == ["Z", "A", "M"]
    assert means.to_numpy() == pytest.approx(expected.loc[[5, 1], ["Z", "A", "M"]].to_numpy())


def test_the_same_errors_in_another_order_have_the_same_mean():
    errors = {"A": [1e16, 1.0, 1.0], "B": [1.0, 1.0, 1e16]}
    study = make_study(lambda label, function, variant, seed: errors[label][seed], labels=["A", "B"], seeds=[0, 1, 2])
    means = comparisons(study)[0].means
    assert means["A"].equals(means["B"])


def test_variants_are_separate_problems():
    study = make_study(lambda label, function, variant, seed: len(variant), variants=["shift", "shift_rot"])
    means = comparisons(study)[0].means
    assert len(means) == 6
    assert means.loc[4, "A"].to_dict() == {"shift": 5, "shift_rot": 9}


def test_a_short_cell_takes_its_problem_out_for_everyone():
    (found,) = comparisons(without(make_study(), "label == 'B' and function == 3 and seed >= 3"))
    assert found.cells.loc[(3, "", "B"), "missing_seeds"] == [3, 4]
    assert list(found.means.index) == [(1, ""), (4, "")]
    assert found.runs.groupby("label").size().to_dict() == {"A": 10, "B": 10, "C": 10}
    assert found.errors.shape == (6, 5)


def test_an_absent_algorithm_leaves_the_others_comparable():
    (found,) = comparisons(without(make_study(), "label == 'B'"))
    assert (list(found.means), len(found.means)) == (["A", "C"], 3)
    assert found.cells.xs("B", level="label")["runs"].tolist() == [0, 0, 0]


def test_a_run_without_an_error_is_missing():
    (found,) = comparisons(make_study(lambda *run: math.nan if run == ("C", 4, "", 2) else 1.0))
    assert found.cells.loc[(4, "", "C"), "missing_seeds"] == [2]
    assert len(found.means) == 2


def test_a_repeated_run_is_refused():
    study = make_study()
    with pytest.raises(InputError, match="seed 1 of A on F1 at 10D more than once"):
        comparisons(Study(study.record, pd.concat([study.runs, study.runs.iloc[[1]]])))
