"""Workers' jobs in SLURM: submitted, watched, submitted again where that helps, and cancelled."""

import re
import shlex
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from rlde.errors import WorkersLost
from rlde.experiments.dispatch import say
from rlde.experiments.home import home
from rlde.experiments.slurm_settings import Slurm

TRIES = 3  # jobs in a row that may be cut short while no task finishes
PATIENCE = 300.0  # seconds without a worker, while squeue does not answer
ASKING = 1.0  # seconds between calls of squeue, and up to 30 times that while nothing changes
_CUT_SHORT = {"TIMEOUT", "PREEMPTED", "NODE_FAIL", "BOOT_FAIL"}
_DIED = {"FAILED", "OUT_OF_MEMORY", "COMPLETED", "GONE"}  # the last is ours, for a job that squeue has forgotten
_ENDED = _CUT_SHORT | _DIED | {"CANCELLED", "DEADLINE", "SPECIAL_EXIT"}


@dataclass
class _Job:
    id: str
    name: str  # of its workers, but for a suffix
    log: Path
    progress: int  # tasks that had finished when it was submitted
    tries: int  # jobs before it in a row that saw none finish
    state: str = "PENDING"
    reason: str = "None"

    def tail(self) -> str:
        with suppress(OSError), self.log.open("rb") as file:
            file.seek(max(0, self.log.stat().st_size - 20_000))
            lines = file.read().decode(errors="replace").splitlines()
            # Dask's farewells would push the error out of sight.
            telling = [line for line in lines if line.strip() and " - INFO - " not in line] or lines
            return f"Its log, {self.log}, " + ("ends:\n  " + "\n  ".join(telling[-10:]) if lines else "is empty.")
        return f"It wrote no log to {self.log}: slurm.log_directory must be a folder that the nodes share."


class Jobs:
    job: Callable[..., Any]  # dask-jobqueue's, given a name

    def __init__(self, wanted: int, settings: Slurm) -> None:
        self.settings, self.logs = settings, (settings.log_directory or home() / "slurm").expanduser().resolve()
        self._jobs: dict[str, _Job] = {}  # those not known to have ended, by name
        self._due = [0] * wanted  # jobs to submit, as their `tries`
        self._cluster: list[str] = []  # an option, if a directive sent the jobs to another cluster
        self._lock, self._closed = threading.Lock(), False
        self._cause, self._unanswered, self._said, self._workers = "", "", set[str](), 0
        self._changed = self._asked = self._answered = time.monotonic()

    def tend(self, workers: int, finished: Counter[str]) -> None:
        now = time.monotonic()
        if workers != self._workers or self._due:
            self._workers, self._changed, self._answered = workers, now, now
        if self._jobs and now - self._asked >= ASKING * min(30, 1 + (now - self._changed) / 5):
            self._ask()
            for job in [job for job in self._jobs.values() if job.state in _ENDED]:
                self._bury(job, finished)
            if self._jobs and not (workers or self._due):
                self._wait()
        while self._due and not self._closed:
            try:
                self._submit(finished.total(), self._due.pop())
            except WorkersLost as refusal:
                self._due.clear()
                self._give_up(str(refusal))
        if not self._jobs:
            raise WorkersLost(self._cause)

    def blame(self, worker: str) -> str | None:
        if time.monotonic() - self._asked > 0.1:  # once for workers that went together
            self._ask()
        job = self._jobs.get(worker.partition("-")[0])
        if not (job and (self._unanswered or job.state in {"RUNNING", *_DIED})):
            return None
        return f"If it lacked memory, raise slurm.memory. It was last in job {job.id}. {job.tail()}"

    def close(self) -> None:
        self._closed = True
        with self._lock:  # an sbatch under way must give its job's id first
            ids = [job.id for job in list(self._jobs.values())]
        try:
            if ids:
                _command("scancel", *self._cluster, *ids)
        except WorkersLost as error:
            say(f"Jobs {', '.join(ids)} may still be in SLURM's queue. {error}")

    def _submit(self, progress: int, tries: int) -> None:
        name = f"rlde_{uuid4().hex[:12]}"
        self.logs.mkdir(parents=True, exist_ok=True)
        job, log = self.job(name=name), self.logs / f"{name}.log"
        pattern = shlex.quote(str(log).replace("%", "%%"))
        job.job_header = f"#SBATCH -o {pattern}\n#SBATCH -e {pattern}\n{job.job_header}"
        with self._lock, TemporaryDirectory() as folder:
            if self._closed:
                return
            (script := Path(folder, "job.sh")).write_text(job.job_script(), encoding="utf-8")
            answer = _command("sbatch", str(script))
            if not (found := re.search(r"(?:batch job |^)(\d+)", answer, re.MULTILINE)):
                raise WorkersLost(f"sbatch gave no job's id: {answer.strip()!r}.")
            self._cluster = [f"--clusters={other}" for other in re.findall(r" on cluster (\S+)", answer)]
            self._jobs[name] = _Job(found[1], name, log, progress, tries)

    def _ask(self) -> None:
        if not (jobs := list(self._jobs.values())):
            return
        ids = ",".join(job.id for job in jobs)
        try:
            answer = _command("squeue", *self._cluster, "-h", "--states=all", "--format=%i %T %r", f"--jobs={ids}")
        except WorkersLost as error:
            answer = ""
            if "Invalid job id" not in str(error):  # its answer for a lone job that it has forgotten
                self._unanswered, self._asked = str(error), time.monotonic()
                return
        self._asked = self._answered = time.monotonic()
        self._unanswered = ""
        rows = {row[0]: row[1:] for line in answer.splitlines() if len(row := line.split(maxsplit=2)) > 1}
        for job in jobs:
            job.state, job.reason = [*rows.get(job.id, ["GONE"]), "None"][:2]
            if job.state == "GONE" and (why := re.search("DUE TO (TIME LIMIT|PREEMPTION)", job.tail())):
                job.state = "TIMEOUT" if why[1] == "TIME LIMIT" else "PREEMPTED"

    def _bury(self, job: _Job, finished: Counter[str]) -> None:
        del self._jobs[job.name]
        ended = f"SLURM job {job.id} ended" + f" as {job.state}" * (job.state != "GONE")
        tries = 0 if finished.total() > job.progress else job.tries + 1
        worked = any(worker.startswith(job.name) for worker in finished)
        if (job.state in _CUT_SHORT and tries < TRIES) or (job.state in _DIED and worked):
            self._once(f"{ended}. Jobs that end so are submitted again.", job.state)
            self._due.append(tries)
            return
        if job.state in _CUT_SHORT:
            ended += f", and no run finished in {TRIES} jobs in a row"
            ended += f". Raise slurm.walltime from {self.settings.walltime}" * (job.state == "TIMEOUT")
        elif job.state == "OUT_OF_MEMORY":
            ended += ". Raise slurm.memory"
        tail = job.tail()
        if self.settings.is_private and re.search("Timed out (trying to connect|starting)|start timed out", tail):
            ended += ". Other nodes reach the scheduler only if slurm.interface names their network"
        self._give_up(f"{ended}. {tail}")

    def _give_up(self, cause: str) -> None:
        self._cause = cause
        if any(job.state not in _ENDED for job in list(self._jobs.values())):
            self._once(f"Going on with fewer jobs. {cause}", "fewer")

    def _wait(self) -> None:
        job = next(iter(self._jobs.values()))
        if not self._unanswered:
            why = f" ({job.reason})" * (job.reason != "None")
            state = "queued" if job.state == "PENDING" else f"{job.state.lower()}, but has no worker"
            if job.state == "PENDING" or time.monotonic() - self._changed > 30:
                self._once(f"Waiting for SLURM: job {job.id} is {state}{why}.", f"{job.state}{why}")
        elif time.monotonic() - self._answered < PATIENCE:
            self._once(f"Waiting for SLURM's jobs, whose state is unknown. {self._unanswered}", "unknown")
        else:
            raise WorkersLost(f"SLURM job {job.id} has no worker. {self._unanswered} {job.tail()}")

    def _once(self, text: str, kind: str) -> None:
        if kind not in self._said and not self._closed:
            self._said.add(kind)
            say(text)


def _command(*words: str) -> str:
    try:
        # In a session of its own, so that Ctrl-C does not cut it short.
        done = subprocess.run(
            words, capture_output=True, text=True, errors="replace", timeout=120, start_new_session=True
        )
    except FileNotFoundError:
        raise WorkersLost(f"{words[0]} was not found. Use executor=slurm where SLURM's commands are.") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise WorkersLost(f"{words[0]} failed: {error}") from None
    if done.returncode:
        raise WorkersLost(f"{words[0]} failed: {(done.stderr or done.stdout).strip() or f'status {done.returncode}'}")
    return done.stdout
