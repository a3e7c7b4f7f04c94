"""A flexible job shop, and a schedule for one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from rlde.errors import InputError

MAX_OPERATIONS = 20_000
MAX_MACHINES = 1_000
MAX_OPTIONS = 500_000  # (machine, time) pairs in all
MAX_TIME = 10**9

Operation: TypeAlias = dict[int, int]  # its time on each machine that can do it


@dataclass(frozen=True)
class Instance:
    name: str
    jobs: list[list[Operation]] = field(repr=False)  # each job's operations, in the order that they must run

    def __post_init__(self) -> None:
        if not (self.jobs and all(self.jobs) and all(self.operations)):
            raise InputError(f"{self.name} needs a job, each job an operation, and each operation a machine.")
        times = [time for operation in self.operations for time in operation.values()]
        for what, count, most in (
            ("operations", len(self.operations), MAX_OPERATIONS),
            ("machines", len(self.machines), MAX_MACHINES),
            ("(machine, time) pairs", len(times), MAX_OPTIONS),
        ):
            if count > most:
                raise InputError(f"{self.name} has {count:,} {what}, and the limit is {most:,}.")
        for time in times:
            if not (0 <= time <= MAX_TIME and time == int(time)):
                raise InputError(f"{self.name} has the time {time}; times are whole numbers from 0 to {MAX_TIME:,}.")

    @cached_property
    def operations(self) -> list[Operation]:
        """Job after job. Arrays with an entry for each operation are in this order."""
        return [operation for job in self.jobs for operation in job]

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """Each operation's job and its step in that job, from 0."""
        return [(j, step) for j, job in enumerate(self.jobs) for step in range(len(job))]

    @cached_property
    def machines(self) -> list[int]:
        """Those that some operation can use, numbered as in the input."""
        return sorted(set().union(*self.operations))


class Task(NamedTuple):
    job: int  # from 1
    operation: int  # from 1 in each job
    machine: int  # as in the input
    start: int
    end: int


@dataclass(frozen=True)
class Schedule:
    tasks: list[Task] = field(repr=False)

    @property
    def makespan(self) -> int:
        return max(task.end for task in self.tasks)

    @property
    def load(self) -> int:
        """The working time of the busiest machine."""
        loads: Counter[int] = Counter()
        for task in self.tasks:
            loads[task.machine] += task.end - task.start
        return max(loads.values())


def timetable(instance: Instance, machines: Iterable[int], starts: Iterable[int]) -> Schedule:
    """The schedule that gives the operations these machines and starts."""
    rows = zip(instance.places, instance.operations, machines, starts, strict=True)
    return Schedule([Task(j + 1, step + 1, k, start, start + int(times[k])) for (j, step), times, k, start in rows])
