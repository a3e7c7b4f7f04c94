"""Take what the cache has of some cells, have an executor compute the rest, and keep the runs as they come."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, field
from functools import cache as memoised
from queue import SimpleQueue
from typing import NamedTuple

import pyarrow as pa

from rlde.errors import InputError
from rlde.experiments import cache
from rlde.experiments.cell import Cell
from rlde.experiments.home import home
from rlde.experiments.worker import Fault, Turn, take_turn
from rlde.plugins import inputs


class Failure(NamedTuple):
    cell: Cell
    fault: Fault
    in_a_run: bool = True  # or else in its worker, which says nothing of the cell


@dataclass
class Task:
    """What is known of the cells that differ only in their label, which are computed once."""

    cells: list[Cell]
    seeds: list[int]
    runs: list[pa.Table]
    faults: dict[Fault, bool] = field(default_factory=dict)
    turns: int = 0  # under way

    def __post_init__(self) -> None:
        self.cell = self.cells[0]
        self.missing = sorted(set(self.seeds).difference(*(runs["seed"].to_pylist() for runs in self.runs)))
        self.cost = self.cell.cost * len(self.missing)

    def rows(self, cell: Cell) -> pa.Table:
        """In the order of the seeds, and under the cell's label."""
        known = pa.concat_tables(self.runs)
        if (found := known["seed"].to_pylist()) != self.seeds:
            row = {seed: i for i, seed in enumerate(found)}
            known = known.take(pa.array([row[seed] for seed in self.seeds if seed in row], pa.int64()))
        return known.set_column(cache.SCHEMA.get_field_index("label"), "label", pa.repeat(cell.label, len(known)))


class Watcher:
    """Told how the work goes. This one does nothing with it."""

    def advance(self, cost: int) -> None: ...

    def finished(self, task: Task) -> None: ...


class Work:
    def __init__(self, cells: list[Cell], seeds: list[int], caching: bool = True) -> None:
        self.cells, self.caching, self.state = cells, caching, memoised(inputs.state)
        alike = defaultdict(list)
        for cell in cells:
            alike[cell.key].append(cell)
        self.tasks = {key: Task(found, seeds, [self._cached(found[0])]) for key, found in alike.items()}

    def _cached(self, cell: Cell) -> pa.Table:
        return cache.load(cell, self.state) if self.caching else cache.SCHEMA.empty_table()

    def run(self, executor: Executor, watcher: Watcher | None = None) -> None:
        """A turn that leaves seeds untried is followed by two, so that slow runs spread over the workers."""
        watcher, ended = watcher or Watcher(), SimpleQueue[Future[Turn]]()
        pending: dict[Future[Turn], tuple[Task, Sequence[int]]] = {}
        if shared := home() if self.caching else None:
            shared.mkdir(parents=True, exist_ok=True)

        def submit(task: Task, seeds: Sequence[int]) -> None:
            pending[future := executor.submit(take_turn, task.cell, seeds, shared)] = task, seeds
            task.turns += 1
            future.add_done_callback(ended.put)

        todo = sorted((task for task in self.tasks.values() if task.missing), key=lambda task: -task.cost)
        for task in todo:
            task.cell.benchmark.prepare(task.cell.function)
        try:
            for task in todo:  # the long ones first, so that workers end together
                submit(task, task.missing)
            while pending:
                task, seeds = pending[future := ended.get()]
                left = self._keep(task, seeds, future, submit)
                del pending[future]
                watcher.advance(task.cell.cost * (len(seeds) - left))
                if not task.turns:
                    watcher.finished(task)
        except KeyboardInterrupt:
            for future, (task, seeds) in pending.items():
                if future.done() and not future.cancelled():
                    self._keep(task, seeds, future, lambda *_: None)
            raise

    def _keep(self, task: Task, seeds: Sequence[int], future: Future[Turn], submit: Callable[..., None]) -> int:
        """Returns how many of the turn's seeds are left."""
        task.turns -= 1
        if error := future.exception():
            turn = Turn(self._cached(task.cell), {}, [])  # its worker may have cached some before it died
            if isinstance(error, BrokenExecutor) and len(seeds) > 1 and any(map(len, [turn.runs, *task.runs])):
                turn = turn._replace(left=sorted(set(seeds) - set(turn.runs["seed"].to_pylist())))  # one seed's doing
            else:
                task.faults[Fault.of(error)] = False
        else:
            turn = future.result()
        task.runs.append(turn.runs)
        task.faults |= dict.fromkeys(turn.faults.values(), True)
        for half in filter(None, (turn.left[::2], turn.left[1::2])):
            submit(task, half)
        if self.caching and task.turns:
            cache.add(task.cell, turn.runs, home())
        elif self.caching:
            cache.gather(task.cell, turn.runs)
        return len(turn.left)

    def results(self) -> tuple[list[pa.Table], list[Failure]]:
        """Each cell's rows, and what failed. Where runs found one file in two states, only the present one counts."""
        tables = [self.tasks[cell.key].rows(cell) for cell in self.cells]
        failures = [Failure(cell, *fault) for cell in self.cells for fault in self.tasks[cell.key].faults.items()]
        for name in (name for name, states in self._states().items() if len(states) > 1):
            fault = Fault.of(InputError(f"{name.partition(':')[2]} changed while the study ran."))
            now = {name: inputs.state(name)}
            for k, (cell, table) in enumerate(zip(self.cells, tables, strict=True)):
                tables[k] = cache.without_stale(table, now.get)
                failures += [Failure(cell, fault, False)] * (len(tables[k]) < len(table))
        return tables, failures

    def files(self) -> dict[str, str]:
        """Those that the runs read, with their states."""
        return {name: min(states) for name, states in self._states().items()}

    def _states(self) -> dict[str, set[str]]:
        states = defaultdict(set)
        for text in {text for task in self.tasks.values() for runs in task.runs for text in cache.inputs_of(runs)}:
            for name, state in json.loads(text)["read"].items():
                states[name].add(state)
        return {name: found for name, found in states.items() if name.startswith("file:")}


def report_failures(failures: Sequence[Failure]) -> None:
    """One traceback, and a line for each of the first causes."""
    causes: dict[str, dict[str, None]] = defaultdict(dict)
    for cell, fault, _ in failures:
        causes[fault.cause][str(cell)] = None
    print(next((fault.traceback for _, fault, _ in failures if fault.traceback), ""), end="", file=sys.stderr)
    for cause, cells in list(causes.items())[:20]:
        more = f" and {len(cells) - 5} more cells" if len(cells) > 5 else ""
        print(f"rlde: {', '.join(list(cells)[:5])}{more} failed with {cause}", file=sys.stderr)
