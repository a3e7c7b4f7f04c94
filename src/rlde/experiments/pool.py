"""Worker processes on this machine. Imports stay light, so that a worker is set up before NumPy loads."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from threadpoolctl import threadpool_limits


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    """Workers start with the first task, and are killed on leaving: they hold nothing that needs saving."""
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _set_up_worker) as pool:
        try:
            yield pool
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()


def _set_up_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    threadpool_limits(1)  # for libraries that the caller's script has loaded already
    threading.Thread(target=_follow, args=(multiprocessing.parent_process(),), daemon=True).start()


def _follow(parent: BaseProcess) -> None:
    """A worker whose parent was killed would wait for its next task for ever."""
    parent.join()
    os._exit(1)
