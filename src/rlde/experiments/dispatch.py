"""An executor on Dask's workers whose every task ends: with its result, its error, or why the workers were lost.

Each worker is handed one task at a time. Runs then never share a process, and a death is laid at the right task's door.
"""

import asyncio
import multiprocessing
import pickle
import sys
import threading
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, NamedTuple, Protocol

from tqdm import tqdm

from rlde.errors import WorkersLost

DEATHS = 3  # of its workers, before a task is given up
SILENCE = 60.0  # seconds that a scheduler may take to answer


class WorkerKilled(BrokenExecutor):
    """A task kept killing its worker."""


class Source(Protocol):
    """Where workers come from."""

    set_up: Callable[[], None] | None  # runs on each worker before its first task

    def client(self) -> AbstractAsyncContextManager[Any]: ...

    def tend(self, workers: int, finished: Counter[str]) -> None:
        """Called while there is work, with the tasks that each worker has finished. Raises WorkersLost."""

    def blame(self, worker: str) -> str | None:
        """What is known of a worker's death, or None if its task was not the cause."""

    def close(self) -> None: ...


@dataclass(order=True)
class _Task:
    number: int
    call: Callable[[], Any] = field(compare=False)
    future: Future[Any] = field(compare=False)
    deaths: int = field(default=0, compare=False)


class _Worker(NamedTuple):
    name: str
    feeding: asyncio.Task[None]


def say(text: str) -> None:
    tqdm.write(f"rlde: {text}", file=sys.stderr)


class Dispatcher(Executor):
    """The cluster starts with the first task, and is run by an event loop in a thread of its own."""

    def __init__(self, source: Source) -> None:
        self._source, self._numbers, self._lock = source, count(), threading.Lock()
        self._pending: set[Future[Any]] = set()
        self._lost = ""  # the cause
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._ended = asyncio.Event()
        self._queue: asyncio.PriorityQueue[_Task] = asyncio.PriorityQueue()
        self._workers: dict[str, _Worker] = {}  # by address, as are the next two
        self._running: dict[str, _Task] = {}
        self._unfit: dict[str, str] = {}
        self._finished: Counter[str] = Counter()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        with self._lock:
            if self._lost:
                future.set_exception(WorkersLost(self._lost))
                return future
            self._pending.add(future)
            future.add_done_callback(self._forget)
            task = _Task(next(self._numbers), partial(fn, *args, **kwargs), future)
            self._loop.call_soon_threadsafe(self._queue.put_nowait, task)
            if not self._thread.ident:
                self._thread.start()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends what is under way too: workers hold nothing that needs saving."""
        self._lose("The cluster was closed.")
        self._source.close()
        if not self._thread.ident:
            self._loop.close()
        else:  # an attempt to reach somebody else's scheduler need not be seen through
            self._thread.join(20 if self._source.set_up else 3)

    def _forget(self, future: Future[Any]) -> None:
        with self._lock:
            self._pending.discard(future)

    def _lose(self, cause: str) -> None:
        with self._lock:
            if self._lost:
                return
            self._lost, pending = cause, list(self._pending)
            self._loop.call_soon_threadsafe(self._ended.set)
        for future in pending:
            _settle(future.set_exception, WorkersLost(cause))

    def _run(self) -> None:
        self._loop.set_exception_handler(lambda *_: None)  # Dask leaves failed tasks behind when it is cut off
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        try:
            async with self._source.client() as client:
                chores = [asyncio.create_task(self._guard(chore, client)) for chore in (self._watch, self._tend)]
                await self._ended.wait()
                for chore in chores + [worker.feeding for worker in self._workers.values()]:
                    chore.cancel()
        except Exception as error:
            self._lose(_cause(error))

    async def _guard(self, chore: Callable[..., Awaitable[None]], *args: Any) -> None:
        try:
            await chore(*args)
        except Exception as error:
            self._lose(_cause(error))

    async def _tend(self, client: Any) -> None:
        while client.status == "running":
            if self._pending:
                await asyncio.to_thread(self._source.tend, len(self._workers), self._finished.copy())
            await asyncio.sleep(0.2)
        raise _cut_off(client)

    async def _watch(self, client: Any) -> None:
        """Follow workers as they come and go."""
        while True:
            try:
                listed = (await asyncio.wait_for(client.scheduler.identity(n_workers=-1), SILENCE))["workers"]
            except OSError:
                raise _cut_off(client) from None
            # Dask pauses a worker that is short of memory, perhaps for good.
            able = {a: w for a, w in listed.items() if w["status"] == "running" or _is_busy(w)}
            if able and able.keys() <= self._unfit.keys() and self._pending:
                raise WorkersLost(self._unfit[next(iter(able))])
            for address in able.keys() - self._workers.keys():
                feeding = asyncio.create_task(self._guard(self._feed, client, address))
                self._workers[address] = _Worker(str(able[address]["name"]), feeding)
            gone = {address: self._workers.pop(address) for address in self._workers.keys() - able.keys()}
            for address, worker in gone.items():
                worker.feeding.cancel()
                self._unfit.pop(address, None)
            for address, worker in gone.items():
                if task := self._running.pop(address, None):
                    await self._retry(task, worker.name)
            await asyncio.sleep(0.2 + len(listed) / 100)

    async def _feed(self, client: Any, address: str) -> None:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError
        from distributed.protocol.pickle import dumps

        try:
            await client.run(_enlist, self._source.set_up, workers=[address])
        except Exception as error:
            self._unfit[address] = f"The worker at {address} cannot run rlde: {type(error).__name__}: {error}"
            return
        name = self._workers[address].name
        while True:
            task = await self._queue.get()
            if not (task.future.running() or task.future.set_running_or_notify_cancel()):
                continue
            self._running[address] = task
            try:
                # As bytes, or Dask would take the arguments apart in search of its own objects.
                result = await client.submit(_call, dumps(task.call), workers=[address], pure=False)
            except FutureCancelledError:
                raise _cut_off(client) from None
            except KilledWorker:
                await self._retry(self._running.pop(address), name)
                continue
            except Exception as error:
                if client.status != "running":
                    raise _cut_off(client) from None
                _settle(task.future.set_exception, error)
            else:
                _settle(task.future.set_result, result)
            del self._running[address]
            self._finished[name] += 1

    async def _retry(self, task: _Task, worker: str) -> None:
        known = await asyncio.to_thread(self._source.blame, worker)
        task.deaths += known is not None
        if task.deaths < DEATHS:
            self._queue.put_nowait(task)
        else:
            _settle(task.future.set_exception, WorkerKilled(f"Its worker died {DEATHS} times. {known}".strip()))


def _settle(setter: Callable[[Any], None], outcome: Any) -> None:
    with suppress(InvalidStateError):  # cancelled, or lost meanwhile
        setter(outcome)


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, WorkersLost) else f"Dask failed with {type(error).__name__}: {error}"


def _cut_off(client: Any) -> WorkersLost:
    where = f" at {client.scheduler.address}" if client.scheduler else ""
    return WorkersLost(f"The connection to Dask's scheduler{where} was lost.")


def _is_busy(worker: dict[str, Any]) -> bool:
    return bool(worker["metrics"].get("task_counts", {}).get("executing"))


def _enlist(set_up: Callable[[], None] | None) -> None:
    multiprocessing.current_process().daemon = False  # or a user's algorithm could start no processes
    if set_up:
        set_up()


def _call(pickled: bytes) -> Any:
    try:
        return pickle.loads(pickled)()
    except Exception:
        raise
    except BaseException as error:  # such as sys.exit's, which would end the worker or our event loop
        raise RuntimeError(f"The task raised {error!r}") from error
