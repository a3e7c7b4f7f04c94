import pytest

from rlde.numerics import sources


@pytest.fixture
def after(tmp_path, monkeypatch):
    def forget():
        for function in (sources._path, sources._read, sources.imported, sources.fingerprint):
            function.cache_clear()

    def after(files):
        for name, text in files.items():
            (path := tmp_path / "rlde" / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        forget()
        return sources.fingerprint("rlde.inner.a")

    monkeypatch.setattr(sources, "_ROOT", tmp_path)
    yield after
    forget()


@pytest.mark.parametrize(
    "line",
    [
        "from rlde.inner.b import f",
        "from rlde.inner import (\n    g,  # (not a module)\n    b,\n)",
        "import os, rlde.inner.b as b",
        "from .b import f",
        "from . import b",
        "from ..inner.b import *",
        "from rlde.front import f",
        "try:\n    pass\nexcept OSError:\n    from . import b",
    ],
)
def test_a_fingerprint_covers_imports_and_nothing_else(line, after):
    files = {"inner/a": line, "inner/__init__": "", "front/__init__": "from ..inner.b import f", "d": "y = 1"}
    first = after(files | {"inner/b": "def f():\n    from rlde import c as k", "c": "x = 1"})
    assert after({"d": "y = 2"}) == first
    assert after({"c": "x = 2"}) != first
