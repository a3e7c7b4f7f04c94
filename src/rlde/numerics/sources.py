"""Hashes of source code, which key the compiled kernels and the run cache."""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^\s*from (rlde[\w.]*) import ([\w, ]*)", re.MULTILINE)


def _path(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _read(module: str) -> tuple[str, list[str]]:
    text = _path(module).read_text(encoding="utf-8")
    imported = []
    for source, names in _IMPORT.findall(text):
        imported += [source] if _path(source).exists() else [f"{source}.{n}" for n in re.findall(r"\w+", names)]
    return text, [name for name in imported if _path(name).exists()]


@cache
def fingerprint(*modules: str) -> str:
    """A hash of our modules and of all that they import from the package, directly or not."""
    texts, pending = {}, list(modules)
    while pending:
        if (name := pending.pop()) not in texts:
            texts[name], imported = _read(name)
            pending += imported
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:16]
