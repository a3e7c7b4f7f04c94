import hashlib
import socket
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from rlde import datasets
from rlde.datasets import Unavailable, fetch

CONTENT = b"1,2,3\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("RLDE_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda project: tmp_path / "cache")


@pytest.fixture
def served(tmp_path):
    """A file, and its address on a server of our own."""
    (file := tmp_path / "a.csv").write_bytes(CONTENT)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield file, f"http://127.0.0.1:{server.server_port}/a.csv"
        server.shutdown()


def test_a_file_is_downloaded_once(served):
    file, url = served
    assert fetch("set", "a.csv", url, SHA256).read_bytes() == CONTENT
    file.unlink()
    assert fetch("set", "a.csv", url, SHA256).read_bytes() == CONTENT


def test_a_changed_or_absent_file_is_refused(served):
    file, url = served
    file.write_bytes(b"other")
    with pytest.raises(Unavailable, match="checksum is wrong"):
        fetch("set", "a.csv", url, SHA256)
    file.unlink()
    with pytest.raises(Unavailable, match=r"DIR/set/a\.csv, and set RLDE_DATA=DIR"):
        fetch("set", "a.csv", url, SHA256)


def test_a_silent_server_is_given_up(monkeypatch):
    monkeypatch.setattr(datasets, "_PATIENCE", 0.1)
    began = time.monotonic()
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(Unavailable, match="Timeout"):
        fetch("set", "a.csv", f"http://127.0.0.1:{silent.getsockname()[1]}/a.csv", SHA256)
    assert time.monotonic() - began < 5


def test_rlde_data_replaces_the_download(served, tmp_path, monkeypatch):
    monkeypatch.setenv("RLDE_DATA", str(tmp_path))
    _, url = served
    with pytest.raises(Unavailable, match=r"no readable set/a\.csv"):
        fetch("set", "a.csv", url, SHA256)
    (tmp_path / "set").mkdir()
    (own := tmp_path / "set" / "a.csv").write_bytes(b"other")
    with pytest.raises(Unavailable, match="not the published file"):
        fetch("set", "a.csv", url, SHA256)
    own.write_bytes(CONTENT)
    assert fetch("set", "a.csv", url, SHA256) == own
