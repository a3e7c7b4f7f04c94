import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from jobshop.shops import SMALL, SMALL_TEXT

from rlde.errors import InputError
from rlde.jobshop import sets
from rlde.jobshop.bounds import lower_bound


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """The folder of a local server that stands in for the real one, with an empty cache."""
    folder = tmp_path / "served"
    (folder / "barnes").mkdir(parents=True)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(sets, "URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("RLDE_DATA", raising=False)
        yield folder
        server.shutdown()


def test_a_download_is_kept(served, monkeypatch):
    monkeypatch.setitem(sets._public("barnes")["mt10c1"], "sha256", hashlib.sha256(SMALL_TEXT.encode()).hexdigest())
    (served / "barnes/mt10c1.txt").write_bytes(SMALL_TEXT.encode())
    assert sets.load("barnes", 1).jobs == SMALL.jobs
    (served / "barnes/mt10c1.txt").unlink()
    assert sets.load("barnes", 1).jobs == SMALL.jobs


def test_a_failed_download_says_what_to_do(served):
    with pytest.raises(InputError, match=r"DIR/jobshop/barnes/mt10c1\.txt, and set RLDE_DATA"):
        sets.load("barnes", 1)
    (served / "barnes/mt10c1.txt").write_text(SMALL_TEXT)
    with pytest.raises(InputError, match="checksum is wrong"):
        sets.load("barnes", 1)


def test_a_changed_copy_is_refused_and_left_alone(tmp_path, monkeypatch):
    copy = tmp_path / "jobshop/barnes/mt10c1.txt"
    copy.parent.mkdir(parents=True)
    copy.write_text(SMALL_TEXT)
    monkeypatch.setenv("RLDE_DATA", str(tmp_path))
    with pytest.raises(InputError, match="not the published file"):
        sets.load("barnes", 1)
    assert copy.read_text() == SMALL_TEXT


def test_names_and_figures_need_no_files():
    assert [len(sets.names(name)) for name in sets.SETS] == [15, 18, 21, 4, 4]
    assert sets.names("brandimarte")[9] == "mk10"
    assert (sets.best_bound("brandimarte", 10), sets.best_known("brandimarte", 10)) == (189, 193)
    assert sets.best_known("generated", 1) is None
    with pytest.raises(InputError, match="1 to 15, not 0"):
        sets.load("brandimarte", 0)
    with pytest.raises(InputError, match="Did you mean barnes"):
        sets.names("barns")


def test_generated_instances_never_change():
    """A snapshot: stored results name these instances."""
    made = [sets.load(name, k).jobs for name in ("generated", "generated_training") for k in range(1, 5)]
    assert hashlib.sha256(repr(made).encode()).hexdigest()[:16] == "89d266913c49a88e"


def test_public_instances_load_and_our_bounds_respect_the_published(shared, monkeypatch):
    monkeypatch.setenv("RLDE_DATA", str(shared))
    mk01 = sets.load("brandimarte", 1)
    assert (len(mk01.jobs), len(mk01.operations), len(mk01.machines)) == (10, 55, 6)  # as the paper says
    for name in "brandimarte", "dauzere", "barnes":
        for k in range(1, len(sets.names(name)) + 1):
            assert lower_bound(sets.load(name, k)) <= sets.best_known(name, k)
