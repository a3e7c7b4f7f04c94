"""A cell is one algorithm on one problem. Its runs are what a worker computes and the cache stores."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

from rlde.algorithms.base import Algorithm
from rlde.experiments.benchmarks import Benchmark, Run
from rlde.experiments.home import digest
from rlde.problems.problem import Problem
from rlde.results import FORMAT_VERSION, SCHEMA


def described(value: object) -> str:
    """A default of a user's algorithm that JSON cannot hold. The code's version covers what it is."""
    return type(value).__name__


def versions(algorithm: Algorithm, benchmark: Benchmark, function: int, dimension: int) -> dict[str, str]:
    policy = algorithm.checkpoint(dimension)
    return {
        "code_version": f"{algorithm.code_version}-{benchmark.version(function)}",
        "policy_hash": policy.hash if policy else "",
    }


@dataclass(frozen=True)
class Cell:
    label: str
    algorithm: Algorithm
    benchmark: Benchmark
    function: int
    variant: str
    dimension: int
    max_evals: int
    checkpoints: list[int]
    stop_when_solved: bool
    versions: dict[str, str]

    def __str__(self) -> str:
        return " ".join(
            filter(None, [self.label, f"F{self.function}", self.variant, f"{self.dimension}D" * bool(self.dimension)])
        )

    @cached_property
    def columns(self) -> dict[str, Any]:
        """What its rows have in common. The label is left out, so that studies share runs."""
        return {
            "algorithm": self.algorithm.name,
            "suite": self.benchmark.name,
            "function": self.function,
            "variant": self.variant,
            "dimension": self.dimension,
            "max_evals": self.max_evals,
            "checkpoints": self.checkpoints,
            "settings": json.dumps(self.algorithm.settings, sort_keys=True, default=described),
            **self.versions,
        }

    @cached_property
    def key(self) -> str:
        """Covers everything that decides a run, but its seed."""
        return digest(FORMAT_VERSION, self.columns, self.stop_when_solved)

    @property
    def cost(self) -> int:
        """Roughly proportional to the time of one run."""
        return self.max_evals * max(self.dimension, 1)

    def problem(self) -> Problem:
        return self.benchmark.problem(self.function, self.dimension, self.variant)


def run_cell(cell: Cell, seeds: Sequence[int]) -> pa.Table:
    objective = cell.problem()
    cell.benchmark.warm_up(objective, cell.algorithm)
    rows = [_run(cell, objective, seed) for seed in seeds]
    if versions(cell.algorithm, cell.benchmark, cell.function, cell.dimension) != cell.versions:
        raise RuntimeError("the code or the policy changed while the study ran")
    return pa.Table.from_pylist(rows, SCHEMA)


def _run(cell: Cell, objective: Problem, seed: int) -> dict[str, Any]:
    start, run = time.thread_time(), Run(cell.function, cell.max_evals, seed, cell.checkpoints, cell.stop_when_solved)
    found = cell.benchmark.solve(objective, cell.algorithm, run)
    return {**cell.columns, **found, "seed": seed, "seconds": time.thread_time() - start}
