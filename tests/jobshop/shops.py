"""Instances for the tests, and their optima by trying everything."""

from functools import cache

from hypothesis import strategies as st

from rlde.jobshop import Instance

# Its optimum is 6, the length of job 2; job 1 then runs on machine 1 and, after job 2, on machine 2.
SMALL = Instance("small", [[{1: 3, 2: 5}, {2: 2}], [{2: 4}, {1: 2, 3: 6}]])
SMALL_TEXT = "2 3 1.5\n2 2 1 3 2 5 1 2 2\n2 1 2 4 2 1 2 3 6\n"


def instances(jobs=6, steps=5, machines=4, times=(0, 1, 2, 3, 5, 8, 13)):
    operation = st.dictionaries(st.integers(1, machines), st.sampled_from(times), min_size=1)
    job = st.lists(operation, min_size=1, max_size=steps)
    return st.builds(Instance, st.just("drawn"), st.lists(job, min_size=2, max_size=jobs))


def optimum(instance):
    @cache
    def finish(steps, ready, free):
        ends = []
        for j, job in enumerate(instance.jobs):
            for machine, time in job[steps[j]].items() if steps[j] < len(job) else ():
                k = instance.machines.index(machine)
                end = max(ready[j], free[k]) + time
                ends.append(finish(put(steps, j, steps[j] + 1), put(ready, j, end), put(free, k, end)))
        return min(ends, default=max(ready))

    def put(values, i, value):
        return (*values[:i], value, *values[i + 1 :])

    return finish((0,) * len(instance.jobs), (0,) * len(instance.jobs), (0,) * len(instance.machines))
