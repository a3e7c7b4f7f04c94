"""Run a study: take what the cache has, have an executor compute the rest, and keep each cell as it ends."""

import sys
from collections import deque
from concurrent.futures import Executor, Future
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

import pyarrow as pa

from rlde.algorithms.solve import warm_up
from rlde.experiments import cache
from rlde.experiments.cell import Cell, run_cell
from rlde.experiments.plan import Plan
from rlde.experiments.progress import progress_bar
from rlde.experiments.tracking import Tracker
from rlde.results import SCHEMA


class Task(NamedTuple):
    cell: Cell
    cached: pa.Table
    missing: list[int]  # seeds

    @property
    def cost(self) -> int:
        return self.cell.cost * len(self.missing)


class Failure(NamedTuple):
    cell: Cell
    error: BaseException


def run_study(plan: Plan, executor: Executor) -> tuple[pa.Table, list[Failure]]:
    """The study's rows, in the plan's order, and the cells that failed."""
    seeds = plan.seed_list
    tasks = [_task(cell, seeds) for cell in plan.cells()]
    runs = [_select(task.cached, task.cell, seeds) for task in tasks]
    todo = [i for i, task in enumerate(tasks) if task.missing]
    total, new = len(tasks) * len(seeds), sum(len(task.missing) for task in tasks)
    print(f"{plan.name}: {total:,} runs, {total - new:,} cached, {new:,} to compute", file=sys.stderr)

    _compile([tasks[i].cell for i in todo])
    finished: SimpleQueue[Future[pa.Table]] = SimpleQueue()
    pending = {}
    for i in sorted(todo, key=lambda i: -tasks[i].cost):  # the long ones first, so that workers end together
        future = executor.submit(run_cell, tasks[i].cell, tasks[i].missing)
        future.add_done_callback(finished.put)
        pending[future] = i

    failures = []
    unlogged = deque(i for i, task in enumerate(tasks) if not task.missing)
    tracker = Tracker(plan.name)
    with progress_bar(plan.name, sum(task.cost for task in tasks)) as bar:
        while pending or unlogged:
            if unlogged and finished.empty():  # MLflow's copy waits whenever there are runs to keep
                i = unlogged.popleft()
                tracker.log_cell(tasks[i].cell, runs[i])
                continue
            future = finished.get()
            task = tasks[i := pending.pop(future)]
            if error := future.exception():
                failures.append(Failure(task.cell, error))
            else:
                known = pa.concat_tables([task.cached, future.result()])
                cache.store(task.cell, known)
                runs[i] = _select(known, task.cell, seeds)
                unlogged.append(i)
            bar.set_postfix_str(f"{len(todo) - len(pending)}/{len(todo)} cells", refresh=False)
            bar.update(task.cost)
    return pa.concat_tables(runs), failures


def _task(cell: Cell, seeds: list[int]) -> Task:
    cached = cache.load(cell)
    return Task(cell, cached, sorted(set(seeds) - set(cached["seed"].to_pylist())))


def _select(known: pa.Table, cell: Cell, seeds: list[int]) -> pa.Table:
    """The rows of `seeds`, in their order and under the cell's label."""
    row = {seed: i for i, seed in enumerate(known["seed"].to_pylist())}
    runs = known.take(pa.array([row[seed] for seed in seeds if seed in row], pa.int64()))
    return runs.set_column(SCHEMA.get_field_index("label"), "label", pa.repeat(cell.label, len(runs)))


def _compile(cells: list[Cell]) -> None:
    """Compile here, once, what every worker would otherwise compile for itself."""
    seen: set[object] = set()
    for cell in cells:
        if new := {cell.algorithm.name, cell.function} - seen:
            seen |= new
            with suppress(Exception):  # the cell then fails in its worker too, and is reported
                warm_up(cell.problem(), cell.algorithm)
