"""An instance as kernels see it: flat records, with room for one schedule."""

from typing import NamedTuple

import numpy as np

from rlde.engine.ranking import MEMBER
from rlde.jobshop.instance import Instance, Schedule, timetable
from rlde.numerics.arrays import Records, structure

# In each, the fields up to `end` are the instance's, and the rest are written by a decoder.
JOB = structure(first="i8", end="i8", waiting="i8", ready="i8")  # a range of operations
OPERATION = structure(job="i8", first="i8", end="i8", option="i8", start="i8", key="i8")  # a range of options
MACHINE = structure(first="i8", end="i8", queued="i8", load="i8")  # a range of slots
OPTION = structure(machine="i8", time="i8")
SLOT = structure(start="i8", end="i8")


class Shop(NamedTuple):
    jobs: Records
    operations: Records
    machines: Records
    options: Records  # of each operation in turn, the fastest first
    slots: Records  # when each machine is busy, in order
    ranking: Records  # room to sort keys


def _ranges(lengths: list[int], dtype: np.dtype) -> Records:
    records = np.zeros(len(lengths), dtype)
    records["end"] = np.cumsum(lengths)
    records["first"] = records["end"] - lengths
    return records


def new_shop(instance: Instance) -> Shop:
    index = {machine: k for k, machine in enumerate(instance.machines)}
    pairs = [(index[k], times[k]) for times in instance.operations for k in sorted(times, key=times.__getitem__)]
    options = np.array(pairs, OPTION)
    operations = _ranges([len(times) for times in instance.operations], OPERATION)
    operations["job"] = [job for job, _ in instance.places]
    return Shop(
        jobs=_ranges([len(job) for job in instance.jobs], JOB),
        operations=operations,
        machines=_ranges(np.bincount(options["machine"]).tolist(), MACHINE),
        options=options,
        slots=np.zeros(len(options), SLOT),
        ranking=np.zeros(3 * len(operations), MEMBER),
    )


def schedule_in(shop: Shop, instance: Instance) -> Schedule:
    """The one that was decoded last."""
    machines = shop.options["machine"][shop.operations["option"]]
    return timetable(instance, (instance.machines[k] for k in machines), shop.operations["start"].tolist())
