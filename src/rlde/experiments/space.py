"""What a search may try for each setting."""

from typing import Any, NamedTuple

from numpy.random import Generator
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution


class Interval(NamedTuple):
    low: float
    high: float
    log: bool = False

    @property
    def values(self) -> list[float]:
        """Those worth checking in advance."""
        return [self.low, self.high]

    def distribution(self) -> BaseDistribution:
        return FloatDistribution(self.low, self.high, log=self.log)

    def holds(self, value: Any) -> bool:
        return isinstance(value, int | float) and self.low <= value <= self.high

    def draw(self, generator: Generator) -> Any:
        return generator.uniform(self.low, self.high)

    def encode(self, value: Any) -> Any:
        return float(value)

    def decode(self, drawn: Any) -> Any:
        return drawn


class Choice(NamedTuple):
    """Optuna draws an index, so that 0.3 stays 0.3. It treats numbers as ordered, and anything else as not."""

    values: list[Any]

    def distribution(self) -> BaseDistribution:
        if all(type(value) in (int, float) for value in self.values):
            return IntDistribution(0, len(self.values) - 1)
        return CategoricalDistribution(range(len(self.values)))

    def holds(self, value: Any) -> bool:
        return value in self.values

    def draw(self, generator: Generator) -> Any:
        return int(generator.integers(len(self.values)))

    def encode(self, value: Any) -> Any:
        return self.values.index(value)

    def decode(self, drawn: Any) -> Any:
        return self.values[drawn]


Space = dict[str, Interval | Choice]
