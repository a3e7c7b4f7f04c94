"""Workers under Dask: on this machine, those of a running scheduler, or SLURM's jobs."""

import asyncio
import logging
import os
import signal
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any
from unittest.mock import patch

from rlde.errors import InputError, WorkersLost
from rlde.experiments.dispatch import Dispatcher, Source, say
from rlde.experiments.pool import end_helpers, settle_in
from rlde.experiments.slurm import Jobs
from rlde.experiments.slurm_settings import Slurm

CONNECTING = 15.0  # seconds to reach a scheduler
PATIENCE = 60.0  # seconds to wait for a scheduler's first worker, or for another when all have gone


@contextmanager
def dask_pool(workers: int, scheduler: str | None, slurm: Slurm | None) -> Iterator[Executor]:
    """With neither a scheduler's address nor SLURM's settings, a cluster on this machine."""
    if not (find_spec("distributed") and find_spec("dask_jobqueue")):
        raise InputError('Dask is an extra: run pip install ".[cluster]" in the checkout.')
    import dask
    from distributed.utils import silence_logging_cmgr

    source: Source = _Slurm(workers, slurm) if slurm else _Running(scheduler) if scheduler else _Local(workers)
    # Dask logs pages about each failure, whose cause the futures carry.
    quiet = partial(silence_logging_cmgr, logging.CRITICAL)
    own_environment = dask.config.set({"distributed.nanny.pre-spawn-environ": {}})  # or it would change this process's
    with quiet(), quiet(root="tornado.application"), own_environment, Dispatcher(source) as pool:
        yield pool


@asynccontextmanager
async def _connect(cluster: Any) -> AsyncIterator[Any]:
    from distributed import Client

    client = Client(cluster, timeout=CONNECTING, set_as_default=False, asynchronous=True)
    try:
        try:
            await client
        except (OSError, ValueError) as error:
            raise WorkersLost(f"Cannot reach Dask's scheduler at {cluster}: {error}.") from None
        yield client
    finally:
        with suppress(Exception):  # it may be trying to connect again
            await asyncio.wait_for(client.close(), 2)


def _set_up(folder: Path) -> None:
    settle_in()
    os.chdir(folder)


class _Running:
    """A scheduler whose workers are somebody else's to start."""

    set_up: Callable[[], None] | None = None

    def __init__(self, address: str) -> None:
        self.address, self.told, self.had_workers = address, False, False
        self.empty_since: float | None = None

    def client(self) -> Any:
        return _connect(self.address)

    def tend(self, workers: int, finished: Counter[str]) -> None:
        if workers:
            self.empty_since, self.told, self.had_workers = None, False, True
            return
        self.empty_since = self.empty_since or time.monotonic()
        waited, state = time.monotonic() - self.empty_since, "no workers" + " left" * self.had_workers
        if waited > PATIENCE / 12 and not self.told:  # a worker that is restarted is back sooner
            say(f"Dask's scheduler at {self.address} has {state}. Waiting up to {PATIENCE:.0f} s for one.")
            self.told = True
        if waited > PATIENCE:
            raise WorkersLost(f"Dask's scheduler at {self.address} has {state}, and none came in {PATIENCE:.0f} s.")

    def blame(self, worker: str) -> str | None:
        return ""

    def close(self) -> None:
        """They are not ours to stop."""


class _Local(_Running):
    def __init__(self, workers: int) -> None:
        super().__init__("127.0.0.1")
        self.workers, self.set_up = workers, partial(_set_up, Path.cwd())

    @asynccontextmanager
    async def client(self) -> AsyncIterator[Any]:
        from distributed import LocalCluster

        if os.name == "posix":  # workers inherit this thread's mask, so Ctrl-C cannot hit them while they start
            resource_tracker.ensure_running()  # which would lift the mask
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        here = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
        size = {"n_workers": self.workers, "threads_per_worker": 1, "memory_limit": 0}
        async with (
            LocalCluster(**here, **size, silence_logs=logging.CRITICAL, asynchronous=True) as cluster,
            _connect(cluster) as client,
        ):
            yield client
            for nanny in (nanny for nanny in cluster.workers.values() if nanny.pid):
                end_helpers(nanny.pid)


class _Slurm(Jobs):
    def __init__(self, workers: int, settings: Slurm) -> None:
        super().__init__(workers, settings)
        with patch("signal.signal"):  # on import it would make Ctrl-C exit with status 0, or fail in a thread
            from dask_jobqueue import SLURMCluster
        self.cluster = SLURMCluster
        self.set_up: Callable[[], None] | None = partial(_set_up, Path.cwd())

    @asynccontextmanager
    async def client(self) -> AsyncIterator[Any]:
        """dask-jobqueue starts the scheduler and writes the jobs' script. It would not notice their end."""
        async with self.cluster(**self.settings.arguments(), silence_logs=False, asynchronous=True) as cluster:
            address = cluster.scheduler.contact_address or cluster.scheduler_address
            self.job = partial(cluster.job_cls, address, **cluster.new_spec["options"])
            async with _connect(cluster) as client:
                yield client
