import pytest
from jobshop.shops import SMALL

from rlde.jobshop.checker import check
from rlde.jobshop.instance import Schedule, Task

GOOD = [Task(1, 1, 1, 0, 3), Task(1, 2, 2, 4, 6), Task(2, 1, 2, 0, 4), Task(2, 2, 1, 4, 6)]


def test_a_feasible_schedule_passes_in_any_order():
    schedule = check(SMALL, Schedule(GOOD[::-1]))
    assert (schedule.makespan, schedule.load) == (6, 6)


@pytest.mark.parametrize(
    ("index", "replacement", "fault"),
    [
        (0, [], "job 1, operation 1 is missing"),
        (0, [GOOD[0], GOOD[0]], "repeated"),
        (0, [GOOD[0], Task(3, 1, 3, 0, 1)], "does not exist"),
        (0, [Task(1, 1, 3, 0, 3)], "cannot use machine 3"),
        (0, [Task(1, 1, 1, 0, 2)], "needs the time 3"),
        (0, [Task(1, 1, 1, -1, 2)], "before time 0"),
        (3, [Task(2, 2, 1, 3, 5)], "job 2, operation 2 starts before operation 1 ends"),
        (1, [Task(1, 2, 2, 3, 5)], "overlap on machine 2"),
    ],
)
def test_each_fault_is_found(index, replacement, fault):
    with pytest.raises(ValueError, match=fault):
        check(SMALL, Schedule(GOOD[:index] + replacement + GOOD[index + 1 :]))
