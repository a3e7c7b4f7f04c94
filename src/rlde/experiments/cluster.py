"""Workers on other machines: a Dask cluster, or one that dask-jobqueue starts through SLURM."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any

from rlde.errors import InputError

_ONE_THREAD = {"cores": 1, "processes": 1}


@contextmanager
def dask_pool(workers: int, scheduler: str | None, slurm: dict[str, Any] | None) -> Iterator[Executor]:
    """With neither a scheduler's address nor SLURM's options, a cluster on this machine."""
    if not (find_spec("distributed") and find_spec("dask_jobqueue")):
        raise InputError('Dask is an extra: run pip install ".[cluster]" in the checkout.')
    from dask_jobqueue import SLURMCluster
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        cluster: Any = scheduler
        if slurm is not None:
            options: dict[str, Any] = {"memory": "2GB", "walltime": "24:00:00"} | _ONE_THREAD | slurm
            # Nodes can reach the scheduler only if the user names a network interface.
            listen = {"dashboard_address": "127.0.0.1:0"} | ({} if "interface" in slurm else {"host": "127.0.0.1"})
            try:
                cluster = stack.enter_context(SLURMCluster(**options, scheduler_options=listen))
            except (TypeError, ValueError) as error:
                raise InputError(f"dask-jobqueue refuses the slurm settings: {error}") from None
            cluster.scale(jobs=workers)
        elif not scheduler:
            local = LocalCluster(
                n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
            )
            cluster = stack.enter_context(local)
        # Without pure=False, Dask would take two equal calls for one.
        yield stack.enter_context(Client(cluster, timeout=15, set_as_default=False)).get_executor(pure=False)
