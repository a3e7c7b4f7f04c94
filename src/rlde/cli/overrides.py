"""Read KEY=VALUE words in Hydra's syntax."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import QuotedString
from hydra.errors import HydraException
from omegaconf import OmegaConf
from yaml import YAMLError

from rlde.errors import InputError

Overrides = dict[str, Any]  # by dotted key

# Taken as typed: Hydra's grammar refuses many paths, and reads others as numbers.
TEXTS = ("output", "policy", "name", "title", "label", "reference", "config", "function", "scheduler")
MAX_VALUES = 10_000


class Sweep(list[Any]):
    """Values to try in turn, as against one value that is a list."""


def parse(words: Iterable[str]) -> Overrides:
    """The word -m allows sweeps. The settings in a `config` file count as typed before the others."""
    overrides: Overrides = {}
    words = list(words)
    for word in (word for word in words if word != "-m"):
        if not (match := re.fullmatch(r"\+{0,2}(\w+(?:\.\w+)*)=(.+)", word, re.DOTALL)):
            raise InputError(f"Cannot read {word!r}: write KEY=VALUE, such as seeds=5 or functions=[1,5].")
        key, text = match.groups()
        if key in overrides:
            raise InputError(f"{key} is given twice.")
        if key == "problems":
            overrides[key] = [_unquoted(item.strip()) for item in text.removeprefix("[").removesuffix("]").split(",")]
            continue
        overrides[key] = _unquoted(text) if key.split(".")[-1] in TEXTS else _value(key, text, "-m" in words)
    return (_read(Path(overrides.pop("config"))) if "config" in overrides else {}) | overrides


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "'\"" else text


def _value(key: str, text: str, sweeps: bool) -> Any:
    """An interval of a search's space becomes the tuple (low, high, logarithmic)."""
    try:
        override = OverridesParser.create().parse_overrides([f"key={text}"])[0]
    except HydraException:
        raise InputError(f"Cannot read {text!r} as a value of {key}.") from None
    searched = key.startswith("space.")
    if not override.is_sweep_override():
        return override.value()
    if searched and override.is_interval_sweep():
        interval: Any = override.value()
        return interval.start, interval.end, "log" in interval.tags
    if not (sweeps or searched):
        raise InputError(f"{key}={text}: write several values as a list, such as {key}=[a,b], or sweep with run -m.")
    if not (override.is_choice_sweep() or override.is_range_sweep()):
        raise InputError(f"{key}={text}: a sweep takes A,B,C or range(START,STOP,STEP).")
    try:
        values = Sweep(islice(map(_plain, override.sweep_iterator()), MAX_VALUES + 1))
    except (HydraException, ValueError):
        raise InputError(f"Cannot read {text!r} as values of {key}.") from None
    if not 1 <= len(values) <= MAX_VALUES:
        raise InputError(f"{key}={text} must have from 1 to {MAX_VALUES:,} values.")
    return values


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.text if isinstance(value, QuotedString) else value


def _read(path: Path) -> Overrides:
    try:
        config: Any = OmegaConf.to_container(OmegaConf.load(path.expanduser()))
    except (OSError, ValueError, YAMLError) as error:
        raise InputError(f"Cannot read the config {path}: {' '.join(str(error).split())}") from None
    if not isinstance(config, dict):
        raise InputError(f"The config {path} must hold KEY: VALUE lines.")
    sweeps = {key: Sweep(v if isinstance(v, list) else [v]) for key, v in _flat(config.pop("sweep", None) or {})}
    entries = {"algorithm": list(config["algorithm"])} if isinstance(config.get("algorithm"), dict) else {}
    return {key: _located(key, value, path.parent) for key, value in _flat(config)} | entries | sweeps


def _located(key: str, value: Any, folder: Path) -> Any:
    """The files that a config names count from its own folder."""
    if key.split(".")[-1] not in ("function", "policy", "problems") or not value:
        return value
    if isinstance(value, list):
        return [_located(key, item, folder) for item in value]
    return value if str(value).startswith(("opfunu:", "~")) else str(folder / str(value))


def _flat(config: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(config, dict):
        raise InputError("A config's sweep must hold KEY: [VALUES] lines.")
    for key, value in config.items():
        if (isinstance(value, dict) and key != "numbers") or (prefix == "algorithm." and value is None):
            yield from _flat(value or {}, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
