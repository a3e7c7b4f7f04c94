"""Hashes of source code, which key the compiled kernels and the run cache."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parents[2]


@cache
def _path(module: str) -> Path | None:
    """None for anything but a module or a package of ours."""
    stem = _ROOT.joinpath(*module.split("."))
    files = (stem.with_suffix(".py"), stem / "__init__.py") if module.partition(".")[0] == "rlde" else ()
    return next(filter(Path.is_file, files), None)


def _imports(node: Any, package: str) -> Iterator[str]:
    """A name that is no module comes from its package's own file, which may re-export it."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        source = resolve_name("." * node.level + (node.module or ""), package)
        yield from (name if _path(name := f"{source}.{alias.name}") else source for alias in node.names)
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):  # ast.walk would visit every expression too
        for statement in getattr(node, block, ()):
            yield from _imports(statement, package)


@cache
def _read(module: str) -> tuple[str, set[str]]:
    if not (path := _path(module)):
        return "", set()
    text, package = path.read_text(encoding="utf-8"), ".".join(path.parent.relative_to(_ROOT).parts)
    end = text.find("\n\n\n", max(text.rfind("import "), 0))  # parsing what follows would only slow every start
    return text, set(_imports(ast.parse(text[:end] if end > 0 else text), package))


@cache
def imported(*modules: str) -> dict[str, str]:
    """These modules and all that they import, directly or not: ours with their text, and others' with none."""
    texts, pending = {}, list(modules)
    while pending:
        if (name := pending.pop()) not in texts:
            texts[name], names = _read(name)
            pending += names
    return texts


@cache
def fingerprint(*modules: str) -> str:
    """A hash of our modules and of all that they import, directly or not."""
    return hashlib.sha256(repr(sorted(imported(*modules).items())).encode()).hexdigest()[:16]
