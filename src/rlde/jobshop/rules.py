"""Dispatching rules."""

from rlde.jobshop.instance import Instance, Schedule, Task


def spt(instance: Instance) -> Schedule:
    """Shortest processing time: of the (operation, machine) pairs that can start soonest, start the shortest."""
    waiting = dict.fromkeys(range(len(instance.jobs)), (0, 0))  # by job: its next step, and when that is ready
    free = dict.fromkeys(instance.machines, 0)
    tasks = []
    while waiting:
        start, time, job, step, machine = min(
            (max(ready, free[machine]), time, job, step, machine)
            for job, (step, ready) in waiting.items()
            for machine, time in instance.jobs[job][step].items()
        )
        tasks.append(Task(job + 1, step + 1, machine, start, start + time))
        free[machine], waiting[job] = start + time, (step + 1, start + time)
        if step + 1 == len(instance.jobs[job]):
            del waiting[job]
    return Schedule(sorted(tasks))
