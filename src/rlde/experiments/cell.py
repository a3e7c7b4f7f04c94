"""A cell is one algorithm on one problem. Its runs are what workers compute and the cache stores."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rlde.algorithms.base import Algorithm
from rlde.algorithms.own import Own
from rlde.experiments.benchmarks import Benchmark
from rlde.experiments.home import digest, portable
from rlde.experiments.machine import libraries
from rlde.plugins.plugin import Plugin
from rlde.problems.problem import Problem
from rlde.results import FORMAT_VERSION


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
            "settings": json.dumps(self.algorithm.settings, sort_keys=True),
            **self.versions,
        }

    @property
    def plugins(self) -> tuple[Plugin, ...]:
        algorithm = self.algorithm.function if isinstance(self.algorithm, Own) else None
        return tuple(filter(None, [self.benchmark.plugin(self.function), algorithm]))

    @cached_property
    def key(self) -> str:
        """Covers all that is known to decide a run before it starts, but its seed. Equal files may read unlike ones."""
        places = [portable(plugin.path) for plugin in self.plugins]
        versions = libraries(type(self.algorithm).__module__)
        return digest(FORMAT_VERSION, self.columns, self.stop_when_solved, places, versions)

    @property
    def cost(self) -> int:
        """Roughly proportional to the time of one run."""
        return self.max_evals * max(self.dimension, 1)

    def problem(self) -> Problem:
        return self.benchmark.problem(self.function, self.dimension, self.variant)
