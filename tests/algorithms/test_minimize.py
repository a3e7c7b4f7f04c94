import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from scipy.optimize import Bounds, OptimizeResult

import rlde
from rlde.errors import InputError

BOX = [(-5, 5)] * 3


def test_scalar_and_vectorised_objectives_give_one_result():
    one = rlde.minimize(lambda x: np.abs(x).sum(), BOX, max_evals=2e3, seed=4)
    many = rlde.minimize(lambda X: np.abs(X).sum(1), Bounds([-5] * 3, 5), max_evals=2000, seed=4, vectorized=True)
    assert isinstance(one, OptimizeResult)
    assert (one.x.tolist(), one.fun, one.nfev) == (many.x.tolist(), many.fun, 2000)


def test_an_unseeded_run_says_how_to_replay_it():
    problem = rlde.problem("cec2022", 1, 10)
    first, second = (rlde.minimize(problem, max_evals=500) for _ in range(2))
    assert second.fun != first.fun == problem(first.x) == rlde.minimize(problem, max_evals=500, seed=first.seed).fun


def test_an_objective_may_change_its_argument():
    def careless(x):
        x -= 1
        return x @ x

    assert rlde.minimize(careless, BOX, max_evals=5000, seed=1).x == pytest.approx([1, 1, 1], abs=1e-4)


def test_an_objectives_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        rlde.minimize(lambda x: 1 // int(abs(x[0]) > 0.01) * x[0] ** 2, BOX, seed=1)


def test_ctrl_c_ends_a_compiled_run():
    problem = rlde.problem("cec2017", 5, 10)
    rlde.minimize(problem, max_evals=1000)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        rlde.minimize(problem, max_evals=2e9)  # minutes of work
    assert time.monotonic() - began < 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bounds": None}, "pair for each"),
        ({"bounds": (0, 1)}, "pair for each"),
        ({"bounds": [(0, 1), (2, 1)]}, r"bounds\[1\].*reversed"),
        ({"bounds": [(0, np.inf)]}, r"bounds\[0\].*finite"),
        ({"bounds": [(0, None)]}, r"bounds\[0\].*finite"),
        ({"objective": lambda x: x}, "one number"),
        ({"objective": lambda x: None}, "one number"),
        ({"objective": lambda X: X.sum(), "vectorized": True}, "a number for each of the 54 rows"),
        ({"objective": lambda x: np.nan}, "NaN or \\+inf at all 100 points"),
        ({"algorithm": "l-shade"}, "Did you mean lshade"),
        ({"memroy": 5}, "Did you mean memory"),
        ({"p": 2}, "L-SHADE setting p=2"),
        ({"repair": "wrap"}, "'midpoint', 'clip', 'reflect' or 'redraw'"),
        ({"max_evals": 0}, "max_evals=0"),
        ({"max_evals": 10.5}, "max_evals=10.5"),
        ({"bounds": [(0, 1)] * 20_000}, "smaller population"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        rlde.minimize(**{"objective": np.sum, "bounds": BOX, "max_evals": 100} | arguments)


def test_minimize_imports_none_of_the_pipeline():
    script = "import sys, rlde; rlde.minimize(sum, [(0, 1)], max_evals=99); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "numba" in modules
    assert not {"torch", "hydra", "mlflow", "dvc", "pandas", "pyarrow", "matplotlib"} & set(modules)
