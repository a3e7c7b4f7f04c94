"""The benchmark suites and their protocols."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from importlib import import_module
from typing import TYPE_CHECKING

from rlde.errors import unknown
from rlde.numerics.sources import fingerprint

if TYPE_CHECKING:
    from rlde.problems.problem import Problem


def _percentages(dimension: int) -> Iterable[float]:
    return (0.01, 0.02, 0.03, 0.05)


def _geometric(dimension: int) -> Iterable[float]:
    return (dimension ** (k / 5 - 3) for k in range(16))


def _numbers(last: int, without: Iterable[int] = ()) -> tuple[int, ...]:
    return tuple(sorted(set(range(1, last + 1)).difference(without)))


@dataclass(frozen=True)
class Suite:
    name: str  # also that of its table's module in `cec`
    title: str
    defined: dict[int, tuple[int, ...]]  # the functions that the organisers' data cover, by dimension
    runs: int
    budgets: dict[int, int] | None = None  # by dimension; 10⁴·D otherwise
    shares: Callable[[int], Iterable[float]] = _percentages  # of the budget, where results are recorded
    withdrawn: tuple[int, ...] = ()
    variants: tuple[str, ...] = ("",)
    numbering: str = "the organisers' numbering"

    @property
    def dimensions(self) -> tuple[int, ...]:
        return tuple(sorted(self.defined))

    @property
    def module(self) -> str:
        return f"rlde.problems.cec.{self.name}"

    @property
    def code_version(self) -> str:
        return fingerprint(self.module)

    def functions(self, dimension: int) -> tuple[int, ...]:
        """Those that a study runs unless it names others."""
        if dimension not in self.defined:
            raise unknown(f"{self.title} dimension", dimension, self.dimensions)
        return tuple(number for number in self.defined[dimension] if number not in self.withdrawn)

    def check(self, function: int, dimension: int, variant: str = "") -> None:
        choices = self.functions(dimension)
        if function not in self.defined[dimension]:
            raise unknown(f"{self.title} {dimension}D function", function, choices)
        if variant not in self.variants:
            raise unknown(f"{self.title} variant", variant, [name or "(none)" for name in self.variants])

    def budget(self, dimension: int) -> int:
        return (self.budgets or {}).get(dimension, 10_000 * dimension)

    def checkpoints(self, dimension: int, max_evals: int) -> list[int]:
        """Every fiftieth of the budget, and the competition's own marks."""
        official = (int(share * max_evals + 1e-6) for share in self.shares(dimension))
        return sorted({*official, *(max_evals * k // 50 for k in range(1, 51))} - {0})


SUITES = {
    suite.name: suite
    for suite in (
        Suite("cec2013", "CEC2013", dict.fromkeys((2, 5, *range(10, 101, 10)), _numbers(28)), runs=51),
        Suite(
            "cec2014",
            "CEC2014",
            {2: _numbers(28, without=range(17, 23))} | dict.fromkeys((10, 20, 30, 50, 100), _numbers(30)),
            runs=51,
        ),
        Suite(
            "cec2017",
            "CEC2017",
            {2: _numbers(28, without=range(11, 21)), 20: _numbers(28, without=range(11, 20))}
            | dict.fromkeys((10, 30, 50, 100), _numbers(30)),
            runs=51,
            withdrawn=(2,),
            numbering="the numbering of the organisers' code (1 and 3–30; F2 is withdrawn)",
        ),
        Suite(
            "cec2020",
            "CEC2020",
            {5: _numbers(10, without=(7,))} | dict.fromkeys((10, 15, 20), _numbers(10)),  # F7 is NaN at 5D
            runs=30,
            budgets={5: 50_000, 10: 1_000_000, 15: 3_000_000, 20: 10_000_000},
            shares=_geometric,
        ),
        Suite(
            "cec2021",
            "CEC2021",
            dict.fromkeys((10, 20), _numbers(10)),
            runs=30,
            budgets={10: 200_000, 20: 1_000_000},
            shares=_geometric,
            variants=("basic", "bias", "shift", "rot", "bias_shift", "bias_rot", "shift_rot", "bias_shift_rot"),
        ),
        Suite(
            "cec2022",
            "CEC2022",
            {2: _numbers(12, without=(6, 7, 8)), 10: _numbers(12), 20: _numbers(12)},
            runs=30,
            budgets={10: 200_000, 20: 1_000_000},
            shares=_geometric,
        ),
    )
}
SUITES |= {
    f"{official}_opfunu": replace(
        SUITES[official],
        name=f"{official}_opfunu",
        title=f"opfunu's {SUITES[official].title}",
        defined=dict.fromkeys(dimensions, _numbers(last)),
        withdrawn=(),
        numbering=f"as opfunu 1.0.4 computes and numbers them (1–{last}), which is not as the organisers do",
    )
    for official, last, dimensions in (("cec2017", 29, (10, 30, 50, 100)), ("cec2022", 12, (10, 20)))
}


def suite(name: str) -> Suite:
    if name not in SUITES:
        raise unknown("suite", name, SUITES)
    return SUITES[name]


_find = suite  # `problem` has a parameter of that name


@lru_cache(maxsize=512)
def problem(suite: str, function: int, dimension: int, variant: str = "") -> "Problem":
    """A benchmark function, by its number in the suite. Call it on a point or on a batch of rows.

    Only CEC2021 has variants; its default is the hardest, "bias_shift_rot".
    """
    found = _find(suite)
    variant = variant or found.variants[-1]
    found.check(function, dimension, variant)
    function, dimension = int(function), int(dimension)
    name = f"{found.title} F{function} {dimension}D {variant}".strip()
    built = import_module(found.module).build(name, function, dimension, variant)
    return replace(built, remake=partial(problem, suite, function, dimension, variant))
