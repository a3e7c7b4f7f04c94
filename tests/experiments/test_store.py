"""MLflow's store survives an interrupt and a move."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rlde.experiments import store


def log(name):
    client, experiment = store.open_experiment("study")
    run = client.create_run(experiment.experiment_id).info.run_id
    client.log_text(run, name, "note.txt")
    return run


def place(run):
    """Where the database says that the run's file is. A client would remember an earlier answer."""
    from mlflow.utils.file_utils import local_file_uri_to_path

    ((uri,),) = query(f"SELECT artifact_uri FROM runs WHERE run_uuid = '{run}'")
    return Path(local_file_uri_to_path(uri), "note.txt")


def query(text):
    with closing(sqlite3.connect(Path(os.environ["RLDE_HOME"], "mlflow.db"))) as database, database:
        return database.execute(text).fetchall()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A home whose database was interrupted halfway through MLflow's migrations, and then got a run."""
    from sqlalchemy import Engine, event

    def interrupt(connection, cursor, statement, *_):
        if "CREATE TABLE registered_models" in statement:
            raise KeyboardInterrupt

    home = tmp_path_factory.mktemp("made")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RLDE_HOME", str(home))
        patch.setattr(os, "execve", None)
        event.listen(Engine, "after_cursor_execute", interrupt)
        try:
            with pytest.raises(KeyboardInterrupt):
                store.serve(5000)
        finally:
            event.remove(Engine, "after_cursor_execute", interrupt)
        query("CREATE TABLE IF NOT EXISTS registered_models (name)")  # as a kill leaves it, with no rollback
        return home, log("first")


@pytest.fixture
def copied(made, tmp_path, monkeypatch):
    home = shutil.copytree(made[0], tmp_path / "100%25 é? #1")
    monkeypatch.setenv("RLDE_HOME", str(home))
    return home


def test_a_half_made_database_is_made_again(made, monkeypatch):
    monkeypatch.setenv("RLDE_HOME", str(made[0]))
    assert place(made[1]).read_text() == "first"


def test_a_damaged_database_with_runs_is_kept(copied, made):
    query("PRAGMA user_version = 0")
    query("UPDATE alembic_version SET version_num = 'unknown'")
    with pytest.raises(Exception, match="out-of-date database schema"):
        store.open_experiment("study")
    assert query("SELECT run_uuid FROM runs") == [(made[1],)]


def test_artefacts_follow_a_copy_and_a_move(copied, made, monkeypatch):
    second = log("second")
    assert not (made[0] / "artifacts" / second).exists()
    monkeypatch.setenv("RLDE_HOME", str(moved := copied.rename(copied.with_name("moved"))))
    files = [place(run) for run in (log("third"), second, made[1])]
    assert [file.read_text() for file in files] == ["third", "second", "first"]
    assert all(file.is_relative_to(moved) for file in files)
    assert list(moved.parent.iterdir()) == [moved]


def test_the_ui_finds_artefacts_that_were_left_in_the_old_place(copied, made, monkeypatch):
    shutil.rmtree(copied / "artifacts")
    monkeypatch.setattr(os, "execve", lambda *arguments: None)
    store.serve(5000)
    assert place(made[1]).is_relative_to(copied)
    assert place(made[1]).read_text() == "first"
