"""Named sets of instances, each numbered from 1: three public ones, and two that are generated."""

import csv
from functools import cache
from pathlib import Path

from rlde.datasets import fetch
from rlde.errors import InputError, unknown
from rlde.jobshop.generator import generate
from rlde.jobshop.instance import Instance
from rlde.jobshop.reader import read

URL = "https://raw.githubusercontent.com/SchedulingLab/fjsp-instances/350c28ee848aba766f58e1629235915559ba6bab"

# The generator's jobs, machines, steps, options and longest time.
_GENERATED = {
    "generated": {"g1": (6, 4, 4, 3, 9), "g2": (10, 6, 6, 3, 9), "g3": (12, 5, 6, 4, 19), "g4": (15, 8, 8, 4, 19)},
    "generated_training": {
        "t1": (8, 4, 5, 2, 9),
        "t2": (10, 5, 5, 4, 19),
        "t3": (10, 8, 8, 3, 29),
        "t4": (14, 6, 7, 3, 19),
    },
}
SETS = ("brandimarte", "dauzere", "barnes", *_GENERATED)


@cache
def _public(collection: str) -> dict[str, dict[str, str]]:
    lines = Path(__file__).with_name("public.csv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(line for line in lines if not line.startswith("#"))
    return {row["name"]: row for row in rows if row["set"] == collection}


def names(collection: str) -> list[str]:
    if collection not in SETS:
        raise unknown("job-shop set", collection, SETS)
    return list(_GENERATED.get(collection) or _public(collection))


def _name(collection: str, number: int) -> str:
    known = names(collection)
    if not 1 <= number <= len(known):
        raise InputError(f"{collection} has the instances 1 to {len(known)}, not {number}.")
    return known[number - 1]


def _figure(collection: str, number: int, column: str) -> int | None:
    row = _public(collection).get(_name(collection, number))
    return int(row[column]) if row else None


def best_known(collection: str, number: int) -> int | None:
    """The least published makespan. Where it is not proved optimal, a schedule may beat it."""
    return _figure(collection, number, "upper")


def best_bound(collection: str, number: int) -> int | None:
    """The greatest published lower bound."""
    return _figure(collection, number, "lower")


def load(collection: str, number: int) -> Instance:
    name = _name(collection, number)
    if collection in _GENERATED:
        return generate(name, *_GENERATED[collection][name])
    sha256 = _public(collection)[name]["sha256"]
    return read(fetch(f"jobshop/{collection}", f"{name}.txt", f"{URL}/{collection}/{name}.txt", sha256))
