"""The `slurm.*` settings, and the arguments of dask-jobqueue that they stand for."""

import math
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from rlde.errors import InputError
from rlde.settings import Settings

_MEMORY = r"(?i)(\d+(?:\.\d+)?) ?([MGT])(?:i?B)?"


def _like(pattern: str, advice: str) -> Any:
    def check(value: object) -> object:
        if not (isinstance(value, str) and re.fullmatch(pattern, value)):
            raise ValueError(advice)
        return value

    return BeforeValidator(check)


def _listed(value: object) -> list[object]:
    """dask-jobqueue would take a lone string letter by letter."""
    items = value if isinstance(value, list | tuple) else [value]
    return [str(item) if type(item) is int else item for item in items]


Line = Annotated[str, _like(r".+", "write one line of text")]
Lines = Annotated[list[str], BeforeValidator(_listed)]
Count = Annotated[StrictInt, Field(ge=1)]
Memory = Annotated[str, _like(_MEMORY, "give a unit, as in 4000MB or 4GB")]
Time = Annotated[str, _like(r"(\d+-)?\d+(:\d+){0,2}|UNLIMITED|INFINITE", "write MINUTES, H:MM:SS or DAYS-H:MM:SS")]
Directive = Annotated[str, _like(r"-.+", "write an option of sbatch, such as --exclusive")]


class Scheduler(Settings):
    title: ClassVar[str] = "slurm.scheduler_options"

    host: Line | None = None
    interface: Line | None = None
    port: Annotated[StrictInt, Field(ge=0, le=65535)] | None = None
    contact_address: Line | None = None
    dashboard_address: Line = "127.0.0.1:0"


class Slurm(Settings):
    """What is None is left to dask-jobqueue's own configuration."""

    title: ClassVar[str] = "slurm"

    queue: Line | None = None
    account: Line | None = None
    job_name: Line | None = None
    walltime: Time = "24:00:00"
    memory: Memory = "2GB"
    job_mem: Memory | None = None
    cores: Count | None = None
    processes: Count | None = None
    job_cpu: Count | None = None
    job_extra_directives: Annotated[list[Directive], BeforeValidator(_listed)] | None = None
    job_directives_skip: Lines | None = None
    job_script_prologue: Lines | None = None
    worker_extra_args: Lines | None = None
    shebang: Line | None = None
    worker_command: Line | None = None
    protocol: Line | None = None
    python: Line | None = None
    nanny: bool = True
    death_timeout: Count | None = None
    local_directory: Line | None = None
    log_directory: Path | None = None
    shared_temp_directory: Line | None = None
    interface: Annotated[str, _like(r"[\w.:@-]+", "name a network interface, such as ib0")] | None = None
    security: bool = False
    scheduler_options: Scheduler = Field(default_factory=Scheduler)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.cores and (self.processes or 1) > self.cores:
            raise InputError(f"slurm.processes={self.processes} needs as many cores, but slurm.cores={self.cores}.")
        if not self.nanny and (self.processes or self.cores or 1) > 1:
            raise InputError("slurm.nanny=false allows only one process a job.")
        if self.job_mem and "memory" in self.model_fields_set:
            raise InputError("slurm.memory and slurm.job_mem both set a job's memory: give one.")
        return self

    @classmethod
    def of(cls, dotted: dict[str, Any]) -> Self:
        prefix = "scheduler_options."
        values = {key: value for key, value in dotted.items() if not key.startswith(prefix)}
        if inner := {key.removeprefix(prefix): value for key, value in dotted.items() if key not in values}:
            if "scheduler_options" in values:
                raise InputError("slurm.scheduler_options is given both whole and key by key.")
            values["scheduler_options"] = inner
        return cls(**values)

    @property
    def is_private(self) -> bool:
        """Whether the scheduler listens on 127.0.0.1, as it does until the user names a network."""
        return not (self.interface or self.scheduler_options.host or self.scheduler_options.interface)

    def arguments(self) -> dict[str, Any]:
        """Those of dask-jobqueue's SLURMCluster, which pastes them into a shell script as they are."""
        import dask

        given = self.model_dump(exclude_none=True, exclude={"log_directory"})
        for key in given.keys() & {"queue", "account", "job_name", "local_directory"}:
            if not (key == "local_directory" and re.fullmatch(r"[\w/.${}-]+", given[key])):  # such as $TMPDIR
                given[key] = shlex.quote(given[key])
        # SLURM limits the memory. Dask would pause a worker that nears it, perhaps for good.
        ours = ["--memory-limit", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        if self.is_private:
            given["scheduler_options"]["host"], given["interface"] = "127.0.0.1", ""
            ours += ["--host", "127.0.0.1"]
        theirs = given.get("worker_extra_args", dask.config.get("jobqueue.slurm.worker-extra-args"))
        return given | {
            "cores": self.cores or self.processes or 1,
            "processes": self.processes or self.cores or 1,
            "job_mem": _for_sbatch(self.job_mem or self.memory),  # dask-jobqueue would round up to whole gigabytes
            "python": self.python or dask.config.get("jobqueue.slurm.python") or shlex.quote(sys.executable),
            "security": self.security or None,
            "worker_extra_args": ours + theirs,
        }


def _for_sbatch(memory: str) -> str:
    ((number, unit),) = re.findall(_MEMORY, memory.upper())
    return f"{number}{unit}" if number.isdigit() else f"{math.ceil(float(number) * 1024 ** 'MGT'.index(unit))}M"
