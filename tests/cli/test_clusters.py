"""Studies on Dask and SLURM end with their rows, or with the cause of their failure."""

import os

from rlde.cli.main import main
from rlde.results import load_results

STUDY = "run algorithm=de functions=[1,3] seeds=2 max_evals=2000 report=false"


def test_slurm_through_a_stand_in(monkeypatch, tmp_path):
    submit = 'job=$(cat "$1")\nbash -c "$job" >/dev/null 2>&1 &\necho "Submitted batch job $!"'  # its file is soon gone
    for name, body in {"sbatch": submit, "scancel": "exit 0"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    local = "slurm.death_timeout=5 slurm.worker_extra_args=['--no-dashboard','--host','127.0.0.1']"
    assert main(f"{STUDY} executor=slurm workers=1 {local} output=out".split()) == 0
    assert len(load_results("out")) == 4
