import pandas as pd
import pytest
from analysis.synthetic import make_study

from rlde.analysis.comparison import comparisons
from rlde.analysis.cost import budget_shares
from rlde.analysis.scores import score_2021, trial_ranks


def runs_of(labels, error, solved_at=None):
    return pd.DataFrame({"label": list(labels), "function": 1, "variant": "", "error": error, "solved_at": solved_at})


def test_the_example_of_the_cec2022_report():
    # Best to worst. The first five solve the problem, and their final errors must not matter.
    runs = runs_of("PRQQRPQPRQPR", [9e-9, 0, 5e-9, 1e-9, 0, *range(1, 8)], [10, 20, 30, 40, 50, *[None] * 7])
    assert trial_ranks(runs.sample(frac=1, random_state=0)).to_dict() == {"P": 16, "Q": 18, "R": 14}


def test_a_tie_is_half_a_win():
    assert trial_ranks(runs_of("AABB", [300, 1, 300 + 1e-12, 400])).to_dict() == {"A": 3.5, "B": 0.5}


def test_a_worked_cec2021_score():
    errors = {"A": [(0, 8), (1, 1), (0, 0)], "B": [(2, 2), (4, 6), (0, 0)], "C": [(4, 6), (2, 2), (5e-9, 0)]}
    study = make_study(lambda label, f, _, seed: errors[label][f - 1][seed], functions={10: [1, 2, 3]}, seeds=[0, 1])
    table = score_2021(comparisons(study))
    assert table["SNE"].tolist() == [0 + 0.25, 0.5 + 1, 1 + 0.5]
    assert table["SR"].tolist() == [2 + 1 + 2, 1 + 3 + 2, 3 + 2 + 2]
    assert table["S21"].tolist() == pytest.approx([100, 50 / 6 + 250 / 6, 50 / 6 + 250 / 7])


def test_algorithms_that_solve_everything_share_the_full_score():
    assert score_2021(comparisons(make_study(lambda *_: 0.0)))["S21"].tolist() == [100] * 3


def test_budget_shares():
    spent = {"spent_trials": [50, 10], "spent_walks": [50, 0], "spent_restarts": 0, "spent_refinement": 0}
    shares = budget_shares(pd.DataFrame({"label": "A", "evaluations": [100, 10], **spent}))
    assert shares.loc["A"].tolist() == [0.75, 0.25, 0, 0]
