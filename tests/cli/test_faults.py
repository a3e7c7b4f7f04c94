"""Whatever goes wrong, finished runs survive and the rerun gives the same rows."""

import errno
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rlde.cli.main import main
from rlde.experiments import cache
from rlde.results import load_results

RLDE = Path(sys.executable).with_name("rlde")
STUDY = "run algorithm=[de,jade] functions=[1,3,4,5] seeds=2 max_evals=2000 report=false"

# Random search. Once, for one of its cells, it ends its own process.
FRAGILE = """
import os, pathlib
def fragile(objective, rng, always=False):
    objective(rng.uniform(objective.lower, objective.upper, (50, objective.dimension)))
    fuse = pathlib.Path(__file__).with_name("fuse")
    if always:
        os._exit(9)
    try:
        fuse.unlink()
    except FileNotFoundError:
        return
    os._exit(9)
"""
WITH_FRAGILE = f"{STUDY.replace('jade', 'x')} algorithm.x.function=fragile.py:fragile workers=2"


def rows(folder):
    return load_results(folder)[["label", "function", "seed", "error", "evaluations"]].to_numpy().tolist()


def run(line, output, status=0):
    assert main([*line.split(), f"output={output}"]) == status
    return rows(output) if Path(output, "study.json").exists() else None


@pytest.fixture(autouse=True)
def empty_cache(home):
    shutil.rmtree(home / "runs", ignore_errors=True)


@pytest.fixture
def expected(home):
    found = run(f"{STUDY} workers=1", "expected")
    shutil.rmtree(home / "runs")
    return found


def test_a_dead_worker_costs_nothing_locally_or_on_dask(home):
    from distributed import LocalCluster

    Path("fragile.py").write_text(FRAGILE)
    Path("fuse").touch()
    local = run(WITH_FRAGILE, "local")
    assert (len(local), Path("fuse").exists()) == (16, False)

    shutil.rmtree(home / "runs")
    Path("fuse").touch()
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        assert run(f"{WITH_FRAGILE} executor=dask scheduler={cluster.scheduler_address}", "dask") == local
    assert not Path("fuse").exists()


def test_a_cell_that_always_kills_its_worker_fails_alone(capsys):
    Path("fragile.py").write_text(FRAGILE)
    line = WITH_FRAGILE.replace("[1,3,4,5]", "1") + " algorithm.x.always=true"
    assert [row[0] for row in run(line, "out", status=1)] == ["DE", "DE"]
    assert "x F1 10D failed with BrokenProcessPool" in capsys.readouterr().err


def test_kill_and_two_studies_at_once(expected, home):
    def start(output):
        return subprocess.Popen(
            [RLDE, *STUDY.split(), "workers=1", f"output={output}"], stderr=subprocess.PIPE, text=True
        )

    with start("a") as killed:
        while killed.poll() is None and not list(home.glob("runs/*.parquet")):
            time.sleep(0.002)
        killed.kill()
    both = [start("a"), start("b")]
    printed = [process.communicate()[1] for process in both]
    assert [process.returncode for process in both] == [0, 0]
    assert not any(" 0 cached" in text for text in printed)
    assert rows("a") == rows("b") == expected


@pytest.mark.usefixtures("in_process")
def test_a_full_disk(expected, monkeypatch, capsys):
    written, write = [], cache.pq.write_table

    def filling(table, path, **options):
        if len(written) == 3 and "runs" in path.parts:
            path.write_bytes(b"PAR1")
            raise OSError(errno.ENOSPC, "No space left on device")
        written.extend([path] * ("runs" in path.parts))
        write(table, path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(cache.pq, "write_table", filling)
        assert run(STUDY, "out", status=1) is None
    assert "No space left" in capsys.readouterr().err
    assert run(STUDY, "out") == expected
    assert "16 runs, 6 cached" in capsys.readouterr().err


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize("spoil", [Path.mkdir, lambda path: path.write_text("not a database" * 99)])
def test_an_unusable_mlflow_store(expected, spoil, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("RLDE_HOME", str(tmp_path))
    spoil(tmp_path / "mlflow.db")
    assert run(STUDY, "out") == expected
    assert capsys.readouterr().err.count("going on without MLflow") == 1
