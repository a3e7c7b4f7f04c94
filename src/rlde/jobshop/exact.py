"""Exact models, each solved on one thread. They minimise weight·makespan + (1 − weight)·largest load."""

from itertools import combinations
from typing import Any, NamedTuple

from rlde.errors import InputError
from rlde.jobshop.checker import check
from rlde.jobshop.instance import Instance, Schedule, timetable

_MAX_PAIRS = 500_000  # of operations that may meet on a machine: the MILP has two rows for each


class Answer(NamedTuple):
    schedule: Schedule | None  # None if none was found in time
    bound: float  # on the objective, from below
    optimal: bool


def _horizon(instance: Instance) -> int:
    """Time enough to run the operations one after another, on any machines."""
    return sum(max(times.values()) for times in instance.operations)


def _users(instance: Instance) -> dict[int, list[int]]:
    """By machine, the operations that can use it."""
    return {k: [o for o, times in enumerate(instance.operations) if k in times] for k in instance.machines}


def _constrain(instance: Instance, add: Any, starts: Any, uses: Any, makespan: Any, load: Any) -> None:
    """What both models share: one machine an operation, each job's order, and the two objectives."""
    for o, (times, (job, step)) in enumerate(zip(instance.operations, instance.places, strict=True)):
        add(sum(uses[o].values()) == 1)
        end = starts[o] + sum(time * uses[o][k] for k, time in times.items())
        add(end <= (starts[o + 1] if step + 1 < len(instance.jobs[job]) else makespan))
    for k, users in _users(instance).items():
        add(sum(instance.operations[o][k] * uses[o][k] for o in users) <= load)
    add(load <= makespan)  # redundant, but it lifts the solvers' bounds


def cp_sat(instance: Instance, seconds: float, seed: int, weight: float = 1.0) -> Answer:
    """OR-Tools' CP-SAT, with an optional interval for each operation on each of its machines."""
    from ortools.sat.python import cp_model

    model: Any = cp_model.CpModel()
    horizon, operations = _horizon(instance), instance.operations
    makespan, load, *starts = (model.new_int_var(0, horizon, "") for _ in range(2 + len(operations)))
    uses = [{k: model.new_bool_var("") for k in times} for times in operations]
    _constrain(instance, model.add, starts, uses, makespan, load)
    for k, users in _users(instance).items():
        interval = model.new_optional_fixed_size_interval_var
        model.add_no_overlap([interval(starts[o], operations[o][k], uses[o][k], "") for o in users])
    model.minimize(makespan if weight == 1 else weight * makespan + (1 - weight) * load)

    solver = cp_model.CpSolver()
    settings = solver.parameters
    settings.max_time_in_seconds, settings.random_seed, settings.num_workers = seconds, seed % 2**31, 1
    settings.catch_sigint_signal = False  # or Ctrl-C would pass for the time limit
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer(None, solver.best_objective_bound, False)
    machines = (next(k for k in use if solver.value(use[k])) for use in uses)
    found = check(instance, timetable(instance, machines, map(solver.value, starts)))
    return Answer(found, solver.best_objective_bound, status == cp_model.OPTIMAL)


def milp(instance: Instance, seconds: float, seed: int, weight: float = 1.0) -> Answer:
    """The paper's Eq. 31, by HiGHS: a binary orders each pair of operations that may share a machine."""
    import highspy

    users, horizon, operations = _users(instance), _horizon(instance), instance.operations
    if (pairs := sum(len(group) * (len(group) - 1) // 2 for group in users.values())) > _MAX_PAIRS:
        raise InputError(f"The MILP of {instance.name} would order {pairs:,} pairs, and the limit is {_MAX_PAIRS:,}.")
    model: Any = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}
    for option in (options | {"time_limit": float(seconds), "random_seed": seed % 2**31}).items():
        model.setOptionValue(*option)
    makespan, load = (model.addIntegral(0, horizon, share) for share in (weight, 1 - weight))
    starts = [model.addVariable(0, horizon) for _ in operations]
    uses = [{k: model.addBinary() for k in times} for times in operations]
    _constrain(instance, model.addConstr, starts, uses, makespan, load)
    leads: dict[tuple[int, int], Any] = {}
    for k, group in users.items():
        for a, b in combinations(group, 2):
            if instance.places[a][0] != instance.places[b][0]:
                if (a, b) not in leads:
                    leads[a, b] = model.addBinary()
                apart = 2 - uses[a][k] - uses[b][k]
                model.addConstr(starts[a] + operations[a][k] <= starts[b] + horizon * (apart + 1 - leads[a, b]))
                model.addConstr(starts[b] + operations[b][k] <= starts[a] + horizon * (apart + leads[a, b]))

    model.run()
    info, values = model.getInfo(), model.getSolution().col_value
    bound = max(info.mip_dual_bound, 0.0)
    if info.primal_solution_status != highspy.kSolutionStatusFeasible:
        return Answer(None, bound, False)
    machines = [next(k for k in use if values[use[k].index] > 0.5) for use in uses]
    found = check(instance, _tightened(instance, machines, [values[start.index] for start in starts]))
    return Answer(found, bound, weight * found.makespan + (1 - weight) * found.load <= bound + 1e-4)


def _tightened(instance: Instance, machines: list[int], starts: list[float]) -> Schedule:
    """The same order in whole numbers: the solver's starts are only right to within its tolerances."""
    times = [operation[k] for operation, k in zip(instance.operations, machines, strict=True)]
    middles = [round(2 * start + time) for start, time in zip(starts, times, strict=True)]
    free, ready, exact = dict.fromkeys(machines, 0), [0] * len(instance.jobs), [0] * len(times)
    for o in sorted(range(len(times)), key=middles.__getitem__):
        job, k = instance.places[o][0], machines[o]
        exact[o] = max(free[k], ready[job])
        free[k] = ready[job] = exact[o] + times[o]
    return timetable(instance, machines, exact)
