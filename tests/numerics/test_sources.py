from rlde.numerics import sources


def test_a_fingerprint_covers_imports_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_ROOT", tmp_path)
    (tmp_path / "rlde").mkdir()

    def after(**files):
        for name, text in files.items():
            (tmp_path / "rlde" / f"{name}.py").write_text(text)
        sources._read.cache_clear()
        return sources.fingerprint.__wrapped__("rlde.a")

    first = after(a="from rlde.b import f", b="def f():\n    from rlde import c as k", c="x = 1", d="y = 1")
    assert after(d="y = 2") == first
    assert after(c="x = 2") != first
