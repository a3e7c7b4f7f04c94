"""What a study runs on: one of our suites, or problems that the user names."""

from dataclasses import dataclass, replace
from functools import lru_cache

from rlde.errors import InputError
from rlde.numerics.sources import fingerprint
from rlde.plugins import Plugin
from rlde.problems import suites
from rlde.problems.opfunu import opfunu_problem
from rlde.problems.problem import Problem


@dataclass(frozen=True)
class Benchmark(suites.Suite):
    def problem(self, function: int, dimension: int, variant: str) -> Problem:
        return suites.problem(self.name, function, dimension, variant)

    def version(self, function: int) -> str:
        return self.code_version


@dataclass(frozen=True)
class OwnProblems(Benchmark):
    sources: tuple[Plugin | str, ...] = ()  # a function that makes the problem, or the name of one of opfunu's

    def problem(self, function: int, dimension: int, variant: str) -> Problem:
        return _made(self.sources[function - 1], dimension)

    def version(self, function: int) -> str:
        source = self.sources[function - 1]
        own = f"{source.name}.{source.version}" if isinstance(source, Plugin) else f"opfunu.{source.lower()}"
        return f"{own}.{fingerprint('rlde.problems.opfunu')[:8]}"

    def check(self, function: int, dimension: int, variant: str = "") -> None:
        super().check(function, dimension, variant)
        self.problem(function, dimension, variant)


def benchmark(suite: str, problems: list[str] | None, dimensions: list[int] | None) -> Benchmark:
    """A problem is FILE.py:FUNCTION or opfunu:NAME. They are numbered as listed."""
    if not problems:
        return Benchmark(**vars(suites.suite(suite)))
    if not dimensions:
        raise InputError("Give the dimension of your problems, as a number or a list.")
    sources = tuple(
        text.removeprefix("opfunu:") if text.startswith("opfunu:") else Plugin.named(text) for text in problems
    )
    names = [source.name if isinstance(source, Plugin) else f"opfunu's {source}" for source in sources]
    return OwnProblems(
        name="own",
        title="own problems",
        defined=dict.fromkeys(dimensions, tuple(range(1, len(sources) + 1))),
        runs=30,
        numbering=", ".join(f"F{k} = {name}" for k, name in enumerate(names, start=1)),
        sources=sources,
    )


@lru_cache(maxsize=512)
def _made(source: Plugin | str, dimension: int) -> Problem:
    if isinstance(source, str):
        return opfunu_problem(source, dimension)
    problem = source.load()(dimension)
    if not isinstance(problem, Problem) or problem.dimension != dimension:
        raise InputError(f"{source.name}({dimension}) must return rlde.define(...), with {dimension} pairs of bounds.")
    return replace(problem, name=f"{source.name} {dimension}D")
