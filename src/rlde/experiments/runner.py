"""Run a study: take what the cache has, have an executor compute the rest, and keep each cell as it ends."""

import sys
from collections import defaultdict, deque
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from queue import SimpleQueue
from typing import NamedTuple

import pyarrow as pa

from rlde.experiments import cache
from rlde.experiments.cell import Cell, run_cell
from rlde.experiments.home import digest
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


class Watcher:
    """Told how the work goes. This one does nothing with it."""

    def begin(self, tasks: list[Task]) -> None: ...

    def advance(self, task: Task) -> None: ...

    def finished(self, cell: Cell, runs: pa.Table) -> None: ...


def run_cells(
    cells: list[Cell], seeds: list[int], executor: Executor, watcher: Watcher | None = None
) -> tuple[list[pa.Table], list[Failure]]:
    """Each cell's rows, and the cells that failed. Cells that differ only in their label are computed once."""
    watcher, alike = watcher or Watcher(), defaultdict(list)
    for cell in cells:
        alike[cell.key].append(cell)
    tasks = {key: task_of(found[0], seeds) for key, found in alike.items()}
    known = {key: task.cached for key, task in tasks.items()}
    todo = sorted((task for task in tasks.values() if task.missing), key=lambda task: -task.cost)

    for task in todo:
        task.cell.benchmark.prepare(task.cell.function)
    finished: SimpleQueue[Future[pa.Table]] = SimpleQueue()
    pending = {}
    for task in todo:  # the long ones first, so that workers end together
        future = executor.submit(run_cell, task.cell, task.missing)
        future.add_done_callback(finished.put)
        pending[future] = task
    watcher.begin(list(tasks.values()))

    failures = []
    unseen = deque(cell for cell in cells if not tasks[cell.key].missing)
    while pending or unseen:
        if unseen and finished.empty():  # the watcher waits whenever there are runs to keep
            cell = unseen.popleft()
            watcher.finished(cell, _select(known[cell.key], cell, seeds))
            continue
        task = pending.pop(future := finished.get())
        if error := future.exception():
            failures += [Failure(cell, error) for cell in alike[task.cell.key]]
        else:
            known[task.cell.key] = cache.store(task.cell, future.result())
            unseen += alike[task.cell.key]
        watcher.advance(task)
    return [_select(known[cell.key], cell, seeds) for cell in cells], failures


class _StudyWatcher(Watcher):
    """Shows a progress bar, and copies each cell to MLflow."""

    def __init__(self, plan: Plan, key: str, stack: ExitStack) -> None:
        self.plan, self.key, self.stack = plan, key, stack

    def begin(self, tasks: list[Task]) -> None:
        print(tally(self.plan, tasks), file=sys.stderr)
        self.bar = self.stack.enter_context(progress_bar(self.plan.name, sum(task.cost for task in tasks)))
        self.tracker = Tracker(self.plan.name)

    def advance(self, task: Task) -> None:
        self.bar.update(task.cost)

    def finished(self, cell: Cell, runs: pa.Table) -> None:
        if self.tracker.last_study != self.key:
            self.tracker.log_cell(cell, runs)


def run_study(plan: Plan, executor: Executor) -> tuple[pa.Table, list[Failure]]:
    """The study's rows, in the plan's order, and the cells that failed."""
    cells = list(plan.cells())
    with ExitStack() as stack:
        watcher = _StudyWatcher(plan, digest([(cell.key, cell.label) for cell in cells], plan.seed_list), stack)
        runs, failures = run_cells(cells, plan.seed_list, executor, watcher)
    if not failures:
        watcher.tracker.close_study(watcher.key)
    return pa.concat_tables(runs), failures


def tally(plan: Plan, tasks: list[Task]) -> str:
    total, new = len(tasks) * len(plan.seed_list), sum(len(task.missing) for task in tasks)
    return f"{plan.name}: {total:,} runs, {total - new:,} cached, {new:,} to compute"


def task_of(cell: Cell, seeds: list[int]) -> Task:
    cached = cache.load(cell)
    return Task(cell, cached, sorted(set(seeds) - set(cached["seed"].to_pylist())))


def _select(known: pa.Table, cell: Cell, seeds: list[int]) -> pa.Table:
    """The rows of `seeds`, in their order and under the cell's label."""
    row = {seed: i for i, seed in enumerate(known["seed"].to_pylist())}
    runs = known if list(row) == seeds else known.take(pa.array([row[s] for s in seeds if s in row], pa.int64()))
    return runs.set_column(SCHEMA.get_field_index("label"), "label", pa.repeat(cell.label, len(runs)))
