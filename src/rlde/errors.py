"""The errors that are no fault of the code, and the wording shared by their messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad settings or data. The command line prints the message without a traceback."""


class WorkersLost(OSError):
    """A cluster has no workers left, or never got any. The message gives the cause."""


def unknown(kind: str, name: object, choices: Iterable[object]) -> InputError:
    """An error that names the valid choices, and the nearest one if `name` looks like a slip."""
    names = [str(choice) for choice in choices]
    close = get_close_matches(name.lower(), names, n=1) if isinstance(name, str) else []
    hint = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(names)}.")
