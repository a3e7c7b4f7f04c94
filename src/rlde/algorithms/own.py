"""A user's function as an algorithm: `function(objective, rng, **settings)`."""

import inspect
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np
from pydantic import ConfigDict

from rlde.algorithms.base import Algorithm
from rlde.algorithms.metered import BudgetSpent, Objective
from rlde.engine.meter import Meter
from rlde.errors import InputError, unknown
from rlde.numerics.random import Stream, bits
from rlde.numerics.sources import fingerprint
from rlde.plugins import Plugin


class Own(Algorithm):
    """Its settings are the function's parameters after the first two."""

    model_config = ConfigDict(extra="allow")
    title: ClassVar[str] = "The algorithm"

    function: Plugin
    population: Any = None  # like `repair`, a setting only if the function has it
    repair: Any = None

    def __init__(self, /, function: Plugin, **settings: Any) -> None:
        defaults = self.parameters(function)
        for key in settings.keys() - defaults.keys():
            raise unknown(f"{function.name} setting", key, defaults)
        for key in (key for key in defaults.keys() - settings.keys() if defaults[key] is inspect.Parameter.empty):
            raise InputError(f"{function.name}'s setting {key} has no default, and is not given.")
        values: dict[str, Any] = defaults | settings | {"function": function}
        super().__init__(**values)

    @staticmethod
    def parameters(function: Plugin) -> dict[str, Any]:
        parameters = list(inspect.signature(function.load()).parameters.values())
        if len(parameters) < 2:
            raise InputError(f"{function.name} must take the objective and a random generator, then its settings.")
        return {p.name: p.default for p in parameters[2:] if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.function.name

    @property
    def settings(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.parameters(self.function)}

    @property
    def code_version(self) -> str:
        return self.function.version + fingerprint("rlde.operators", "rlde.algorithms.solve", __name__)[:8]

    def size(self, dimension: int) -> int:
        return 100  # all that depends on it is the length of a warm-up

    def run(self, meter: Meter, rng: Stream) -> None:
        with suppress(BudgetSpent):
            self.function.load()(Objective(meter, rng), np.random.default_rng(bits(rng)), **self.settings)
        if not meter.tally.spent:
            raise RuntimeError(f"{self.name} never called the objective")
