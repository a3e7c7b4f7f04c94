"""CPU time, and a way to quieten the peers."""

import os
import time
from contextlib import contextmanager


def seconds(work, *args, **options) -> float:
    began = time.process_time()
    work(*args, **options)
    return time.process_time() - began


def least_seconds(work, *args, enough: float = 0.005) -> float:
    """For work too short to time once."""
    work(*args)
    times = [seconds(work, *args)]
    while sum(times) < enough or len(times) < 2:
        times.append(seconds(work, *args))
    return min(times)


@contextmanager
def silence():
    """Minion prints its progress from C++."""
    saved, sink = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 1)
    yield
    os.dup2(saved, 1)
