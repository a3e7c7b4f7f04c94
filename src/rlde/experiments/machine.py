"""What decides a run's last bits and its time, beside the code."""

import platform
from functools import cache
from importlib.metadata import version

from llvmlite.binding import get_host_cpu_name
from numba import config

from rlde.numerics.sources import imported

_NUMERICAL = ("numba", "numpy", "scipy", "torch")


@cache
def machine() -> str:
    libraries = (f"{name} {version(name)}" for name in _NUMERICAL)
    return ", ".join([f"{platform.system()} {config.CPU_NAME or get_host_cpu_name()}", *libraries])


@cache
def libraries(module: str) -> dict[str, str]:
    """The versions of those that one of our algorithms or trainings computes with. opfunu brings the suites' data."""
    used = {name.partition(".")[0].replace("sklearn", "scikit-learn") for name in imported(module)}
    return {name: version(name) for name in {"opfunu"} | used & {*_NUMERICAL, "scikit-learn", "ortools", "highspy"}}
