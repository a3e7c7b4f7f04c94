"""Functions in users' own files, named as FILE.py:FUNCTION."""

import ast
import hashlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from rlde.errors import InputError, unknown


@dataclass(frozen=True)
class Plugin:
    path: Path
    name: str
    version: str  # a hash of the file, and of the files beside it that it imports

    @staticmethod
    def named(text: object) -> "Plugin":
        file, _, name = str(text).rpartition(":")
        if not (file.endswith(".py") and name.isidentifier()):
            raise InputError(f"Cannot read {text!r}: write FILE.py:FUNCTION.")
        plugin = Plugin(path := Path(file).expanduser().resolve(), name, _version(path))
        plugin.load()
        return plugin

    def load(self) -> Callable[..., Any]:
        members = vars(_module(self.path, self.version))
        if not callable(members.get(self.name)):
            own = [key for key, value in members.items() if getattr(value, "__module__", "") == members["__name__"]]
            raise unknown(f"function of {self.path.name}", self.name, own)
        return members[self.name]


def _version(path: Path) -> str:
    sources, pending = {}, [path]
    while pending:
        if (file := pending.pop()) in sources:
            continue
        try:
            sources[file] = file.read_bytes()
            nodes = list(ast.walk(ast.parse(sources[file], file)))
        except (OSError, SyntaxError) as error:
            raise InputError(f"Cannot read {file}: {error}") from None
        names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
        for top in (path.parent / name.split(".")[0] for name in names):
            pending += [*path.parent.glob(f"{top.name}.py"), *(top.rglob("*.py") if top.name != "rlde" else [])]
    return hashlib.sha256(repr(sorted(sources.values())).encode()).hexdigest()[:16]


@cache
def _module(path: Path, version: str) -> ModuleType:
    """As if the file were run from its folder, though not as __main__."""
    if _version(path) != version:
        raise RuntimeError(f"{path} changed while the study ran")
    module = ModuleType(f"rlde_plugin_{version}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # importing could take stale bytecode
    return module
