import os
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("name", ["1_the_reproduction", "2_inside_a_controller", "3_your_own_variant"])
def test_a_notebook_runs_and_shows_something(name, tmp_path, monkeypatch):
    for folder in ("results", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    (tmp_path / "notebooks").mkdir()
    monkeypatch.setenv("RLDE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path / "notebooks"}}).execute()
    assert {output.output_type for output in notebook.cells[-1].outputs} & {"execute_result", "display_data"}
