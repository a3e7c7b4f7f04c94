"""One use of users' code, such as a run. It starts as a new process would, and leaves nothing for the next."""

import os
import random
import sys
import threading
import time
import warnings
from collections.abc import Collection, Hashable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.core import event
from numba.extending import is_jitted

from rlde.plugins.inputs import state, unchanged
from rlde.plugins.modules import Modules
from rlde.plugins.reads import Reads

_LOCK = threading.RLock()  # modules and the working folder belong to the whole process
_open: list["Session"] = []
_compiled: dict[Hashable, tuple[dict[Hashable, Any], dict[str, str]]] = {}  # with the inputs that it came from
_state_when_loaded = cache(state)


class Session(event.Listener):
    def __init__(self, callers: Collection[CodeType]) -> None:
        self.reads = Reads(callers)
        self.modules = Modules(self.reads, self._importing, self._reuse_compiled)
        self.compiled: dict[Hashable, Any] = {}  # machine code, which has no state and is slow to make
        self.inputs: dict[str, str] = {}  # known once the session has ended
        self._constants: list[tuple[Any, list[Any]]] = []
        self._seed: int | None = None
        self._paused, self._depth = 0.0, 0

    def seed(self, seed: int) -> None:
        """The global generators, which much code draws from."""
        self._seed = seed
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        if torch := sys.modules.get("torch"):
            torch.manual_seed(seed)

    def clock(self) -> float:
        """CPU time of all threads, without imports and compilation."""
        return time.process_time() - self._paused

    def on_start(self, _: Any = None) -> None:
        self._paused -= 0 if self._depth else time.process_time()
        self._depth += 1

    def on_end(self, _: Any = None) -> None:
        self._depth -= 1
        self._paused += 0 if self._depth else time.process_time()

    @contextmanager
    def _importing(self) -> Iterator[None]:
        had_torch = "torch" in sys.modules
        self.on_start()
        try:
            yield
        finally:
            self.on_end()
        if not had_torch and "torch" in sys.modules and not self._depth and self._seed is not None:
            sys.modules["torch"].manual_seed(self._seed)

    def _reuse_compiled(self, module: ModuleType) -> None:
        for name, value in vars(module).items():
            if is_jitted(value) and value.py_func.__globals__ is vars(module):
                vars(module)[name] = self.compiled.setdefault((module.__file__, name), value)
        jitted = filter(is_jitted, vars(module).values())
        self._constants += [(function, _constants(function)) for function in jitted]


def _constants(jitted: Any) -> list[Any]:
    """The globals that Numba freezes into a function when it is first called."""
    values = map(jitted.py_func.__globals__.get, jitted.py_func.__code__.co_names)
    return [hash(value.tobytes()) if isinstance(value, np.ndarray) else id(value) for value in values]


@contextmanager
def session(key: Hashable = None, callers: Collection[CodeType] = ()) -> Iterator[Session]:
    """Within another, that one. Those with the same key share what Numba compiled, while its inputs hold."""
    with _LOCK:
        if _open:
            yield _open[0]
            return
        new = Session(callers)
        compiled, inputs = _compiled.pop(key, ({}, {}))
        if compiled and unchanged(inputs):
            new.compiled, new.reads.found = compiled, dict(inputs)
        with ExitStack() as stack:
            _open.append(new)
            stack.callback(_open.clear)
            stack.callback(_restore_environment, dict(os.environ))
            for context in (chdir(Path.cwd()), warnings.catch_warnings(), np.errstate(**np.geterr())):
                stack.enter_context(context)
            with event.install_listener("numba:compiler_lock", new), new.modules.in_force(), new.reads.watching():
                yield new
        read = new.reads.inputs()
        new.inputs = read | dict(map(_package, new.modules.packages()))
        if key and new.compiled and all(_constants(function) == then for function, then in new._constants):
            _compiled[key] = new.compiled, read


def _package(name: str) -> tuple[str, str]:
    """One that stays loaded stays as it was then."""
    return (key := f"import:{name}"), (_state_when_loaded if name in sys.modules else state)(key)


def _restore_environment(before: dict[str, str]) -> None:
    if (now := dict(os.environ)) != before:
        for name in now.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
