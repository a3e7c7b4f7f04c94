"""Is a schedule feasible? This shares no logic with the code that makes schedules."""

from collections.abc import Iterator
from itertools import pairwise

from rlde.jobshop.instance import Instance, Schedule, Task


def check(instance: Instance, schedule: Schedule) -> Schedule:
    """The schedule, if it is feasible. Otherwise a ValueError names the first fault."""
    for fault in _faults(instance, schedule.tasks):
        raise ValueError(f"The schedule of {instance.name} is not feasible: {fault}.")
    return schedule


def _name(task: Task) -> str:
    return f"job {task.job}, operation {task.operation}"


def _faults(instance: Instance, tasks: list[Task]) -> Iterator[str]:
    wanted = {(j, step): times for j, job in enumerate(instance.jobs, 1) for step, times in enumerate(job, 1)}
    for task in tasks:
        times = wanted.pop((task.job, task.operation), None)
        if times is None:
            yield f"{_name(task)} is repeated or does not exist"
        elif task.machine not in times:
            yield f"{_name(task)} cannot use machine {task.machine}"
        elif task.end - task.start != times[task.machine]:
            yield f"{_name(task)} needs the time {times[task.machine]}"
        elif task.start < 0:
            yield f"{_name(task)} starts before time 0"
    for job, step in wanted:
        yield f"job {job}, operation {step} is missing"
    for a, b in pairwise(sorted(tasks)):
        if a.job == b.job and b.start < a.end:
            yield f"{_name(b)} starts before operation {a.operation} ends"
    for a, b in pairwise(sorted(tasks, key=lambda task: (task.machine, task.start, task.end))):
        if a.machine == b.machine and b.start < a.end:
            yield f"{_name(a)} and {_name(b)} overlap on machine {a.machine}"
