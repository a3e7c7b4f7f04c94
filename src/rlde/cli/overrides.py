"""Read KEY=VALUE words in Hydra's syntax."""

import re
from collections.abc import Iterable
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from rlde.errors import InputError

Overrides = dict[str, Any]  # by dotted key

# Taken as typed: Hydra's grammar refuses many paths, and reads others as numbers.
TEXTS = ("output", "policy", "name", "title", "label", "reference")


def parse(words: Iterable[str]) -> Overrides:
    overrides: Overrides = {}
    for word in words:
        if not (match := re.fullmatch(r"\+{0,2}(\w+(?:\.\w+)*)=(.+)", word, re.DOTALL)):
            raise InputError(f"Cannot read {word!r}: write KEY=VALUE, such as seeds=5 or functions=[1,5].")
        key, text = match.groups()
        if key in overrides:
            raise InputError(f"{key} is given twice.")
        overrides[key] = _unquoted(text) if key.split(".")[-1] in TEXTS else _value(key, text)
    return overrides


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "'\"" else text


def _value(key: str, text: str) -> Any:
    try:
        override = OverridesParser.create().parse_overrides([f"key={text}"])[0]
    except HydraException:
        raise InputError(f"Cannot read {text!r} as a value of {key}.") from None
    if override.is_sweep_override():
        raise InputError(f"{key}={text}: write several values as a list, such as {key}=[a,b].")
    return override.value()
