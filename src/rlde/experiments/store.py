"""MLflow's database and artefacts in RLDE_HOME, kept usable after an interrupt or a move."""

import os
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from filelock import FileLock

from rlde.experiments.home import home

# MLflow reads these on import, which is why it is imported late; that also saves two seconds.
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # its job runners take 2 GB
}
os.environ.update(ENVIRONMENT)


def open_experiment(name: str) -> tuple[Any, Any]:
    """An MLflow client, and the experiment of that name, which is made if need be."""
    with _lock():
        _prepare()
        client = _client()
        if not (found := client.get_experiment_by_name(name)):
            found = client.get_experiment(client.create_experiment(name, _artefacts().as_uri()))
        elif found.lifecycle_stage == "deleted":  # its name stays taken
            client.restore_experiment(found.experiment_id)
    return client, found


def serve(port: int) -> None:
    """Become MLflow's web server, for this machine alone."""
    try:
        with _lock():
            _prepare()
    except sqlite3.Error as error:
        raise OSError(f"Cannot open {_database()}: {error}.") from None
    options = ["--backend-store-uri", _address(), "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    command = [sys.executable, "-m", "mlflow", "server", "--no-serve-artifacts", *options]
    os.execve(sys.executable, [*command, "--default-artifact-root", _artefacts().as_uri()], os.environ)


def _database() -> Path:
    return home() / "mlflow.db"


def _artefacts() -> Path:
    return home() / "artifacts"


def _address() -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=_database().as_posix()).render_as_string()


def _lock() -> FileLock:
    """Two processes that make the database at once collide."""
    home().mkdir(parents=True, exist_ok=True)
    return FileLock(home() / "mlflow.lock")


def _client() -> Any:
    from mlflow import MlflowClient

    return MlflowClient(_address())


def _prepare() -> None:
    with closing(sqlite3.connect(_database())) as database:
        database.executescript("BEGIN IMMEDIATE; ROLLBACK")  # if this fails, MLflow would retry for minutes
        if _is_whole(database):
            _follow_move(database)
            return
        # MLflow makes its tables in many transactions, and cannot go on from where it was stopped.
        with closing(sqlite3.connect(":memory:")) as empty:
            empty.backup(database)
        _client()
        database.execute("PRAGMA user_version = 1")


def _is_whole(database: sqlite3.Connection) -> bool:
    """Either we marked it so, or it has been in use."""
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    # An upgrade that was stopped may have left a table's rows under a temporary name.
    used = (name for name in tables if re.fullmatch(r"(_alembic_tmp_)?(runs|experiments)", name))
    (marked,) = database.execute("PRAGMA user_version").fetchone()
    return bool(marked) or any(database.execute(f"SELECT 1 FROM {name} LIMIT 1").fetchall() for name in used)


def _follow_move(database: sqlite3.Connection) -> None:
    """MLflow keeps absolute addresses of artefacts. Point those of an earlier home at this one."""
    here = _artefacts().as_uri()
    places = database.execute("SELECT artifact_location FROM experiments").fetchall()
    roots = {found[1] for (place,) in places if (found := re.fullmatch(r"(file:.*/artifacts)(/\d+)?", place or ""))}
    for old in roots - {here}:
        # Runs that an earlier version logged after the move have their files in the old place.
        for (run,) in database.execute("SELECT run_uuid FROM runs").fetchall():
            if not (_artefacts() / run).exists() and (left := Path(url2pathname(urlparse(old).path), run)).is_dir():
                shutil.copytree(left, _artefacts() / run)
        with database:
            for table, column in (("experiments", "artifact_location"), ("runs", "artifact_uri")):
                moved = f"{column} = :here || substr({column}, length(:old) + 1)"
                under = f"instr({column} || '/', :old || '/') = 1"
                database.execute(f"UPDATE {table} SET {moved} WHERE {under}", {"old": old, "here": here})
