"""Time rlde beside minionpy's compiled runner: CPU µs per evaluation, one core, equal populations.

    python benchmarks/speed.py [--evals-per-dimension 2000]

Minion is credited with its whole budget even where it stops early, which can only flatter it.
"""

import argparse
import os
import time
from contextlib import contextmanager

import minionpy

import rlde
from rlde.algorithms.catalogue import configure
from rlde.problems.suites import SUITES

PEERS = {"lshade": "LSHADE", "jso": "jSO", "jade": "JADE", "lsrtde": "LSRTDE"}
CASES = [("cec2017", 10), ("cec2017", 30), ("cec2017", 100), ("cec2022", 10), ("cec2022", 20)]


@contextmanager
def silence():
    """Minion prints its progress from C++."""
    saved, sink = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 1)
    yield
    os.dup2(saved, 1)


def seconds(work) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def ours(name: str, suite: str, dimension: int, budget: int) -> float:
    problems = [rlde.problem(suite, function, dimension) for function in SUITES[suite].defined[dimension]]
    rlde.minimize(problems[0], algorithm=name, max_evals=5000)
    spent = seconds(lambda: [rlde.minimize(p, algorithm=name, max_evals=budget, seed=1) for p in problems])
    return 1e6 * spent / (len(problems) * budget)


def minion(name: str, suite: str, dimension: int, budget: int) -> float:
    options = {"algo": PEERS[name], "popsize": configure(name).size(dimension), "year": int(suite[3:])}
    with silence():
        spent = seconds(
            lambda: minionpy.run_benchmark("cec", dimension=dimension, max_evals=budget, dump_results=False, **options)
        )
    return 1e6 * spent / (len(SUITES[suite].defined[dimension]) * budget)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--evals-per-dimension", type=int, default=2000)
    parser.add_argument("--algorithms", nargs="+", choices=PEERS, default=list(PEERS))
    options = parser.parse_args()
    print("| Algorithm | Suite | D | rlde | Minion | Ratio |\n|---|---|---|---|---|---|", flush=True)
    for name in options.algorithms:
        for suite, dimension in CASES:
            a, b = (f(name, suite, dimension, options.evals_per_dimension * dimension) for f in (ours, minion))
            print(f"| {name} | {suite} | {dimension} | {a:.3f} | {b:.2f} | {b / a:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
