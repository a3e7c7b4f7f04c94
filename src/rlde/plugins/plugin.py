"""Functions in users' own files, named as FILE.py:FUNCTION."""

import hashlib
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rlde.errors import InputError, unknown
from rlde.plugins.inputs import unchanged
from rlde.plugins.session import session

_known: dict[tuple[Path, str], "Plugin"] = {}


@dataclass(frozen=True)
class Plugin:
    """It holds none of the file's objects, since each run loads the file anew."""

    path: Path
    name: str
    version: str  # a hash of the file, and of the user's modules that it imports on loading
    inputs: dict[str, str] = field(compare=False, repr=False)  # all that loading it reads
    parameters: list[str] = field(compare=False, repr=False)  # "**" stands for any keyword
    defaults: dict[str, Any] = field(compare=False, repr=False)  # as JSON would hold them

    @staticmethod
    def named(text: object) -> "Plugin":
        file, _, name = str(text).rpartition(":")
        if not (file.endswith(".py") and name.isidentifier()):
            raise InputError(f"Cannot read {text!r}: write FILE.py:FUNCTION.")
        key = Path(file).expanduser().resolve(), name
        if key not in _known or not unchanged(_known[key].inputs):
            _known[key] = _inspected(*key)
        return _known[key]

    def load(self) -> Callable[..., Any]:
        """The function, for use within the session that is open."""
        return _load(self.path, self.name)


def _load(path: Path, name: str) -> Callable[..., Any]:
    with session() as opened:
        members = vars(opened.modules.load(path))
    if not callable(members.get(name)):
        own = [key for key, value in members.items() if getattr(value, "__module__", "") == members["__name__"]]
        raise unknown(f"function of {path.name}", name, own)
    return members[name]


def _inspected(path: Path, name: str) -> Plugin:
    if not path.is_file():
        raise InputError(f"Cannot read {path}: there is no such file.")
    try:
        with session() as opened:
            found = [p for p in inspect.signature(_load(path, name)).parameters.values() if p.kind != p.VAR_POSITIONAL]
    except SyntaxError as error:
        raise InputError(f"Cannot read {error.filename}: {error}") from None
    version = hashlib.sha256(repr(sorted(opened.modules.sources.values())).encode()).hexdigest()[:16]
    parameters = ["**" if p.kind == p.VAR_KEYWORD else p.name for p in found]
    defaults = {p.name: _described(p.default) for p in found if p.default is not p.empty}
    return Plugin(path, name, version, opened.inputs, parameters, defaults)


def _described(default: object) -> Any:
    """What JSON cannot hold goes by the name of its type. The code's version covers what it is."""
    return json.loads(json.dumps(default, skipkeys=True, default=lambda value: type(value).__name__))
