import numpy as np
import pytest
from analysis.synthetic import arms_of, make_study

from rlde.analysis.change import relative_change
from rlde.analysis.comparison import comparisons
from rlde.analysis.contrasts import contrasts
from rlde.results import Arm


def test_a_gain_is_relative_to_the_base_and_a_loss_is_bounded():
    assert relative_change([1, 4, 0, 5, 5e-9], [4, 1, 0, 0, 0]).tolist() == [-0.75, 0.75, 0, 1, 0]


def test_errors_that_are_both_next_to_nothing_hardly_differ():
    assert relative_change([1e-8, 0, 0], [4e-7, 0.005, 0.01]).tolist() == pytest.approx([-3.9e-5, -0.5, -1])
    assert relative_change([1e-8], [4e-7], floor=0).tolist() == pytest.approx([-0.975])


def table(error, arms, **fields):
    study = make_study(error, labels=list(arms), functions={10: list(range(1, 9))}, **fields)
    return contrasts(comparisons(study)[0], arms, pooled=True)


def test_worked_contrasts():
    factors = {"A": 1, "A half": 0.5, "A fivefold": 5, "A same": 1}
    found = table(lambda label, f, _, seed: factors[label] * 10.0**f * (1 + seed), arms_of("half", "fivefold", "same"))
    for column in ("change", "low", "high"):  # paired draws cancel the seeds' spread
        assert found[column].tolist() == pytest.approx([0, -0.5, 0.8, 0])
    assert found["mean_rank"].tolist() == [2.5, 1, 4, 2.5]
    assert found["verdict"].tolist() == ["tie", "better", "worse", "tie"]
    assert found["p_holm"].tolist() == pytest.approx([1, 2 * 2 / 2**8, 2 * 2 / 2**8, 1])


def test_the_largest_function_does_not_decide():
    found = table(
        lambda label, f, *_: (1e12 if f == 1 else 1) * (1 if label == "A" else 0.5 if f == 1 else 2), arms_of("x")
    )
    assert found.loc["A x", "change"] == pytest.approx((7 * 0.5 - 0.5) / 8)


def test_the_interval_is_as_wide_as_theory_says():
    generator = np.random.default_rng(1)
    found = table(lambda *_: generator.normal(100, 5), arms_of("x"), seeds=list(range(50))).loc["A x"]
    assert found.high - found.low == pytest.approx(2 * 1.96 * 0.05 * np.sqrt(2 / (50 * 8)), rel=0.15)


def test_trainings_are_pooled_each_against_its_own_base():
    arms = {}
    for seed in (1, 2):
        base = Arm(algorithm="A", changes={"training_seed": seed}, base=f"A training_seed={seed}")
        control = base.changed(changes={"ablation": "x", "training_seed": seed})
        arms |= {base.label(): base, control.label(): control}
    errors = dict(zip(arms, (1, 2, 4, 2), strict=True))
    found = table(lambda label, *_: errors[label], arms)
    assert found.index.tolist() == ["A", "A x"]
    assert found.loc["A x", ["change", "least", "most", "low", "high"]].tolist() == [0, -0.5, 0.5, -0.5, 0.5]
