"""What every training has: a suite to learn on, a seed, and a record of how it went."""

import math
import time
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from rlde.algorithms.base import Count
from rlde.control.checkpoint import Checkpoint
from rlde.conventions import SOLVED
from rlde.engine.meter import Meter
from rlde.numerics.sources import fingerprint
from rlde.problems import suites
from rlde.problems.problem import Problem
from rlde.settings import Settings

Log = Callable[[dict[str, Any]], None]  # takes one epoch's points of the learning curves


def log_error(meter: Meter) -> float:
    return math.log10(max(meter.tally.best - meter.tally.optimum, SOLVED))


class Training(Settings):
    """The defaults are the full-length training."""

    algorithm: ClassVar[str]
    title: ClassVar[str]
    dimensions: ClassVar[tuple[int, ...]]  # of the shipped policies; if only one, it serves all

    suite: str
    functions: Annotated[tuple[int, ...], Field(min_length=1)] | None = None  # None is all of the suite's
    epochs: Count
    seed: Annotated[int, Field(ge=0)] = 1

    @abstractmethod
    def fit(self, problems: list[Problem], threads: Executor, log: Log) -> dict[str, np.ndarray]:
        """The policy's arrays. They must not depend on the number of threads."""

    @property
    def code_version(self) -> str:
        return fingerprint(type(self).__module__, suites.suite(self.suite).module)

    def check(self, dimension: int) -> None:
        for function in self._functions(dimension):
            suites.suite(self.suite).check(function, dimension)

    def problems(self, dimension: int) -> list[Problem]:
        return [suites.problem(self.suite, function, dimension) for function in self._functions(dimension)]

    def _functions(self, dimension: int) -> tuple[int, ...]:
        return self.functions or suites.suite(self.suite).functions(dimension)

    def run(
        self,
        dimension: int,
        workers: int = 1,
        on_epoch: Callable[[int, dict[str, float]], None] | None = None,
    ) -> Checkpoint:
        self.check(dimension)
        problems = self.problems(dimension)
        curves: dict[str, list[float]] = defaultdict(list)

        def log(points: dict[str, float]) -> None:
            for name, value in points.items():
                curves[name].append(float(value))
            if on_epoch:
                on_epoch(len(curves[name]), points)

        began = time.process_time()
        with ThreadPoolExecutor(workers) as threads:  # kernels release the interpreter's lock
            arrays = self.fit(problems, threads, log)
        record = {
            "suite": self.suite,
            "settings": self.model_dump(mode="json"),
            "seconds": time.process_time() - began,
            "code_version": self.code_version,
            "curves": dict(curves),
        }
        return Checkpoint(self.algorithm, dimension, arrays, record)
