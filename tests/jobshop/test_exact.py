import pytest
from hypothesis import given, settings
from jobshop.shops import SMALL, instances, optimum

from rlde.errors import InputError
from rlde.jobshop import Instance, exact, sets
from rlde.jobshop.bounds import lower_bound
from rlde.jobshop.checker import check
from rlde.jobshop.rules import spt


@settings(max_examples=25)
@given(instances(jobs=3, steps=3, machines=3))
def test_cp_sat_and_the_milp_agree_with_trying_everything(instance):
    least = optimum(instance)
    for solver in exact.cp_sat, exact.milp:
        answer = solver(instance, 30, 1)
        assert answer.optimal
        assert check(instance, answer.schedule).makespan == least == pytest.approx(answer.bound, abs=1e-4)


@pytest.mark.parametrize("solver", [exact.cp_sat, exact.milp])
def test_the_weight_trades_makespan_for_load(solver):
    instance = Instance("trade", [[{1: 4}, {1: 4, 2: 5}]])
    quick, even = solver(instance, 30, 1).schedule, solver(instance, 30, 1, weight=0.5)
    assert (quick.makespan, quick.load, even.schedule.makespan, even.schedule.load) == (8, 8, 9, 5)
    assert even.bound == pytest.approx(7)


@pytest.mark.parametrize("solver", [exact.cp_sat, exact.milp])
def test_without_time_there_is_no_schedule(solver):
    answer = solver(sets.load("generated", 2), 1e-9, 1)
    assert (answer.schedule, answer.optimal) == (None, False)


def test_a_huge_milp_is_refused():
    with pytest.raises(InputError, match="1,999,000 pairs"):
        exact.milp(Instance("huge", [[{1: 1}]] * 2000), 1, 1)


@given(instances(jobs=3, steps=3, machines=3))
def test_the_optimum_lies_between_the_bound_and_spt(instance):
    assert lower_bound(instance) <= optimum(instance) <= check(instance, spt(instance)).makespan


@pytest.mark.parametrize(
    ("jobs", "bound"),
    [
        ([[{1: 3, 2: 4}, {1: 5, 2: 5}]], 8),  # the job
        ([[{2: 1}, {1: 4}, {4: 2}], [{3: 1}, {1: 4}, {5: 3}]], 11),  # machine 1, with the least head and tail
        ([[{1: 1, 2: 3}]] * 8, 6),  # six on the fast machine and two on the slow one
    ],
)
def test_each_bound_by_hand(jobs, bound):
    assert lower_bound(Instance("by hand", jobs)) == bound


def test_spt_by_hand():
    assert spt(SMALL).tasks == [(1, 1, 1, 0, 3), (1, 2, 2, 4, 6), (2, 1, 2, 0, 4), (2, 2, 1, 4, 6)]
    assert [task.start for task in spt(Instance("queue", [[{1: 5}], [{1: 1}], [{1: 3}]])).tasks] == [4, 0, 1]
